# shellcheck shell=bash
# Completion for bash. The command itself knows its flags, programs and choices.
_blockgraph() {
  local typed=${COMP_WORDS[COMP_CWORD]} operands=()
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  # A job file can stand where a program does.
  if ((COMP_CWORD == 2 && ${#COMPREPLY[@]} > 0)) && [[ $typed != -* ]]; then
    mapfile -t operands < <(compgen -o plusdirs -f -X '!*.y*ml' -- "$typed")
    COMPREPLY+=("${operands[@]}")
  fi
}
complete -o default -o filenames -F _blockgraph blockgraph

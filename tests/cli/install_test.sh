#!/usr/bin/env bash
# The Debian package and all that it holds, unpacked outside the checkout.
source "$(dirname "$0")/common.sh"
cpack --config "$build/CPackConfig.cmake" -B "$folder/work" >log 2>&1 || fail "$(<log)"
depends=$(dpkg-deb --field blockgraph_*.deb Depends)
for package in libmetis5 libzmq5 libboost-dev; do
  [[ $depends == *$package* ]] || fail "no $package in: $depends"
done
dpkg-deb --extract blockgraph_*.deb unpacked
usr=$PWD/unpacked/usr
PATH=$usr/bin:$PATH
expect 0 "$usr/bin/../lib" ldd "$usr/bin/blockgraph"
expect 0 "blockgraph $(dpkg-deb --field blockgraph_*.deb Version)" blockgraph --version
for job in bfs components; do
  expect 0 verified blockgraph run "$usr/share/blockgraph/configs/$job.yaml" --verify
done

MANWIDTH=100 man --warnings --local-file "$usr/share/man/man1/blockgraph.1.gz" >page 2>log
[[ ! -s log ]] || fail "$(<log)"
mapfile -t commands < <(blockgraph --complete '')
((${#commands[@]} > 10))
for command in "${commands[@]}"; do
  expect 0 $'Example:\n  blockgraph '"$command" blockgraph "$command" --help
  grep -q "^ *blockgraph $command" page || fail "the man page has no example of $command"
done

# shellcheck source=../../src/cli/completion.sh
source "$usr/share/bash-completion/completions/blockgraph"
offers() {
  COMP_WORDS=(blockgraph "$@") COMP_CWORD=$#
  _blockgraph blockgraph
  echo "<${COMPREPLY[*]}>"
}
touch tree.yaml
expect 0 '<compare>' offers comp
expect 0 '<triangles tree.yaml>' offers run tr
expect 0 '<--damping>' offers run pagerank --dam
expect 0 '<metis metis-full>' offers partition g.txt --partitioner met

# valid KIND: whether the YAML on standard input is a file of that kind.
valid() { yq . | /usr/bin/jsonschema "$usr/share/blockgraph/$1.schema.json" >log 2>&1; }
for file in "$root"/configs/*.yaml; do valid job <"$file" || fail "$file: $(<log)"; done
for file in "$root"/configs/studies/*.yaml; do valid study <"$file" || fail "$file: $(<log)"; done
for mistake in 'wrokers: 2' 'workers: 0' 'program: {iterations: many}' 'repeats: 2'; do
  valid job <<<"$mistake" && fail "the schema allows $mistake"
done
valid study <<<'sweep: {program.mode: [blok]}' && fail 'the schema allows a misspelt mode'
true

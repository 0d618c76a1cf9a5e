#!/usr/bin/env bash
# Follows the docs as a reader would: each `sh` block is run, and a block below the line
# <!-- file: NAME --> is saved as that file. Each line of an `output` block must have been printed.
source "$(dirname "$0")/common.sh"
unset BLOCKGRAPH_TOKEN
export no_proxy='*'

for page in "$root"/README.md "$root"/docs/*.md; do
  awk '/^<!-- file: / { file = $3 }
       /^```/ && kind { if (kind == "file") print "END_OF_FILE"; kind = file = ""; next }
       /^```/ && file { kind = "file"; print "cat >" file " <<\"END_OF_FILE\""; next }
       /^```/ { kind = substr($0, 4); if (!kind) kind = "text"; next }
       kind == "sh" || kind == "file" { print }
       kind == "output" { print >expected }' expected="$folder/expected" "$page" >"$folder/steps"
  mkdir "$folder/page"
  touch "$folder/expected"
  (cd "$folder/page" && bash -e ../steps) >log 2>&1 || fail "$page: $(<log)"
  while IFS= read -r line; do
    grep -qF -- "$line" log || fail "$page does not print: $line"$'\n'"$(<log)"
  done <"$folder/expected"
  rm -r "$folder/page" "$folder/expected"
done

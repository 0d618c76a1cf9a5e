#!/usr/bin/env bash
# A compiler launcher that spares a test the minutes of compiling the library again. It copies each of
# the library's objects from the build folder $BUILT_OBJECTS, after preprocessing the first source of
# each target to prove its flags and include paths. Any other source is compiled.
set -euo pipefail
arguments=("$@")
for i in "${!arguments[@]}"; do
  if [[ ${arguments[i]} == -o ]]; then object=$PWD/${arguments[i + 1]}; fi
done
built=$BUILT_OBJECTS/${object#*/_deps/blockgraph-build/}
[[ -f $built ]] || exec "$@"

if mkdir "${object%%.dir/*}.dir/proved" 2>/dev/null; then "$@" -E; fi
cp "$built" "$object"

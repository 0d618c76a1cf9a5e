# shellcheck shell=bash
# Each script gets the build folder as its argument, and runs in a fresh folder of its own.
set -euo pipefail
build=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/tmp" "$folder/work"
export PATH="$build:$PATH" TMPDIR="$folder/tmp" root
cd "$folder/work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect CODE TEXT COMMAND...: the command must exit with the code, and print the text.
expect() {
  local code=$1 text=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$code" && $output == *"$text"* ]] ||
    fail "$*"$'\n'"wanted $code and '$text', but got $status and:"$'\n'"$output"
}

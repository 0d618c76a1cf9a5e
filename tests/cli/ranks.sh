# shellcheck shell=bash
# Starting and watching the ranks of a job. Rank R writes to log.R.
pids=()
# shellcheck disable=SC2154  # common.sh has set the folder.
trap 'kill -KILL "${pids[@]}" 2>/dev/null || true; rm -rf "${folder:?}"' EXIT

# start_ranks SIZE ARGUMENTS...: `{}` in an argument stands for the rank.
start_ranks() {
  local size=$1 rank
  shift
  pids=()
  for ((rank = 0; rank < size; rank++)); do
    blockgraph run "${@//\{\}/$rank}" --transport tcp --rank "$rank" --size "$size" 2>"log.$rank" &
    pids+=($!)
  done
}

# finish PID: sets `status` to the exit code, and fails if that takes over a minute.
finish() {
  timeout 60 tail --pid "$1" -s 0.02 -f /dev/null || fail "process $1 hangs: $(cat log*)"
  status=0
  wait "$1" 2>/dev/null || status=$?
}

# expect_ranks CODE TEXT RANK...
expect_ranks() {
  local code=$1 text=$2 rank
  shift 2
  for rank in "$@"; do
    finish "${pids[rank]}"
    [[ $status == "$code" && $(<"log.$rank") == *"$text"* ]] ||
      fail "wanted $code and '$text' of rank $rank, but got $status and: $(<"log.$rank")"
  done
}

# await COMMAND...: waits up to a minute for the command to succeed.
await() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*: $(cat log*)"
    sleep 0.02
  done
}

has_checkpoint() { compgen -G 'saved/*.manifest' >/dev/null; }

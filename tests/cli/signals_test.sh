#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"
blockgraph generate road --scale 12 -o road.txt

# interrupt TRANSPORT WHOM SIGNAL CODE TEXT
interrupt() {
  local job workers=() status=0
  blockgraph run pagerank road.txt --iterations 1000000000 --workers 2 --partitioner range \
    --transport "$1" -o out.tsv 2>log &
  job=$!
  sleep 1
  mapfile -t workers < <(pgrep -P "$job")
  if [[ $2 == worker ]]; then kill "-$3" "${workers[1]}"; else kill "-$3" "$job"; fi
  timeout 10 tail --pid "$job" -s 0.05 -f /dev/null || { kill -KILL "$job" && fail "$* did not end"; }
  wait "$job" || status=$?
  [[ $status == "$4" && $(<log) == *"$5"* ]] || fail "$* ended with $status: $(<log)"
  sleep 0.2
  for worker in "${workers[@]}"; do
    [[ $(ps -o stat= -p "$worker") != [RSD]* ]] || fail "$* left worker $worker"
  done
  [[ $(ls -A . "$TMPDIR") != *blockgraph* && ! -e out.tsv ]] || fail "$* left files"
}

interrupt threads job INT 130 interrupted
interrupt processes job INT 130 interrupted
interrupt processes job TERM 143 interrupted
interrupt processes job KILL 137 ''
interrupt processes worker KILL 4 'worker 1'

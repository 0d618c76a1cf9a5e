#!/usr/bin/env bash
# Jobs are killed, frozen or starved of disk at seeded moments. Each must end, and give either the
# undisturbed result or none; resumed, it must give that result. TRIALS and SEED set the series.
source "$(dirname "$0")/common.sh"
# shellcheck source=ranks.sh
source "$root/tests/cli/ranks.sh"
RANDOM=${SEED:-1}
blockgraph generate road --scale 14 -o road.txt
jobs=('sssp --source 1 --mode vertex' 'cdlp --iterations 150' 'bfs --source 1 --schedule lockstep'
  'wcc --mode vertex')
faults=(kill-worker stop-worker kill-job kill-rank stop-rank full-disk)
for i in "${!jobs[@]}"; do
  read -ra job <<<"${jobs[i]}"
  blockgraph run "${job[0]}" road.txt "${job[@]:1}" -o "right.$i.tsv" 2>/dev/null
done

has_begun() { has_checkpoint || ! kill -0 "${pids[0]}" 2>/dev/null; }

strike() {
  local fault=$1 signal=KILL victim
  [[ $fault != stop-* ]] || signal=STOP
  if [[ $fault == *-rank ]]; then
    start_ranks 3 "${job[@]}" --rendezvous meet --meeting-timeout 3
    victim=${pids[RANDOM % 3]}
  else
    blockgraph run "${job[@]}" --workers 3 --transport processes 2>log.0 &
    pids=($!)
    victim=$!
  fi
  # Checkpoints follow each other closely, so that most moments after the first fall inside one.
  ((RANDOM % 4 == 0)) || await has_begun
  sleep "0.$((RANDOM % 2))$((RANDOM % 10))"
  if [[ $fault == *-worker ]]; then
    mapfile -t workers < <(pgrep -P "$victim")
    victim=${workers[RANDOM % 3]:-}
  fi
  [[ -z $victim ]] || kill -$signal "$victim" 2>/dev/null || true
  for pid in "${pids[@]}"; do [[ $pid == "$victim" ]] || finish "$pid"; done
  [[ $fault != *-worker || $status == 0 ]] || fail "a worker was not replaced: $(<log.0)"
  kill -KILL "${pids[@]}" 2>/dev/null || true
  wait 2>/dev/null
}

declare -A outcomes
for ((trial = 0; trial < ${TRIALS:-6}; trial++)); do
  i=$((RANDOM % ${#jobs[@]}))
  fault=${faults[trial % ${#faults[@]}]}
  read -ra job <<<"${jobs[i]}"
  job=("${job[0]}" road.txt "${job[@]:1}" --partitioner hash --failure-timeout 1 --checkpoint saved -o out.tsv)
  job+=(--checkpoint-every $((2 + RANDOM % 4)))
  if [[ $fault == full-disk ]]; then
    # shellcheck disable=SC2016  # The inner shell expands these.
    expect 4 'cannot write' bash -c 'ulimit -f "$0" && exec blockgraph run "$@"' $((1 + RANDOM % 90)) "${job[@]}"
  else
    strike "$fault"
  fi
  outcome=finished
  if [[ ! -e out.tsv ]]; then
    outcome=restarted
    ! has_checkpoint || outcome=resumed
    expect 0 wrote blockgraph run "${job[@]}" --checkpoint-every 1000 --resume --workers $((1 + RANDOM % 4))
  elif grep -qs replaced log.0; then
    outcome=recovered
  fi
  cmp out.tsv "right.$i.tsv" || fail "trial $trial, $fault: ${job[*]}"
  outcomes["$fault $outcome"]=$((${outcomes["$fault $outcome"]:-0} + 1))
  rm -rf out.tsv saved log.*
done
for outcome in "${!outcomes[@]}"; do echo "$outcome ${outcomes[$outcome]}"; done | sort

#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"
# shellcheck source=ranks.sh
source "$root/tests/cli/ranks.sh"
blockgraph generate road --scale 13 -o road.txt
blockgraph partition road.txt --blocks 70 -o road.blocks
blockgraph run sssp road.txt --source 1 -o sssp.tsv
blockgraph run kcore road.txt -o kcore.csv
endless=(pagerank road.blocks --iterations 1000000000 --rendezvous meet -o never.tsv)

# Under Open MPI, from text and from a store.
mpi() { mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 60 -n 3 blockgraph run "$@"; }
expect 0 'of 3 ranks' mpi sssp road.txt --source 1 --transport tcp --rendezvous meet --verify -o out.tsv
cmp out.tsv sssp.tsv
expect 0 '6 threads of 3' mpi kcore road.blocks --transport tcp --rendezvous meet --workers 2 -o out.csv
cmp out.csv kcore.csv

# Each rank holds only its own rows, but figures and the best rows are of them all.
figures=$(blockgraph run wcc road.blocks 2>&1 | grep components)
expect 0 "$figures" mpi wcc road.blocks --transport tcp --rendezvous meet
blockgraph run ppr road.blocks --source 4000 --top 5 -o top.tsv
mpi ppr road.blocks --source 4000 --top 5 --transport tcp --rendezvous meet -o out.tsv
cmp <(cut -f 1 out.tsv) <(cut -f 1 top.tsv)

# As Slurm and Kubernetes name a rank. A batch script's own variables name none.
alone=(blockgraph run wcc road.txt --transport tcp --rendezvous meet)
expect 0 'of 1 rank' env SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 "${alone[@]}"
expect 2 'which rank' env SLURM_PROCID=0 SLURM_NTASKS=4 "${alone[@]}"
expect 2 'Add --size' env JOB_COMPLETION_INDEX=0 "${alone[@]}"
expect 2 'cannot connect to' "${alone[@]}" --size 1 --rank 0 --address 0.0.0.0
expect 4 'rank 1 did not arrive' env JOB_COMPLETION_INDEX=0 "${alone[@]}" --size 2 --meeting-timeout 1

# 64 workers, and hosts that share no folder.
for transport in threads processes; do
  blockgraph run sssp road.blocks --source 1 --workers 64 --transport $transport -o - | cmp - sssp.tsv
done
mkdir host0 host1
cp road.txt host0 && cp road.txt host1
start_ranks 2 sssp 'host{}/road.txt' --source 1 --rendezvous meet -o 'host{}/out.tsv'
expect_ranks 0 '' 0 1
cmp host0/out.tsv sssp.tsv

# Out of core, with room for a small job and half of the store.
blockgraph generate road --scale 19 -o big.txt
blockgraph partition big.txt --partitioner range -o big.blocks
blockgraph run bfs road.blocks --source 1 --report small.json
limit=$(($(grep -oP '"peak_memory_bytes": \K[0-9]+' small.json) + $(stat -c %s big.blocks) / 2))
expect 0 wrote blockgraph run bfs big.blocks --source 1 --workers 2 --memory-limit $limit -o paged.tsv
blockgraph run bfs big.txt --source 1 --partitioner range -o - | cmp - paged.tsv
expect 2 'more --blocks' blockgraph run bfs big.blocks --source 1 --memory-limit 100K
expect 4 'cannot be paged' blockgraph run bfs big.blocks --source 1 --workers 1 --memory-limit 4M

# Ranks that differ.
start_ranks 2 bfs road.blocks --source '{}' --rendezvous meet
expect_ranks 2 "program.source is '1' on rank 1, but '0' on rank 0" 0 1
sed -i '5000s/ [0-9]/ 9/' host1/road.txt
start_ranks 2 wcc 'host{}/road.txt' --rendezvous meet
expect_ranks 2 "the graph's file 1 is" 0 1

# At a host and port: a rank with another key, and garbage at every port, change nothing.
(umask 077 && for name in job other; do od -An -N32 -tx1 /dev/urandom >$name.key; done)
port=$((20000 + $$ % 10000))
job=(pagerank road.blocks --iterations 3000 --transport tcp --size 2 --workers 1 --rendezvous "localhost:$port")
expect 2 'need a secret' blockgraph run "${job[@]}" --rank 0
install -m 640 job.key group.key
expect 2 'other users can read' blockgraph run "${job[@]}" --rank 0 --key-file group.key
blockgraph run "${job[@]}" --rank 0 --key-file job.key --verify 2>log.0 &
pids=($!)
expect 4 'no answer from rank 0' blockgraph run "${job[@]}" --rank 1 --key-file other.key --meeting-timeout 1
blockgraph run "${job[@]}" --rank 1 --key-file job.key --verify 2>log.1 &
pids+=($!)
ports() { ss -Hltnp | awk -v ours="pid=(${pids[0]}|${pids[1]})," '$0 ~ ours { print $4 }'; }
all_listen() { (($(ports | wc -l) >= 6)); }
await all_listen
for endpoint in $(ports); do
  [[ $endpoint == 127.0.0.1:* ]] || fail "a job on one host listens at $endpoint"
  head -c 100000 /dev/urandom 2>/dev/null >"/dev/tcp/127.0.0.1/${endpoint#*:}" || true
done
expect_ranks 0 verified 0
expect_ranks 0 '' 1

# A dead rank and a frozen one are named.
for signal in KILL STOP; do
  start_ranks 3 "${endless[@]}" --failure-timeout 2 --checkpoint saved --checkpoint-every 20
  await has_checkpoint
  kill -$signal "${pids[1]}"
  expect_ranks 4 "rank 1 (process ${pids[1]}" 0 2
  kill -KILL "${pids[1]}" 2>/dev/null || true
  rm -r saved
done
[[ ! -e never.tsv && ! -e meet ]] || fail "a failed job left files"

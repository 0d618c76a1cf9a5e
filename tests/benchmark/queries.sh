#!/usr/bin/env bash
# Times queries between random pairs, in turn with a peer, and checks that the answers are the same.
# Each line is one repeat with its own pairs: blockgraph's figures, and then the peer's.
set -euo pipefail
if (($# < 4)); then
  cat >&2 <<'TEXT'
queries.sh path ROADS.gr QUERIES ROUTINGKIT_BIN [REPEATS]    a plain DIMACS file; a folder of tools
queries.sh hops EDGES.txt QUERIES PYTHON [REPEATS]           an edge list; a Python with NetworKit
TEXT
  exit 2
fi
kind=$1 graph=$2 count=$3 peer=$4 repeats=${5:-5}
blockgraph=$(dirname "${BASH_SOURCE[0]}")/../../build/blockgraph
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

# The time to load the hierarchy is that of a run with one query, and is taken off.
routingkit() {
  local index all one column
  "$peer/convert_road_dimacs_graph" "$graph" "$work"/{first,head,weight} >/dev/null
  index=$(seconds "$peer/compute_contraction_hierarchy" "$work"/{first,head,weight,ch})
  for column in 1 2; do
    awk -v c="$column" '{ print $c - 1 }' "$work/pairs" | "$peer/encode_vector" uint32 "$work/$column" >/dev/null
  done
  head -c 4 "$work/1" >"$work/one"
  one=$(seconds "$peer/run_contraction_hierarchy_query" "$work"/{ch,one,one,distances})
  all=$(seconds "$peer/run_contraction_hierarchy_query" "$work"/{ch,1,2,distances})
  od -An -v -tu4 -w4 "$work/distances" | tr -d ' ' | sed 's/^2147483647$/inf/' >"$work/theirs"
  awk "BEGIN { printf \"RoutingKit: index %.2f s, %d a second\n\", $index, $count / ($all - $one) }"
}

# Each query gets a new search, since one that is run again gives wrong distances in NetworKit 11.2.
networkit() {
  OMP_NUM_THREADS=1 "$peer" -c '
import sys, time, networkit
graph = networkit.graphtools.toUnweighted(networkit.graphio.EdgeListReader(" ", 0).read(sys.argv[1]))
pairs = [tuple(map(int, line.split())) for line in open(sys.argv[2])]
start = time.perf_counter()
hops = [networkit.distance.BidirectionalBFS(graph, *pair, False).run().getDistance() for pair in pairs]
print(f"NetworKit: {len(pairs) / (time.perf_counter() - start):.0f} a second")
open(sys.argv[3], "w").writelines("inf\n" if h > 1e18 else f"{h:.0f}\n" for h in hops)
' "$graph" "$work"/{pairs,theirs}
}

"$blockgraph" run wcc "$graph" -o - 2>/dev/null | tail -n +2 | cut -f 1 >"$work/ids"
for ((seed = 1; seed <= repeats; ++seed)); do
  awk -v seed="$seed" -v count="$count" '{ ids[NR] = $1 }
    END { srand(seed); while (count--) print ids[1 + int(rand() * NR)], ids[1 + int(rand() * NR)] }' \
    "$work/ids" >"$work/pairs"
  "$blockgraph" query "$kind" "$graph" --queries "$work/pairs" --workers 2 -o "$work/ours.tsv" \
    --report "$work/report" 2>/dev/null
  awk -F '[ ":,]+' -v count="$count" '$2 == "seconds" { on = 1 } /}/ { on = 0 } on { s[$2] = $3 }
    END { printf "partition and index %.2f s, %d a second with writing, %.2f s in all; ",
          s["partition"] + s["index"], count / (s["compute"] + s["write"]), s["total"] }' "$work/report"
  if [[ $kind == path ]]; then routingkit; else networkit; fi
  tail -n +2 "$work/ours.tsv" | cut -f 3 | cmp - "$work/theirs"
done

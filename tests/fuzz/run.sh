#!/usr/bin/env bash
# run.sh BUILD SECONDS: runs every target, as many at once as there are cores.
set -euo pipefail
build=$1
seconds=$2
tests=$(realpath "$(dirname "$0")/..")

declare -A seeds=(
  [detect]='Title\n,Source;Target;Type;weight\n0,"a ""b";c;Directed;1,5\n'
  [edgelist]="%% asym\n%% 2 3 3\n# Nodes: 3 Edges: 2\n1 2 {'weight': 2}\n2 3\n"
  [dimacs]='c x\np sp 3 2\na 1 2 5\na 2 3 1\n'
  [metis]='%% x\n3 1 11\n7 3 5\n7\n7 1 5\n'
  [mtx]='%%%%MatrixMarket matrix coordinate real general\n3 2 2\n1 2 5.0\n2 1 1\n'
  [adjacency]='1\t1 2 5\n2\t2 3 1\n4\t0\n'
  [pajek]='*Vertices 2\n1 "a"\n*Arcs\n1 2 5\n*Edgeslist\n1 2\n*Matrix\n0 1\n1 0\n'
  [gml]='graph [ directed 1 node [ id 1 label "a" ] edge [ source 1 target 2 value 5 ] ]'
  [graphml]='<graphml><key id="w" attr.name="weight"><default>1</default></key><graph edgedefault="undirected"><node id="1"/><edge source="1" target="2" directed="true"><data key="w">5</data></edge></graph></graphml>'
  [xml]='<?xml version="1.0" encoding="windows-1252"?><!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY e "x&#252;<b/>"><!ENTITY f "y"><!ATTLIST b k CDATA "v">]><a k="&f;">x &e;<c><![CDATA[y]]></c></a>'
  [ntriples]='<e:a> <e:p> _:x .\n_:x <e:q> "y \\u00e9"@en .\n'
  [nquads]='<e:a> <e:p> _:x <e:g> .\n_:x <e:q> "1"^^<e:int> .\n'
  [turtle]='@base <e://h/> . @prefix e: <p#> .\ne:x a [ e:p (1 2.5 true) ], <../y> ; e:q """y\nz""", _:b1 .'
  [trig]='PREFIX e: <e:>\ne:g { e:x e:p "y" } GRAPH [] { [] e:p () }'
  [grid]='ncols 3\nnrows 3\nxllcorner 0\nyllcenter 5\ncellsize 10\nNODATA_value -1\n1 2 3\n4,5 5 6\n-1 8 9\n'
  [vertices]='People\nid;age\na;1,5\nb;\n'
  [job]='graph: {path: [a, b], filter: x > 1, generate: {scale: 3}}\nprogram:\n  name: bfs\nworkers: 2\n'
  [filter]="edge.label not in (x, 'y z') and weight >= 1 && age < 3"
  [mail]='\1\0\0\0\2\0\0\0\1\0\0\0\0\1\0\0\0a'
  [frames]='\15\0\0\0\0\0\0\0\0\1\0\0\1a\14\0\0\0\0\0\0\0\0\2\0\0\1'
  [store]=''
)

for target in "${!seeds[@]}"; do
  mkdir -p "$build/corpus/$target"
  # shellcheck disable=SC2059  # The seed is a format, for its escapes.
  printf "${seeds[$target]}" >"$build/corpus/$target/seed"
done
cp "$tests"/io/fixtures/*.blocks "$build/corpus/store"

cd "$build"
# shellcheck disable=SC2016  # The inner shell expands these.
printf '%s\n' "${!seeds[@]}" | xargs -P "$(nproc)" -I {} sh -c '
  FUZZ_TARGET=$1 tests/blockgraph_fuzzer "corpus/$1" -max_total_time="$2" -timeout=10 \
    -artifact_prefix="$1-" >"$1.log" 2>&1 || { tail -n 60 "$1.log"; exit 1; }
  echo "$1: $(tail -n 1 "$1.log")"' sh {} "$seconds"

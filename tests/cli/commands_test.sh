#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"

# Libraries are never taken from the current folder.
mkdir planted && echo 'not a library' >planted/libc.so.6
(cd planted && expect 0 blockgraph "$build/blockgraph" --version)
rm -r planted

printf 'a b 2\nb c -3\n' >g.txt
expect 0 $'vertex\tcomponent\na\ta\nb\ta\nc\ta' blockgraph run wcc g.txt -o -
expect 0 $'c\t2' blockgraph run --source a bfs --directed g.txt -o - --workers 010
expect 0 '3 vertices' sh -c 'gzip <g.txt | blockgraph run wcc -'
expect 0 'mean 1.33' blockgraph info g.txt
expect 0 'hash, 2 blocks' blockgraph partition g.txt -o g.blocks --partitioner hash --blocks 2 --assignment a.tsv
expect 0 $'vertex\tblock' cat a.tsv
expect 0 'all sound' blockgraph info g.blocks
expect 0 'verified' blockgraph run msf g.blocks --verify --transport processes
expect 0 'Undirected graph' blockgraph generate mesh --scale 4 -o -
expect 0 '--source ID' blockgraph describe sssp
expect 0 '--damping' blockgraph list
expect 0 '--iterations' blockgraph run pagerank --help
expect 0 'same answers' blockgraph check kcore --trials 5

expect 2 "Did you mean 'run'?" blockgraph rnu
expect 2 "Did you mean '--source'?" blockgraph run bfs g.txt --sorce a
expect 2 '--workers must be' blockgraph run wcc g.txt --workers -1
expect 2 '--directed or --undirected' blockgraph run bfs g.txt --source a -o out.tsv
expect 2 'there is no folder' blockgraph run wcc missing.txt -o nowhere/out.tsv
expect 2 'would replace' blockgraph run wcc g.txt -o ./g.txt
expect 3 'cannot open missing.txt' blockgraph run wcc missing.txt -o out.tsv
expect 3 "'z' is not a vertex" blockgraph run bfs g.txt --directed --source z -o out.tsv
expect 3 'g.txt:2' blockgraph run sssp g.blocks --undirected --source a -o out.tsv
expect 3 'run bfs' sh -c 'echo 1 2 | blockgraph run sssp - --directed --source 1 -o out.tsv'
expect 4 'still active' blockgraph run pagerank g.txt --directed --max-rounds 2 -o out.tsv
blockgraph generate road --scale 14 -o road.txt
expect 4 'cannot write out.tsv' sh -c 'ulimit -f 16; blockgraph run wcc road.txt -o out.tsv'
[[ $(echo .[!.]* ./*) == '.[!.]* ./a.tsv ./g.blocks ./g.txt ./road.txt' ]] || fail "files were left: $(ls -A)"

printf 'source,target\n" a",b\n"# 1 fan",%%c\n' >odd.csv
for file in odd.tsv odd-blocks.csv; do
  expect 0 'hash, 2 blocks' blockgraph partition odd.csv --partitioner hash --blocks 2 --assignment "$file"
  expect 0 '4 vertices' blockgraph run wcc odd.csv --partition-file "$file"
done

cp -r "$root/configs" .
for job in configs/*.yaml; do expect 0 'verified' blockgraph run "$job" --verify; done

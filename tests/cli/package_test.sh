#!/usr/bin/env bash
# What authors do, against an installed copy.
source "$(dirname "$0")/common.sh"
cmake --install "$build" --prefix "$folder/prefix" >/dev/null
export PATH="$folder/prefix/bin:$PATH" CMAKE_PREFIX_PATH="$folder/prefix"

build_project() { (cmake -S "$1" -B "$1/build" && cmake --build "$1/build" -j 2) >log 2>&1 || fail "$(<log)"; }

expect 0 'mine.cpp' blockgraph new mine
expect 2 'exists already' blockgraph new mine
build_project mine
expect 0 '100% tests passed' ctest --test-dir mine/build
expect 0 'least id' blockgraph list --plugin mine/build/mine.so
echo 'a b' >pair.txt
echo '{graph: pair.txt, query: {kind: hops, plugin: missing.so, from: a, to: b}}' >asks.yaml
expect 0 $'a\tb\t1' blockgraph query asks.yaml --undirected --plugin mine/build/mine.so
for transport in threads processes; do
  blockgraph run mine/job.yaml --transport "$transport" --blocks 7 -o "$transport.tsv"
done
cmp threads.tsv processes.tsv

sed 's/built for blockgraph [0-9]/built for blockgraph 9/' mine/build/mine.so >other.so
expect 2 'was built for blockgraph 9' blockgraph list --plugin other.so
expect 2 'not a blockgraph plugin' blockgraph list --plugin log

cp -r "$root/examples" .
build_project examples/nearest
expect 0 $'High Cross\tSouth Mill\t9' blockgraph run examples/nearest/job.yaml
build_project examples/dead_ends
expect 0 $'Church\t4\nMarket\t1' blockgraph run examples/dead_ends/job.yaml --transport processes --blocks 3
expect 0 'same answers' blockgraph check examples/dead_ends/job.yaml --trials 100
build_project examples/fennel
blockgraph generate mesh --scale 8 -o mesh.txt
expect 0 'fennel, 4 blocks' blockgraph partition mesh.txt -o mesh.blocks --blocks 4 \
  --plugin examples/fennel/build/fennel.so --partitioner fennel
expect 0 'verified' blockgraph run wcc mesh.blocks --verify
build_project examples/closest
expect 0 $'Harbour\tpharmacy\tOld Gate\t3\nHarbour\tpharmacy\tUniversity\t3\ngraph' \
  blockgraph query examples/closest/job.yaml --from Harbour --amenity pharmacy --transport processes --blocks 3
build_project examples/embedded
expect 0 $'home to work: 7\nedge ends: 6' examples/embedded/build/embedded

# misuse BODY TEXT: a program with this body gives exactly one error, which has the text.
misuse() {
  printf '#include <blockgraph/program/program.hpp>\nusing namespace blockgraph;\nstruct P : %s;\n%s\n' \
    "$1" 'const auto registered = register_program<P>("p", "");' >misuse.cpp
  c++ -std=c++23 -fsyntax-only -I "$folder/prefix/include" misuse.cpp 2>log && fail "$1 compiled"
  [[ $(grep -c 'error' log) == 1 && $(<log) == *"$2"* && $(wc -l <log) -lt 20 ]] || fail "$(<log)"
}
misuse 'Program<int> { void compute(Step&) {} }' 'void compute(Step&) const'
misuse 'Program<int, char*> { void compute(Step&) const {} }' 'must be plain data'
misuse 'Program<int> { void compute(Step&) const {} int combine(int, int); }' 'static Message combine'
misuse 'Program<std::vector<int>> { void compute(Step&) const {} }' "result's columns"

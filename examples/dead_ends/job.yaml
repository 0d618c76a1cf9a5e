# cmake -S . -B build && cmake --build build && blockgraph run job.yaml
graph: {path: roads.csv}
program: {name: dead-ends, plugin: build/dead_ends.so}
output: "-"

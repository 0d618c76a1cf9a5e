# cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && blockgraph run job.yaml
graph: {path: towns.csv, directed: false}
program:
  name: nearest
  plugin: build/nearest.so
  depots: [North Quay, South Mill]
output: "-"

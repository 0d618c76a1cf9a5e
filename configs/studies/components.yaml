# Giraph++'s experiment: connected components, thinking like a graph and like a vertex.
#   blockgraph compare configs/studies/components.yaml [GRAPH...] -o results
graph: {generate: {family: road, scale: 18}}
program: wcc
workers: 2
sweep:
  program.mode: [block, hybrid, vertex]
  partition.method: [metis, hash]

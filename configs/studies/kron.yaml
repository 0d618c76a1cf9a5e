# The unfavourable case: no partition of a Graph500 graph cuts few edges.
#   blockgraph compare configs/studies/kron.yaml -o results
graph: {generate: {family: kron, scale: 18}}
program: {source: 1}
workers: 2
sweep:
  program: [bfs, wcc, pagerank]
  program.mode: [block, vertex]
  partition.method: [metis, hash]

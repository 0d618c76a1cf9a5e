# Pregel's experiment: paths with unit weights, on a random graph of log-normal out-degrees.
#   blockgraph compare configs/studies/pregel.yaml -o results
graph: {generate: {family: lognormal, scale: 17}}
program: {name: bfs, source: 1}
partition: {method: hash, blocks: 8}
sweep:
  program.mode: [vertex, block]
  workers: [1, 2]

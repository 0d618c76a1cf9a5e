# The distance to each vertex from the nearer of two sources, and its parent on the way.
#   ./dev run configs/shortest-paths.yaml
graph:
  generate: {family: mesh, scale: 18, seed: 1}  # or  {path: roads.csv, weight: minutes}
partition:
  blocks: 32
program:
  name: sssp
  source: [1, 200000]
  parents: true
schedule: lockstep  # each block computes at most once a round; eager, the default, is faster
verify: true
output: distances.tsv

# Degrees of separation between the pairs in a file, on a generated social graph.
#   ./dev run configs/hops-queries.yaml
graph:
  generate: {family: social, scale: 16, seed: 1}
query:
  kind: hops  # or reach, with the method labels
  method: hub2  # or bfs, bibfs
  queries: pairs.txt
  capacity: 64  # how many queries share a round
transport: processes
output: separations.tsv

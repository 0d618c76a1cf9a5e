# Shortest routes between the pairs in a file, on a generated road map.
#   ./dev run configs/path-queries.yaml
# docs/queries.md lists the kinds and their methods.
graph:
  generate: {family: road, scale: 16, seed: 1}  # or  path: roads.blocks, which keeps the index
query:
  kind: path
  method: boundary  # or dijkstra, bidijkstra; by default it suits the graph and the file's length
  paths: true
  queries: pairs.txt
output: routes.tsv

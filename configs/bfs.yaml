# Hops from one vertex, on a generated road map of about a million vertices.
#   ./dev run configs/bfs.yaml
# Flags override the file, and paths are relative to it. docs/jobs.md lists every key.
graph:
  generate: {family: road, scale: 20, seed: 1}  # or  path: roads.gr.gz
partition:
  method: metis  # `blocks` is chosen from the graph unless you give it
program:
  name: bfs
  source: 1
workers: 2
transport: threads  # or processes
output: hops.tsv

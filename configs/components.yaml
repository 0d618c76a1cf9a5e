# Connected components, each named by its least id, on worker processes.
#   ./dev run configs/components.yaml
graph:
  generate: {family: road, scale: 18, seed: 1}  # or  path: edges.csv
partition:
  method: range  # costs nothing, so it is the quickest way through a single run
program:
  name: wcc
workers: 2
transport: processes
verify: true  # compare with serial Boost.Graph
output: components.tsv
report: components.json  # times, messages and rounds

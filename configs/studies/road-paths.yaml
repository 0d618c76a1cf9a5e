# Blogel's experiment: shortest paths on a road map take a superstep for each hop.
#   blockgraph compare configs/studies/road-paths.yaml [GRAPH...] -o results
graph: {generate: {family: road, scale: 18}}
program: {name: sssp, source: 1}
sweep:
  case:
    - {program.mode: block, partition.method: metis}
    - {program.mode: block, partition.method: metis, schedule: eager}
    - {program.mode: vertex, partition.method: metis}
    - {program.mode: vertex, partition.method: hash}
  workers: [1, 2]

# BC-BSP's experiment, with every partitioner that needs only the graph: PageRank against hashing.
#   blockgraph compare configs/studies/partitioners.yaml [GRAPH...] -o results
graph: {generate: {family: social, scale: 17}}
program: pagerank
partition: {blocks: 8}
workers: 2
repeats: 5
sweep:
  program.mode: [vertex, block]
  partition.method: [hash, sample, bhp, ecbhp, range, voronoi, metis, metis-full, hdrf]

# The shortest way past a hill and a lake, in metres. docs/terrain.md has the rest.
#   ./dev run configs/terrain.yaml --geojson route.geojson --picture route.png
graph: data/hill.asc
query:
  kind: terrain
  from: 500040,4100360  # or  queries: FILE, with `x1 y1 x2 y2` on each line
  to: 500760,4100200
  epsilon: 10

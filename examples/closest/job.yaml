# cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
# blockgraph query job.yaml --from Harbour --amenity pharmacy
graph: {path: lines.csv, vertices: stops.csv, directed: false}
query: {kind: closest, plugin: build/closest.so}

# Shortest routes as JSON over HTTP, with a page for trying them at http://127.0.0.1:8080/.
#   ./dev build && build/blockgraph serve configs/service.yaml
#   curl 'http://127.0.0.1:8080/query?from=1&to=2000'
graph:
  generate: {family: road, scale: 16, seed: 1}
query:
  kind: path
  paths: true
  timeout: 10  # seconds
  queries: pairs.txt  # only for `blockgraph query`, which takes the same file
serve:
  host: 127.0.0.1  # any other address needs a token_file
  port: 8080

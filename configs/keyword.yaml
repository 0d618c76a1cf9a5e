# The vertices of an RDF graph that are nearest to both words. docs/keyword.md has the rest.
#   ./dev run configs/keyword.yaml
graph: data/valley.ttl
query:
  kind: keyword
  keywords: okafor flour  # or  queries: FILE, with one query a line
  max_hops: 3
  top: 10

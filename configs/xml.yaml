# The smallest elements of an XML document that hold both words. docs/xml.md has the rest.
#   ./dev run configs/xml.yaml
graph: data/library.xml
query:
  kind: xml
  keywords: marín bridges  # or  queries: FILE, with one query a line
  semantics: slca  # or elca, or maxmatch

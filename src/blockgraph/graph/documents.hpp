// How documents lie in a graph: the attributes that their readers write and their queries read.
#pragma once

namespace blockgraph {

/// An XML document is a tree of elements, which are numbered from 1 in the order of their start
/// tags.
namespace xml_attribute {
inline constexpr const char* tag = "tag";
inline constexpr const char* line = "line";
inline constexpr const char* values = "values";  ///< Of its XML attributes.
inline constexpr const char* text = "text";      ///< Its own, with a space where a child stands.
inline constexpr const char* offset = "offset";  ///< Bytes of its parent's text before it, if any.
}  // namespace xml_attribute

/// An RDF graph's vertices are its IRIs and blank nodes.
namespace rdf_attribute {
inline constexpr const char* predicate = "label";  ///< Of an edge.
/// Of a subject: for each literal a line of its text in quotes, a tab and its predicate. Sorted.
inline constexpr const char* literals = "rdf_literals";
}  // namespace rdf_attribute

/// A grid's vertices are square tiles of its cells, numbered from 0 in rows from the north-west.
namespace grid_attribute {
inline constexpr const char* shape = "grid";       ///< The whole grid's `GridShape`.
inline constexpr const char* heights = "heights";  ///< Row by row, each with a space after it.
inline constexpr const char* no_height = "-";
}  // namespace grid_attribute

}  // namespace blockgraph

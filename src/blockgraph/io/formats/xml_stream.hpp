// XML as a stream of events, through expat. Nothing is fetched, and every expansion has a limit.
#pragma once

#include "blockgraph/io/input.hpp"

namespace blockgraph {

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  /// `attributes` holds names and values in turn, and then a null.
  virtual void open(std::string_view tag, const char** attributes) = 0;
  /// One run of text may come in several pieces.
  virtual void characters(std::string_view text) = 0;
  virtual void close(std::string_view tag) = 0;

  /// Where the event starts, and how many elements are open, counting the event's own.
  std::uint64_t line = 0;
  std::size_t depth = 0;
};

struct XmlRules {
  std::size_t deepest_nesting = 0;
  /// Whether to read the DTD that the document names, if a file of its name lies in the same
  /// folder. No other file is ever opened.
  bool reads_dtd = false;
};

/// Throws an `InputError` with the file and the line, or whatever the handler throws.
void stream_xml(Input& input, XmlHandler& handler, const XmlRules& rules);

}  // namespace blockgraph

// Any XML document, as a tree with an edge from each element to each of its children.
#include <fmt/core.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/xml_stream.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t deepest_element = 4096;

bool declares_namespace(std::string_view attribute) {
  return attribute == "xmlns" || attribute.starts_with("xmlns:");
}

std::string_view without_last_space(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with(' ') ? 1 : 0));
}

class TreeReader final : XmlHandler {
 public:
  TreeReader(Input& input, EdgeSink& sink) : input_{input}, sink_{sink} {}

  void read() {
    stream_xml(input_, *this, {.deepest_nesting = deepest_element, .reads_dtd = true});
    sink_.flush(batch_, input_);
  }

 private:
  struct Open {
    std::uint32_t number = 0;
    std::uint64_t line = 0;
    std::size_t offset = 0;
    std::string values;
    std::string text;
  };

  void open(std::string_view /*tag*/, const char** attributes) override {
    if (open_.size() < depth) open_.emplace_back();
    Open& element = open_[depth - 1];
    element.number = ++elements_;
    element.line = line;
    element.values.clear();
    element.text.clear();
    for (; *attributes != nullptr; attributes += 2) {
      if (declares_namespace(attributes[0])) continue;
      append_squeezed(element.values, attributes[1]);
      append_squeezed(element.values, " ");
    }
    if (depth == 1) return;
    Open& parent = open_[depth - 2];
    append_squeezed(parent.text, " ");
    element.offset = parent.text.size();
    batch_.add_edge(parent.number, element.number);
  }

  void characters(std::string_view text) override {
    Open& element = open_[depth - 1];
    append_squeezed(element.text, text);
    if (element.text.size() > longest_line) {
      input_.refuse(element.line,
                    fmt::format("this element's text is over the limit of {} MiB. Divide it.",
                                longest_line >> 20));
    }
  }

  void close(std::string_view tag) override {
    const Open& element = open_[depth - 1];
    batch_.vertices.push_plain(element.number);
    batch_.set_vertex_attribute(tag_, tag);
    batch_.set_vertex_attribute(line_, std::to_string(element.line));
    batch_.set_vertex_attribute(values_, without_last_space(element.values));
    batch_.set_vertex_attribute(text_, without_last_space(element.text));
    if (element.offset > 0) batch_.set_vertex_attribute(offset_, std::to_string(element.offset));
    sink_.flush(batch_, input_, false);
  }

  Input& input_;
  EdgeSink& sink_;
  ColumnIndex tag_ = sink_.vertex_column(xml_attribute::tag);
  ColumnIndex line_ = sink_.vertex_column(xml_attribute::line);
  ColumnIndex values_ = sink_.vertex_column(xml_attribute::values);
  ColumnIndex text_ = sink_.vertex_column(xml_attribute::text);
  ColumnIndex offset_ = sink_.vertex_column(xml_attribute::offset);
  Batch batch_;
  std::vector<Open> open_;  ///< By depth. Deeper entries keep their storage for the next element.
  std::uint32_t elements_ = 0;
};

}  // namespace

void read_xml(Input& input, EdgeSink& sink) {
  if (sink.file_number() > 1)
    input.refuse("an XML document is a graph of its own. Give one file at a time.");
  sink.detected("XML");
  sink.declare_direction(input, Direction::directed,
                         "it is an XML document, whose elements lead to their children");
  TreeReader{input, sink}.read();
}

}  // namespace blockgraph

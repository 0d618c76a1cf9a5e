// GraphML, as a stream. Nothing outside the file is ever opened, and nested graphs are
// read as part of the whole.
#include <map>

#include <fmt/core.h>

#include "blockgraph/io/formats/elements.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/xml_stream.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t longest_value = 1 << 20;

std::string attribute(const char** pairs, std::string_view name) {
  for (; *pairs != nullptr; pairs += 2) {
    if (name == pairs[0]) return pairs[1];
  }
  return {};
}

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

class GraphmlParser final : XmlHandler {
 public:
  GraphmlParser(Input& input, EdgeSink& sink)
      : input_{input}, sink_{sink}, elements_{input, sink} {}

  void parse() {
    stream_xml(input_, *this, {deepest_nesting});
    if (!has_graph_) input_.refuse("it has no <graph> element. Export it again.");
    elements_.finish();
  }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::optional<std::string> fallback;
  };

  [[noreturn]] void refuse(const std::string& problem) const { input_.refuse(line, problem); }

  void open(std::string_view tag, const char** attributes) override {
    const std::string_view name = local_name(tag);
    if (depth == 1 && name != "graphml") {
      refuse(fmt::format("expected <graphml>, but found {}. Export the graph as GraphML.",
                         quote(tag)));
    }
    if (value_depth_ != 0) return;
    if (name == "key") {
      key_ = attribute(attributes, "id");
      const std::string title = attribute(attributes, "attr.name");
      keys_[key_] = {title.empty() ? key_ : title, attribute(attributes, "for")};
    } else if (name == "data" || name == "default") {
      if (name == "data") key_ = attribute(attributes, "key");
      value_depth_ = depth;
      value_.clear();
    } else if (name == "graph") {
      open_graph(direction_in(attributes, "edgedefault", "directed", "undirected"));
    } else if (name == "node" || name == "edge") {
      open_element(name == "node", attributes);
    } else if (name == "hyperedge") {
      refuse("hyperedges cannot be read. Replace each with a node and plain edges.");
    } else if (name == "locator") {
      refuse(
          "a <locator> stands for a graph in another file, which is not read. Write it in place.");
    }
  }

  /// Whether the attribute says that edges are directed. Without it, the enclosing graph decides.
  bool direction_in(const char** attributes, std::string_view name, std::string_view yes,
                    std::string_view no) {
    const std::string given = lowercase(trimmed(attribute(attributes, name)));
    if (given.empty()) return defaults_.empty() || defaults_.back();
    says_direction_ = true;
    if (given == yes || given == "1") return true;
    if (given == no || given == "0") return false;
    refuse(fmt::format("{} is {}. Write {} or {}.", name, quote(given), yes, no));
  }

  void open_graph(bool directed) {
    if (defaults_.empty() && std::exchange(has_graph_, true)) {
      refuse("a second graph starts here. Keep one graph in each file.");
    }
    defaults_.push_back(directed);
    std::vector<std::string> names;
    for (const auto& [id, key] : keys_) {
      if (key.domain != "node" && key.domain != "graph") names.push_back(key.name);
    }
    elements_.offer_weights(names);
  }

  void open_element(bool is_node, const char** attributes) {
    if (defaults_.empty()) refuse("a node or an edge lies outside <graph>. Move it inside.");
    const bool directed = is_node || direction_in(attributes, "directed", "true", "false");
    has_arcs_ |= directed && !is_node;
    has_edges_ |= !is_node;
    open_.push_back({{line, attribute(attributes, is_node ? "id" : "source"),
                      attribute(attributes, "target"), !directed},
                     depth});
  }

  void characters(std::string_view text) override {
    if (value_depth_ != depth) return;
    value_ += text;
    if (value_.size() > longest_value) refuse("a value is over the limit of 1 MiB. Shorten it.");
  }

  void close(std::string_view tag) override {
    const std::string_view name = local_name(tag);
    if (value_depth_ == depth) {
      close_value(name == "default");
    } else if (value_depth_ == 0 && (name == "node" || name == "edge")) {
      close_element(name);
    } else if (value_depth_ == 0 && name == "graph") {
      const bool directed = has_edges_ ? has_arcs_ : defaults_.back();
      defaults_.pop_back();
      if (defaults_.empty() && says_direction_) {
        sink_.declare_direction(input_, directed ? Direction::directed : Direction::undirected,
                                "its GraphML says so");
      }
    }
  }

  void close_value(bool is_default) {
    value_depth_ = 0;
    const std::size_t first = value_.find_first_not_of(" \t\r\n");
    std::string value = first == std::string::npos
                            ? ""
                            : value_.substr(first, value_.find_last_not_of(" \t\r\n") - first + 1);
    const auto key = keys_.find(key_);
    if (is_default) {
      if (key != keys_.end()) key->second.fallback = std::move(value);
    } else if (!open_.empty() && open_.back().second + 1 == depth) {
      open_.back().first.properties.emplace_back(key != keys_.end() ? key->second.name : key_,
                                                 std::move(value));
    }
  }

  void close_element(std::string_view kind) {
    Element& element = open_.back().first;
    for (const auto& [id, key] : keys_) {
      if (key.fallback && (key.domain == kind || key.domain == "all" || key.domain.empty())) {
        element.properties.emplace_back(key.name, *key.fallback);
      }
    }
    if (kind == "node") {
      elements_.add_node(element);
    } else {
      elements_.add_edge(element);
    }
    open_.pop_back();
  }

  Input& input_;
  EdgeSink& sink_;
  ElementSink elements_;

  std::map<std::string, Key> keys_;
  std::vector<bool> defaults_;  ///< Whether edges are directed, for each open graph.
  std::vector<std::pair<Element, std::size_t>> open_;  ///< With the depth of each.
  std::size_t value_depth_ = 0;  ///< Of the open <data> or <default>, or zero.
  std::string key_;
  std::string value_;
  bool has_graph_ = false;
  bool has_edges_ = false;
  bool has_arcs_ = false;
  bool says_direction_ = false;
};

}  // namespace

void read_graphml(Input& input, EdgeSink& sink) {
  sink.detected("GraphML");
  GraphmlParser{input, sink}.parse();
}

}  // namespace blockgraph

// GraphML, streamed through expat. Nothing outside the file is ever opened, and nested graphs are
// read as part of the whole.
#include <map>

#include <expat.h>
#include <fmt/core.h>

#include "blockgraph/io/formats/elements.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t longest_value = 1 << 20;

std::string attribute(const XML_Char** pairs, std::string_view name) {
  for (; *pairs != nullptr; pairs += 2) {
    if (name == pairs[0]) return pairs[1];
  }
  return {};
}

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

class GraphmlParser {
 public:
  GraphmlParser(Input& input, EdgeSink& sink) : input_{input}, sink_{sink}, elements_{input, sink} {
    if (!xml_) throw std::bad_alloc{};
    XML_SetUserData(xml_.get(), this);
    XML_SetElementHandler(xml_.get(), relay<&GraphmlParser::open>, relay<&GraphmlParser::close>);
    XML_SetCharacterDataHandler(xml_.get(), relay<&GraphmlParser::characters>);
    XML_SetSkippedEntityHandler(xml_.get(), relay<&GraphmlParser::skipped_entity>);
    XML_SetExternalEntityRefHandler(
        xml_.get(),
        [](XML_Parser, const XML_Char*, const XML_Char*, const XML_Char*, const XML_Char*) -> int {
          return XML_STATUS_ERROR;
        });
  }

  void parse() {
    std::size_t since_event = 0;
    for (bool last = false; !last;) {
      const std::string bytes = input_.take_bytes();
      last = bytes.empty();
      const auto status =
          XML_Parse(xml_.get(), bytes.data(), static_cast<int>(bytes.size()), last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) {
        refuse(fmt::format("the XML is malformed: {}. Correct it, or export it again.",
                           XML_ErrorString(XML_GetErrorCode(xml_.get()))));
      }
      since_event = std::exchange(had_event_, false) ? 0 : since_event + bytes.size();
      if (since_event > 16 * longest_value)
        refuse("a tag or comment is over the limit of 16 MiB. Close it.");
    }
    if (!has_graph_) input_.refuse("it has no <graph> element. Export it again.");
    elements_.finish();
  }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::optional<std::string> fallback;
  };

  /// Exceptions must not pass through expat, which is C.
  template <auto Handler, class... Args>
  static void relay(void* context, Args... args) {
    auto& self = *static_cast<GraphmlParser*>(context);
    try {
      self.had_event_ = true;
      if (!self.failure_) (self.*Handler)(args...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.xml_.get(), XML_FALSE);
    }
  }

  std::uint64_t line() const { return XML_GetCurrentLineNumber(xml_.get()); }
  [[noreturn]] void refuse(const std::string& problem) const { input_.refuse(line(), problem); }

  void skipped_entity(const XML_Char* name, int /*is_parameter*/) {
    refuse(fmt::format("the entity {} is defined outside the file. Write its text in place.",
                       quote(name)));
  }

  void open(const XML_Char* tag, const XML_Char** attributes) {
    const std::string_view name = local_name(tag);
    if (++depth_ > deepest_nesting)
      refuse(fmt::format("elements nest deeper than the limit of {}.", deepest_nesting));
    if (depth_ == 1 && name != "graphml") {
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
      value_depth_ = depth_;
      value_.clear();
    } else if (name == "graph") {
      open_graph(attribute(attributes, "edgedefault") != "undirected");
    } else if (name == "node" || name == "edge") {
      open_element(name == "node", attributes);
    } else if (name == "hyperedge") {
      refuse("hyperedges cannot be read. Replace each with a node and plain edges.");
    }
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

  void open_element(bool is_node, const XML_Char** attributes) {
    if (defaults_.empty()) refuse("a node or an edge lies outside <graph>. Move it inside.");
    const std::string own = attribute(attributes, "directed");
    const bool directed = own.empty() ? defaults_.back() : own == "true" || own == "1";
    has_arcs_ |= directed && !is_node;
    has_edges_ |= !is_node;
    open_.push_back({{line(), attribute(attributes, is_node ? "id" : "source"),
                      attribute(attributes, "target"), !directed},
                     depth_});
  }

  void characters(const XML_Char* text, int length) {
    if (value_depth_ != depth_) return;
    value_.append(text, static_cast<std::size_t>(length));
    if (value_.size() > longest_value) refuse("a value is over the limit of 1 MiB. Shorten it.");
  }

  void close(const XML_Char* tag) {
    const std::string_view name = local_name(tag);
    if (value_depth_ == depth_) {
      close_value(name == "default");
    } else if (value_depth_ == 0 && (name == "node" || name == "edge")) {
      close_element(name);
    } else if (value_depth_ == 0 && name == "graph") {
      const bool directed = has_edges_ ? has_arcs_ : defaults_.back();
      defaults_.pop_back();
      if (defaults_.empty()) {
        sink_.declare_direction(input_, directed ? Direction::directed : Direction::undirected,
                                "its GraphML says so");
      }
    }
    --depth_;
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
    } else if (!open_.empty() && open_.back().second + 1 == depth_) {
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
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> xml_{XML_ParserCreate(nullptr),
                                                               XML_ParserFree};
  std::exception_ptr failure_;
  bool had_event_ = false;

  std::map<std::string, Key> keys_;
  std::vector<bool> defaults_;  ///< Whether edges are directed, for each open graph.
  std::vector<std::pair<Element, std::size_t>> open_;  ///< With the depth of each.
  std::size_t depth_ = 0;
  std::size_t value_depth_ = 0;  ///< Of the open <data> or <default>, or zero.
  std::string key_;
  std::string value_;
  bool has_graph_ = false;
  bool has_edges_ = false;
  bool has_arcs_ = false;
};

}  // namespace

void read_graphml(Input& input, EdgeSink& sink) {
  sink.detected("GraphML");
  GraphmlParser{input, sink}.parse();
}

}  // namespace blockgraph

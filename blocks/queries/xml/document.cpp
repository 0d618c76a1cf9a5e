#include "blocks/queries/xml/document.hpp"

#include <ranges>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t snippet_bytes = 120;

/// So that a snippet of a large, empty subtree costs little.
constexpr Element snippet_elements = 64;

std::string_view value_of(const Attribute& attribute, Element element, Names::Digits& digits) {
  const std::uint32_t code = attribute.codes[element];
  return code == absent ? std::string_view{} : attribute.values.view(code, digits);
}

std::uint32_t number_of(const Attribute& attribute, Element element) {
  Names::Digits digits;
  return plain_number(value_of(attribute, element, digits)) % not_plain;
}

void require_document(const Graph& graph, bool is_one) {
  if (is_one) return;
  throw InputError{graph.origin.name +
                   " is not a whole XML document. Give the document, or a store of it, without a "
                   "filter or updates; `keyword` searches other graphs."};
}

}  // namespace

Document::Document(QuerySetup& setup) {
  const BlockGraph* graph = setup.graph();
  const auto attribute = [&](const char* name) {
    if (graph != nullptr)
      require_document(graph->graph,
                       find_attribute(graph->graph.vertex_attributes, name) != nullptr);
    return setup.vertex_attribute(name);
  };
  tags_ = attribute(xml_attribute::tag);
  lines_ = attribute(xml_attribute::line);
  values_ = attribute(xml_attribute::values);
  texts_ = attribute(xml_attribute::text);
  offsets_ = attribute(xml_attribute::offset);
  if (graph == nullptr) return;

  const Index index = setup.index({"xml", 1, ""}, [&] {
    Buffer<Node> nodes = build_tree(graph->table());
    Index parts = build_words();
    parts.add(std::move(nodes));
    return parts;
  });
  const std::size_t count = graph->graph.vertex_count();
  words_ = {index, [&](Element element) { return element < count; }};
  nodes_ = index.part<Node>(Vocabulary::parts);
  bool sound = nodes_.size() == count && count > 0 && end(0) == count;
  for (Element e = 0; sound && e < count; ++e)
    sound = parent(e) < std::max(e, 1U) && e < end(e) && end(e) <= end(parent(e));
  Index::require(sound);
}

Buffer<Document::Node> Document::build_tree(const Graph& graph) const {
  const Element count = graph.vertex_count();
  require_document(graph, graph.edge_count() + 1 == count &&
                              graph.ids.text(count - 1) == std::to_string(count) &&
                              !std::ranges::contains(tags_.codes, absent));
  Buffer<Node> nodes{count, {count, count}};
  for (std::size_t row = 0; row < graph.edge_count(); ++row)
    nodes[rank(graph.targets[row])].parent = rank(graph.sources[row]);
  nodes[0].parent = 0;
  for (Element e = 1; e < count; ++e) {
    Element open = e - 1;
    for (; open > nodes[e].parent; open = nodes[open].parent) nodes[open].end = e;
    require_document(graph, open == nodes[e].parent);
  }
  // For each tag, the last child that had it, whichever parent's children are being counted.
  Buffer<Element> last_with{tags_.values.count, 0};
  for (Element e = 0; e < count; ++e) {
    for (Element child = e + 1; child < nodes[e].end; child = nodes[child].end) {
      const Element last = std::exchange(last_with[tags_.codes[child]], child);
      if (last != 0 && nodes[last].parent == e) nodes[child].position = nodes[last].position + 1;
    }
  }
  return nodes;
}

Index Document::build_words() const {
  TextWords texts;
  std::vector<std::pair<const Attribute*, std::size_t>> sources;
  for (const Attribute* attribute : {&tags_, &values_, &texts_})
    sources.emplace_back(attribute, texts.add(attribute->values));
  return WordIndex<Element>::build(
      texts.finish(), tags_.codes.size(), [&](std::size_t element, auto& found) {
        for (const auto& [attribute, first] : sources) {
          if (attribute->codes[element] == absent) continue;
          for (const Word word : texts[first + attribute->codes[element]])
            found.emplace_back(word, element);
        }
      });
}

std::string Document::xpath(Element element) const {
  std::vector<Element> line_of_descent;
  for (; element != 0; element = parent(element)) line_of_descent.push_back(element);
  Names::Digits digits;
  std::string path = "/";
  path += value_of(tags_, 0, digits);
  for (const auto e : std::views::reverse(line_of_descent)) {
    path.append("/")
        .append(value_of(tags_, e, digits))
        .append("[")
        .append(std::to_string(nodes_[e].position))
        .append("]");
  }
  return path;
}

std::int64_t Document::line(Element element) const { return number_of(lines_, element); }

void Document::append_content(Element element, Element last, std::string& out) const {
  Names::Digits digits;
  const std::string_view own = value_of(texts_, element, digits);
  std::size_t done = 0;
  const auto append_up_to = [&](std::size_t offset) {
    offset = std::clamp(offset, done, own.size());
    append_squeezed(out, own.substr(done, std::min(offset - done, 2 * snippet_bytes)));
    append_squeezed(out, " ");
    done = offset;
  };
  for (Element child = element + 1; child < end(element); child = end(child)) {
    append_up_to(own.empty() ? 0 : number_of(offsets_, child));
    if (child > last || out.size() > snippet_bytes + 1) return;
    append_content(child, last, out);
  }
  if (end(element) <= last + 1) append_up_to(own.size());
}

std::string Document::snippet(Element element) const {
  std::string text;
  append_content(element, element + snippet_elements, text);
  bool is_cut = !text.empty() && end(element) > element + snippet_elements + 1;
  Names::Digits digits;
  if (text.empty()) text = value_of(values_, element, digits).substr(0, 2 * snippet_bytes);
  if (text.ends_with(' ')) text.pop_back();
  if (text.size() > snippet_bytes) {
    std::size_t size = snippet_bytes;
    while (size > 0 && (text[size] & 0xc0) == 0x80) --size;
    text.resize(size);
    is_cut = true;
  }
  return is_cut ? text + "..." : text;
}

}  // namespace blockgraph

#include "blocks/queries/keyword/graph_words.hpp"

#include "blockgraph/graph/documents.hpp"

namespace blockgraph {
namespace {

std::string_view line_at(const Names& values, std::uint32_t code, std::size_t offset,
                         Names::Digits& digits) {
  std::string_view text = values.view(code, digits);
  text.remove_prefix(std::min(offset, text.size()));
  return text.substr(0, text.find('\n'));
}

}  // namespace

class GraphWords::Builder {
 public:
  Builder(const BlockGraph& blocks, const Attribute* literal_lines)
      : blocks_{blocks}, graph_{blocks.table_with_attributes()} {
    // A blank node's label is an accident of its file.
    texts_.add(graph_.vertex_count(), [&](std::uint32_t v, Names::Digits& digits) {
      const std::string_view id = graph_.ids.view(v, digits);
      return literal_lines != nullptr && id.starts_with("_:") ? std::string_view{} : id;
    });
    for (const Attribute& attribute : graph_.vertex_attributes) {
      if (&attribute != literal_lines)
        of_vertices_.push_back({&attribute, texts_.add(attribute.values)});
    }
    for (const Attribute& attribute : graph_.edge_attributes)
      of_edges_.push_back({&attribute, texts_.add(attribute.values)});
    if (literal_lines != nullptr) add_literals(*literal_lines);
    first_literals_.resize(graph_.vertex_count() + 1, 0);
  }

  Index build() {
    const auto rows =
        group<std::uint32_t>(graph_.vertex_count(), of_edges_.empty() ? 0 : graph_.sources.size(),
                             [&](std::size_t row, auto&& emit) {
                               emit(rank(graph_.sources[row]), row);
                               if (!graph_.directed()) emit(rank(graph_.targets[row]), row);
                             });
    Buffer<std::uint32_t> by_position{graph_.vertex_count(), 0};
    for (std::uint32_t v = 0; v < by_position.size(); ++v) by_position[blocks_.positions[v]] = v;
    Index index = WordIndex<Seed>::build(
        texts_.finish(), by_position.size(), [&](std::size_t position, auto& found) {
          gather(by_position[position], rows[by_position[position]], found);
        });
    index.add(std::move(literals_));
    return index;
  }

 private:
  struct Source {
    const Attribute* attribute;
    std::size_t first_text;
  };

  void add_literals(const Attribute& lines) {
    Names::Digits digits;
    for (const std::uint32_t code : lines.codes) {
      const std::size_t size = code == absent ? 0 : lines.values.view(code, digits).size();
      for (std::size_t at = 0; at < size; at += line_at(lines.values, code, at, digits).size() + 1)
        literals_.push_back({code, static_cast<std::uint32_t>(at)});
      if (literals_.size() > most_elements)
        throw InputError{graph_.origin.name +
                         " has over 2^31 literals, which is the limit. Divide it."};
      first_literals_.push_back(static_cast<std::uint32_t>(literals_.size()));
    }
    first_literal_text_ =
        texts_.add(first_literals_.back(), [&](std::uint32_t i, Names::Digits& room) {
          return line_at(lines.values, literals_[i].code, literals_[i].offset, room);
        });
  }

  void gather(std::uint32_t v, std::span<const std::uint32_t> rows,
              WordIndex<Seed>::Found& found) const {
    const auto add = [&](std::size_t text, const Match& match) {
      for (const Word word : texts_[text]) found.push_back({word, {blocks_.positions[v], match}});
    };
    const auto add_attributes = [&](const std::vector<Source>& sources, std::size_t row,
                                    const Match& match) {
      for (const auto& [attribute, first_text] : sources) {
        if (attribute->codes[row] != absent) add(first_text + attribute->codes[row], match);
      }
    };
    const std::uint32_t first_vertex = first_literals_.back();
    add(v, {0, first_vertex + v});
    add_attributes(of_vertices_, v, {0, first_vertex + v});
    for (std::uint32_t i = first_literals_[v]; i < first_literals_[v + 1]; ++i)
      add(first_literal_text_ + i, {1, i});
    for (const std::uint32_t row : rows) {
      const Id far_end = rank(graph_.sources[row]) == v ? graph_.targets[row] : graph_.sources[row];
      add_attributes(of_edges_, row, {1, first_vertex + rank(far_end)});
    }
  }

  const BlockGraph& blocks_;
  const Graph& graph_;
  TextWords texts_;  ///< The first are the ids.
  std::vector<Source> of_vertices_;
  std::vector<Source> of_edges_;
  Buffer<Literal> literals_;
  Buffer<std::uint32_t> first_literals_{1, 0};  ///< By vertex.
  std::size_t first_literal_text_ = 0;
};

GraphWords::GraphWords(QuerySetup& setup) : graph_{setup.graph()} {
  setup.reads_all_attributes = true;
  if (graph_ == nullptr) return;
  literal_lines_ = find_attribute(graph_->graph.vertex_attributes, rdf_attribute::literals);
  if (literal_lines_ != nullptr && graph_->integrity)
    graph_->integrity->check_attribute(*literal_lines_);
  const Index index =
      setup.index({"keyword", 1, ""}, [&] { return Builder{*graph_, literal_lines_}.build(); });

  const std::size_t vertices = graph_->graph.vertex_count();
  literals_ = index.part<Literal>(Vocabulary::parts);
  Index::require(std::ranges::all_of(literals_, [&](const Literal& literal) {
    return literal_lines_ != nullptr && literal.code < literal_lines_->values.count;
  }));
  seeds_ = {index, [&](const Seed& seed) {
              return seed.position < vertices && seed.match.item < literals_.size() + vertices;
            }};
}

std::vector<Address> GraphWords::holders(Word word) const {
  std::vector<Address> all;
  const auto list = seeds_[word];
  for (auto seed = list.begin(); seed != list.end();) {
    const auto next_start = std::ranges::upper_bound(graph_->starts, seed->position);
    const auto block = static_cast<BlockIndex>(next_start - graph_->starts.begin() - 1);
    all.push_back({block, vertex_of(*seed, block)});
    seed = std::ranges::lower_bound(seed + 1, list.end(), *next_start, {}, &Seed::position);
  }
  return all;
}

std::span<const Seed> GraphWords::seeds(Word word, BlockIndex block) const {
  const auto list = seeds_[word];
  const auto first = std::ranges::lower_bound(list, graph_->starts[block], {}, &Seed::position);
  return {first, std::ranges::lower_bound(first, list.end(), graph_->starts[block + 1], {},
                                          &Seed::position)};
}

Cell GraphWords::describe(const Match& match) const {
  if (match.item >= literals_.size()) return id_at(match.item - literals_.size());
  Names::Digits digits;
  const auto [code, offset] = literals_[match.item];
  const std::string_view line = line_at(literal_lines_->values, code, offset, digits);
  return std::string{line.empty() ? line : line.substr(1, line.rfind("\"\t") - 1)};
}

}  // namespace blockgraph

#include "blockgraph/io/edge_sink.hpp"

#include <numeric>

#include <fmt/core.h>

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/unite.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t most_columns = 4096;

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (std::ranges::find(list, text) == list.end()) list.push_back(text);
}

Array<Id> as_ids(Buffer<std::uint32_t> ranks) {
  const auto owner = std::make_shared<const Buffer<std::uint32_t>>(std::move(ranks));
  return {{reinterpret_cast<const Id*>(owner->data()), owner->size()}, owner};
}

/// A few words among many numbers are as likely to be a slip or a row of totals as ids, and `1.0`
/// beside `1` is what a column of floating-point numbers makes of one id.
std::optional<std::string> doubt_about(const Names& ids, std::uint64_t texts) {
  if (ids.all_integers) return std::nullopt;
  for (std::uint32_t i = 0; i < std::min(ids.count, 1000U); ++i) {
    const std::string id = ids.text(i);
    if (id.ends_with(".0") && ids.find(id.substr(0, id.size() - 2))) {
      return fmt::format("ids are text, so {} and {} are different vertices", quote(id),
                         quote(id.substr(0, id.size() - 2)));
    }
  }
  if (4 * texts > ids.count) return std::nullopt;
  std::uint32_t odd = ids.count - 1;
  while (is_canonical_integer(ids.text(odd))) --odd;
  return fmt::format(
      "most ids are integers, but some are not, such as {}; each is a vertex of its own",
      quote(ids.text(odd)));
}

std::string describe_bad_weight(std::string_view text) {
  if (text.empty()) return "the weight is missing";
  if (parse_real(with_decimal_point(text)) || parse_real(text)) {
    return fmt::format(
        "the weight {} could have a decimal mark or a thousands mark (say which with "
        "--decimal-comma or --decimal-point, and remove thousands marks)",
        quote(text));
  }
  return fmt::format("the weight {} is not a finite number", quote(text));
}

}  // namespace

EdgeSink::EdgeSink(ReadOptions options)
    : options_{std::move(options)}, budget_{options_.memory_limit} {}

void EdgeSink::begin_rows(Input& input, const Dialect& dialect) {
  in_share_ = share_.has_value();
  if (share_) keep_share(input, dialect, *share_, ranks());
}

std::array<std::span<std::uint32_t>, 2> EdgeSink::ends_in_file() {
  return {std::span{sources_}.subspan(edges_before_file_),
          std::span{targets_}.subspan(edges_before_file_)};
}

void EdgeSink::begin_file(std::optional<FileShare> share) {
  share_ = share;
  in_share_ = false;
  ++files_;
  file_has_direction_ = false;
  edges_before_file_ = sources_.size();
}

void EdgeSink::declare_direction(const Input& input, Direction direction,
                                 const std::string& reason) {
  if (std::exchange(file_has_direction_, true)) return;
  if (graph_.direction == Direction::undeclared) {
    graph_.direction = direction;
    graph_.origin.direction_reason = reason;
    declaring_file_ = input.name();
  } else if (graph_.direction != direction && !options_.direction_is_chosen) {
    input.refuse(
        fmt::format("it disagrees with {} on whether edges are directed. Add --directed or "
                    "--undirected.",
                    declaring_file_));
  }
}

void EdgeSink::declare_size(const Input& input, double vertices, double edges) const {
  budget_.check({vertices, edges}, input.name() + " declares", ranks().size);
}

void EdgeSink::declare_vertex_count(const Input& input, std::uint64_t line, double count) {
  declared_vertices_ = count;
  vertex_declaration_ = fmt::format("{}:{}", input.name(), line);
}

/// Edges cannot show isolated vertices, so fewer than declared is no error.
void EdgeSink::check_vertex_count() {
  const double found = graph_.vertex_count();
  if (files_ != 1 || declared_vertices_ == 0 || found == declared_vertices_) return;
  const std::string contrast =
      fmt::format("{}: this line declares {:.0f} vertices, but the edges name {}",
                  vertex_declaration_, declared_vertices_, found);
  if (found > declared_vertices_)
    throw InputError{contrast + ". Look for a mistyped id, or correct the count."};
  note(contrast + "; add the isolated ones with --vertices");
}

void EdgeSink::add_numbered_vertices(const Input& input, std::uint32_t count,
                                     std::string_view prefix) {
  Batch batch;
  const auto last = static_cast<std::uint32_t>(ranks().start_of(ranks().rank + 1, count));
  for (auto number = static_cast<std::uint32_t>(ranks().start_of(ranks().rank, count)) + 1;
       number <= last; ++number) {
    if (prefix.empty()) {
      batch.vertices.push_plain(number);
    } else {
      batch.add_vertex(fmt::format("{}{}", prefix, number));
    }
    if (number % 65536 == 0 || number == last) flush(batch, input);
  }
}

ColumnIndex EdgeSink::column(Columns& columns, std::vector<std::string>& offered,
                             const std::string& name, bool decimal_comma) {
  const auto same = [&](const std::string& other) { return same_letters(name, other); };
  if (std::ranges::none_of(offered, same)) offered.push_back(name);
  if (offered.size() > most_columns) {
    throw InputError{fmt::format("the graph has over {} attributes. Drop some.", most_columns)};
  }
  const bool is_weight = &columns == &edge_columns_ && same(graph_.weight_name);
  if ((!options_.all_attributes || is_weight) && std::ranges::none_of(options_.attributes, same)) {
    return std::nullopt;
  }
  const auto index = static_cast<std::size_t>(std::ranges::find_if(columns, same, &Column::name) -
                                              columns.begin());
  if (index == columns.size()) columns.emplace_back().name = name;
  columns[index].decimal_comma |= decimal_comma;
  return index;
}

ColumnIndex EdgeSink::edge_column(const std::string& name, bool decimal_comma) {
  return column(edge_columns_, graph_.origin.edge_columns, name, decimal_comma);
}

ColumnIndex EdgeSink::vertex_column(const std::string& name, bool decimal_comma) {
  return column(vertex_columns_, graph_.origin.vertex_columns, name, decimal_comma);
}

ColumnIndex EdgeSink::vertex_list(const std::string& name) {
  const ColumnIndex index = vertex_column(name);
  if (index) vertex_columns_[*index].is_list = true;
  return index;
}

void EdgeSink::detected(const std::string& what) { add_once(graph_.origin.detected, what); }
void EdgeSink::note(const std::string& what) { add_once(graph_.origin.notes, what); }

void EdgeSink::skip_row(const std::string& where_and_why, std::uint64_t count) {
  if (!in_share_ && ranks().rank != 0) return;
  if (skipped_rows_ == 0) first_skipped_ = where_and_why;
  skipped_rows_ += count;
}

void EdgeSink::resolve(Batch& batch) {
  for (NameColumn* column : {&batch.sources, &batch.targets, &batch.vertices})
    ids_.resolve(*column);
  for (std::size_t i = 0; i < batch.edge_attributes.size(); ++i) {
    edge_columns_[i].pool.resolve(batch.edge_attributes[i]);
  }
  for (std::size_t i = 0; i < batch.vertex_attributes.size(); ++i) {
    vertex_columns_[i].pool.resolve(batch.vertex_attributes[i]);
  }
}

void EdgeSink::pad_weights(std::size_t size) {
  if (!weighs_one_) return weights_.pad(size);
  for (std::size_t i = weights_.size(); i < size; ++i) weights_.push_small(1);
}

void EdgeSink::commit_weights(const Batch& batch, const Input& input) {
  if (batch.weights.size() == 0) return;
  pad_weights(sources_.size());
  weights_.append(batch.weights);
  const auto record = [&](WeightFlaw& first, const Batch::Flaw& flaw, const std::string& problem) {
    if (!first.description.empty()) return;
    first = {sources_.size() + flaw.edge,
             fmt::format("{}:{}: {}", input.name(), flaw.line, problem)};
  };
  if (const auto& flaw = batch.missing_weight) {
    record(graph_.first_missing_weight, *flaw, describe_bad_weight(flaw->text));
  }
  if (const auto& flaw = batch.negative_weight) {
    record(graph_.first_negative_weight, *flaw,
           fmt::format("the weight {} is negative", quote(flaw->text)));
  }
}

void EdgeSink::commit(Batch& batch, const Input& input, std::optional<double> fraction_read) {
  const auto append = [](Columns& columns, std::vector<NameColumn>& more, std::size_t rows_before) {
    for (std::size_t i = 0; i < more.size(); ++i) {
      columns[i].handles.resize(rows_before, absent);
      columns[i].handles.append(more[i].handles());
    }
  };
  commit_weights(batch, input);
  append(edge_columns_, batch.edge_attributes, sources_.size());
  append(vertex_columns_, batch.vertex_attributes, vertices_.size());
  for (const auto edge : batch.two_way)
    two_way_.push_back(static_cast<std::uint32_t>(sources_.size()) + edge);
  sources_.append(batch.sources.handles());
  targets_.append(batch.targets.handles());
  vertices_.append(batch.vertices.handles());
  batch.clear();
  check_room(input, fraction_read);
}

void EdgeSink::flush(Batch& batch, const Input& input, bool last) {
  if (!last && batch.edges() + batch.vertices.size() < 16384) return;
  resolve(batch);
  commit(batch, input, std::nullopt);
}

void EdgeSink::check_room(const Input& input, std::optional<double> fraction_read) const {
  constexpr double bytes_per_text = 72;
  constexpr std::size_t enough_to_project = 1 << 20;
  auto edges = static_cast<double>(sources_.size());
  const std::size_t from_file = sources_.size() - edges_before_file_;
  // Early rows tend to be short, so a projection from them is taken at two thirds.
  const bool projects = fraction_read && *fraction_read < 0.5 && from_file >= enough_to_project;
  if (projects) edges += static_cast<double>(from_file) * (2 / (3 * *fraction_read) - 1);

  const auto texts = [&](const NamePool& pool) {
    return bytes_per_text * static_cast<double>(pool.text_count()) +
           2 * static_cast<double>(pool.text_bytes());
  };
  double extra =
      texts(ids_) +
      4 * edges * static_cast<double>(edge_columns_.size() + (weights_.size() > 0 ? 1 : 0));
  for (const Column& column : edge_columns_) extra += texts(column.pool);
  for (const Column& column : vertex_columns_) extra += texts(column.pool);
  budget_.check({static_cast<double>(vertices_.size()), edges, extra},
                input.name() + (projects ? ", judging by its start, has over" : " has at least"));
}

/// In a graph of both kinds, an undirected edge becomes a directed one each way.
void EdgeSink::settle_direction() {
  const std::uint64_t two_way = ranks().sum(two_way_.size());
  if (two_way == 0 || graph_.direction == Direction::undirected) return;
  const std::size_t listed = graph_.sources.size();
  if (two_way == ranks().sum(listed)) {
    graph_.direction = Direction::undirected;
    return;
  }
  Buffer<std::uint32_t> rows{listed};
  std::iota(rows.begin(), rows.end(), 0);
  for (const auto row : two_way_) {
    if (graph_.sources[row] != graph_.targets[row]) rows.push_back(row);
  }
  budget_.check({0, static_cast<double>(rows.size())}, graph_.origin.name + " has");
  select_edges(graph_, rows);
  const auto turned = [&](const Array<Id>& same, const Array<Id>& other) {
    Buffer<Id> ends;
    ends.append(same.first(listed));
    ends.append(other.subspan(listed));
    return Array<Id>{std::move(ends)};
  };
  std::tie(graph_.sources, graph_.targets) =
      std::pair{turned(graph_.sources, graph_.targets), turned(graph_.targets, graph_.sources)};
  note(fmt::format("{} among the directed ones can be followed both ways",
                   counted(two_way, "undirected edge")));
}

Attribute EdgeSink::listed_by_vertex(Column& column) const {
  const Names items = column.pool.finish({column.handles});
  auto lists = group<std::uint32_t>(graph_.vertex_count(), column.handles.size(),
                                    [&](std::size_t row, auto&& emit) {
                                      if (column.handles[row] != absent)
                                        emit(vertices_[row], column.handles[row]);
                                    });
  NameColumn joined;
  Names::Digits digits;
  std::string lines;
  for (std::size_t v = 0; v < lists.size(); ++v, lines.clear()) {
    const auto list = lists[v];
    std::ranges::sort(list);
    for (const auto item : std::span{list.begin(), std::unique(list.begin(), list.end())})
      lines.append(lines.empty() ? "" : "\n").append(items.view(item, digits));
    list.empty() ? joined.pad(v + 1) : joined.push(lines);
  }
  column.pool.resolve(joined);
  Buffer<std::uint32_t> codes;
  codes.append(joined.handles());
  Names values = column.pool.finish({codes});
  return {column.name, std::move(values), std::move(codes)};
}

Attribute EdgeSink::by_vertex(Column& column) const {
  if (column.is_list) return listed_by_vertex(column);
  Attribute attribute{column.name, column.pool.finish({column.handles})};
  Buffer<std::uint32_t> codes{graph_.vertex_count(), absent};
  for (std::size_t row = 0; row < column.handles.size(); ++row) {
    const std::uint32_t code = column.handles[row];
    std::uint32_t& known = codes[vertices_[row]];
    if (code != absent && known != absent && known != code) {
      throw InputError{fmt::format(
          "{}: vertex {} is listed twice, with {} as {} and as {}. Keep one of the rows.",
          options_.vertices.empty() ? graph_.origin.name : options_.vertices.string(),
          quote(graph_.ids.text(vertices_[row])), quote(column.name),
          quote(attribute.values.text(known)), quote(attribute.values.text(code)))};
    }
    known = std::min(known, code);
  }
  attribute.codes = std::move(codes);
  attribute.decimal_mark = column.decimal_comma ? ',' : '.';
  return attribute;
}

Graph EdgeSink::finish(std::string name) {
  graph_.origin.name = std::move(name);
  const std::uint64_t texts = ranks().sum(ids_.text_count());
  graph_.ids = ids_.finish({sources_, targets_, vertices_});
  if (options_.ranks != nullptr) unite(graph_.ids, {sources_, targets_, vertices_}, ranks());
  if (const auto doubt = doubt_about(graph_.ids, texts)) note(*doubt);
  budget_.check({static_cast<double>(graph_.vertex_count()), static_cast<double>(edges())},
                graph_.origin.name + " has", ranks().size);
  check_vertex_count();
  if (ranks().sum(weights_.size()) == 0) {
    graph_.weight_name.clear();
  } else {
    if (graph_.weight_name.empty()) graph_.weight_name = "weight";
    pad_weights(sources_.size());
    graph_.weights = weights_.finish();
  }
  for (Column& column : edge_columns_) {
    column.handles.resize(sources_.size(), absent);
    Names values = column.pool.finish({column.handles});
    if (options_.ranks != nullptr) unite(values, {column.handles}, ranks());
    graph_.edge_attributes.push_back({column.name, std::move(values), std::move(column.handles),
                                      column.decimal_comma ? ',' : '.'});
  }
  for (Column& column : vertex_columns_) graph_.vertex_attributes.push_back(by_vertex(column));
  graph_.sources = as_ids(std::move(sources_));
  graph_.targets = as_ids(std::move(targets_));
  settle_direction();
  if (const std::uint64_t skipped = skipped_rows(); skipped > 0) {
    auto firsts = ranks().gather(first_skipped_);
    std::erase(firsts, "");
    note(fmt::format("skipped {}. The first: {}", counted(skipped, "bad row"), firsts.at(0)));
  }
  return std::move(graph_);
}

}  // namespace blockgraph

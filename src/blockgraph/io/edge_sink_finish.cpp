// Makes a graph of what a sink has gathered, once the last file is read.
#include <numeric>

#include <fmt/core.h>

#include "blockgraph/graph/as_ids.hpp"
#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/unite.hpp"
#include "blockgraph/io/edge_sink.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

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

}  // namespace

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
  std::ranges::iota(rows, 0);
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
  for (const std::string& own : {row_notes_.padded_id, row_notes_.marked_row}) {
    auto firsts = ranks().gather(own);
    std::erase(firsts, "");
    if (!firsts.empty()) note(firsts[0]);
  }
  return std::move(graph_);
}

}  // namespace blockgraph

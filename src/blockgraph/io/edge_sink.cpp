#include "blockgraph/io/edge_sink.hpp"

#include <fmt/core.h>

#include "blockgraph/io/companions.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t most_columns = 4096;

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (!std::ranges::contains(list, text)) list.push_back(text);
}

/// The mark between the groups of digits in a number such as `1,200.25` or `1 200`.
std::optional<std::string> thousands_separator(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t start = text.find_first_not_of(digits);
  if (start == 0 || start > 3) return std::nullopt;
  for (const std::string_view mark : {",", ".", "'", " ", "_", "\u00a0", "\u202f", "\u2019"}) {
    std::string_view rest = text.substr(start);
    if (!rest.starts_with(mark)) continue;
    while (rest.starts_with(mark) &&
           std::min(rest.find_first_not_of(digits, mark.size()), rest.size()) == mark.size() + 3) {
      rest.remove_prefix(mark.size() + 3);
    }
    const bool is_fraction = !rest.starts_with(mark) && rest.find_first_of(".,") == 0 &&
                             rest.find_first_not_of(digits, 1) == std::string_view::npos;
    if (rest.empty() || is_fraction) return std::string{mark};
  }
  return std::nullopt;
}

std::string describe_bad_weight(std::string_view text) {
  if (text.empty()) return "the weight is missing";
  if (parse_real(with_decimal_point(text)) || parse_real(text)) {
    return fmt::format(
        "the weight {} could have a decimal mark or a thousands mark (say which with "
        "--decimal-comma or --decimal-point, and remove thousands marks)",
        quote(text));
  }
  if (const auto mark = thousands_separator(text)) {
    return fmt::format("the weight {} has the thousands separator {} (save the numbers without it)",
                       quote(text), quote(*mark));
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

void EdgeSink::end_file(const Input& input) {
  for (const std::string& member : input.passed_over())
    note(passed_over_note(member, input.name()));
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

void EdgeSink::note_rows(RowNotes notes) {
  if (row_notes_.padded_id.empty()) row_notes_.padded_id = std::move(notes.padded_id);
  if (row_notes_.marked_row.empty()) row_notes_.marked_row = std::move(notes.marked_row);
}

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

}  // namespace blockgraph

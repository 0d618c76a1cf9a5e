// Where every reader puts what it finds. The sink makes one graph of any number of files.
#pragma once

#include <deque>

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/io/batch.hpp"
#include "blockgraph/io/budget.hpp"
#include "blockgraph/io/input_share.hpp"
#include "blockgraph/io/read_options.hpp"

namespace blockgraph {

/// Notes on the first row of each kind whose reading may surprise. Empty while there is none.
struct RowNotes {
  std::string padded_id;
  std::string marked_row;
};

class EdgeSink {
 public:
  explicit EdgeSink(ReadOptions options);

  const ReadOptions& options() const { return options_; }

  /// `reason` completes "directed, because ...". The first declaration of a file stands.
  void declare_direction(const Input& input, Direction direction, const std::string& reason);
  /// Checks a file's own statement of its size against the limits, before anything is allocated.
  void declare_size(const Input& input, double vertices, double edges) const;
  /// A comment's count of vertices, which the edges must not exceed. Zero says nothing.
  void declare_vertex_count(const Input& input, std::uint64_t line, double count);
  /// Adds the vertices `prefix`1 to `prefix``count`, which edges need not mention.
  void add_numbered_vertices(const Input& input, std::uint32_t count, std::string_view prefix = {});

  void name_weight(const std::string& name) { graph_.weight_name = name; }
  /// Makes every weight that a reader leaves out one, instead of missing.
  void weigh_one_by_default() { weighs_one_ = true; }
  ColumnIndex edge_column(const std::string& name, bool decimal_comma = false);
  ColumnIndex vertex_column(const std::string& name, bool decimal_comma = false);
  /// A column that a vertex may be given many times. Its value is the distinct ones, a line each.
  ColumnIndex vertex_list(const std::string& name);

  /// What `info` shows, and what every summary shows. Repeats are dropped.
  void detected(const std::string& what);
  void note(const std::string& what);
  void note_rows(RowNotes notes);
  void skip_row(const std::string& where_and_why, std::uint64_t count = 1);

  /// Looks up the batch's texts. Threads may call this at once.
  void resolve(Batch& batch);
  /// Takes a resolved batch, in the file's order, and clears it.
  void commit(Batch& batch, const Input& input, std::optional<double> fraction_read);
  /// Both at once, for a reader with one thread. It waits for a large batch unless `last`.
  void flush(Batch& batch, const Input& input, bool last = true);

  /// The number of the file that is being read, from 1.
  std::size_t file_number() const { return files_; }
  /// Called before each file. Unless the rank has a `share` of it, every rank reads all of it.
  void begin_file(std::optional<FileShare> share = {});
  /// Called when only rows are left in the file.
  void begin_rows(Input& input, const Dialect& dialect);
  /// Called after each file.
  void end_file(const Input& input);
  /// The ends of the edges that the file has given so far, for a reader that must renumber them.
  std::array<std::span<std::uint32_t>, 2> ends_in_file();

  /// Of all ranks, which must make these calls together.
  std::uint64_t edges() const { return ranks().sum(sources_.size()); }
  std::uint64_t skipped_rows() const { return ranks().sum(skipped_rows_); }
  Ranks& ranks() const { return options_.ranks != nullptr ? *options_.ranks : alone_; }

  Graph finish(std::string name);

  /// Whether ids carry the name of their Neo4j id space.
  bool ids_have_spaces = false;

 private:
  struct Column {
    std::string name;
    bool decimal_comma = false;
    bool is_list = false;
    NamePool pool;
    Buffer<std::uint32_t> handles;
  };
  using Columns = std::deque<Column>;

  ColumnIndex column(Columns& columns, std::vector<std::string>& offered, const std::string& name,
                     bool decimal_comma);
  void commit_weights(const Batch& batch, const Input& input);
  void pad_weights(std::size_t size);
  void check_room(const Input& input, std::optional<double> fraction_read) const;
  void check_vertex_count();
  void settle_direction();
  Attribute by_vertex(Column& column) const;
  Attribute listed_by_vertex(Column& column) const;

  ReadOptions options_;
  mutable Ranks alone_;
  std::optional<FileShare> share_;
  bool in_share_ = false;  ///< Whether no other rank reads the rows that come now.
  Budget budget_;
  Graph graph_;

  NamePool ids_;
  Buffer<std::uint32_t> sources_;
  Buffer<std::uint32_t> targets_;
  Buffer<std::uint32_t> vertices_;
  Buffer<std::uint32_t> two_way_;
  WeightColumn weights_;
  Columns edge_columns_;
  Columns vertex_columns_;

  bool weighs_one_ = false;
  bool file_has_direction_ = false;
  std::string declaring_file_;
  std::size_t files_ = 0;
  double declared_vertices_ = 0;
  std::string vertex_declaration_;
  std::size_t edges_before_file_ = 0;
  std::uint64_t skipped_rows_ = 0;
  std::string first_skipped_;
  RowNotes row_notes_;
};

}  // namespace blockgraph

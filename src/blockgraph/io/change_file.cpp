#include "blockgraph/io/change_file.hpp"

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/table_shape.hpp"

namespace blockgraph {
namespace {

bool has_one_column(Input& input, const ReadOptions& options) try {
  const std::string sample = input.sample();
  Rows rows{sample, {options.separator.value_or(detect_separator(sample)), table_comment_marks}};
  while (rows.next()) {
    if (rows.size() > 1) return false;
  }
  return true;
} catch (const BadRow&) {
  return false;  // The reader of edges says where.
}

}  // namespace

ChangeFile read_change_file(const std::filesystem::path& path, const ReadOptions& options,
                            bool lists_vertices) {
  EdgeSink sink{options};
  Input input{path};
  sink.begin_file();
  lists_vertices |= options.format.empty() && has_one_column(input, options);
  (lists_vertices ? read_vertex_table : choose_format(input, options.format).read)(input, sink);
  return {sink.finish(input.name()), lists_vertices};
}

}  // namespace blockgraph

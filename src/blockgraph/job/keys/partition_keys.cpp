#include <boost/algorithm/string/split.hpp>

#include "blockgraph/job/keys/keys.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

using enum Key::Kind;

namespace {

/// A plugin is loaded only later, and a store may have been made with one.
void set_method(Job& job, const Key::Value& value) {
  job.partition.method = value.text;
  const bool has_plugin =
      job.settings.contains("program.plugin") || job.settings.contains("query.plugin");
  if (!has_plugin && !is_store(job.graph))
    find_partitioner(value.text, job.settings.at("partition.method").place);
}

void set_axes(Job& job, const Key::Value& value) {
  auto& axes = job.partition.inputs.axes = value.texts;
  if (axes.size() == 1) boost::split(axes, value.text, [](char c) { return c == ','; });
  for (std::string& axis : axes) axis = std::string{trimmed(axis)};
  if (axes.size() != 2) {
    throw UsageError{located(job.settings.at("partition.axes").place,
                             "name two attributes as the axes, such as lon,lat.")};
  }
}

}  // namespace

std::vector<Key> partition_keys() {
  return {
      {"partition.method", "partitioner", text,
       std::string{"how to cut the graph into blocks ("} + default_partitioner +
           "): " + alternatives(partitioner_names()),
       set_method},
      {"partition.blocks",
       "blocks",
       integer,
       "how many blocks; by default, chosen from the graph",
       [](Job& j, const Key::Value& v) { j.partition.blocks = static_cast<BlockIndex>(v.integer); },
       {},
       {1, most_blocks}},
      {"partition.seed",
       "seed",
       integer,
       "the same seed gives the same partition",
       [](Job& j, const Key::Value& v) {
         j.partition.seed = static_cast<std::uint64_t>(v.integer);
       },
       {},
       {0}},
      {"partition.file", "partition-file", path,
       "for `file`: blocks from gpmetis, KaHIP or --assignment",
       [](Job& j, const Key::Value& v) { j.partition.inputs.file = v.text; }},
      {"partition.coordinates", "coordinates", path,
       "for `2d`: a DIMACS .co file; by default, the one beside the graph",
       [](Job& j, const Key::Value& v) { j.partition.inputs.coordinates = v.text; }},
      {"partition.axes", "axes", texts, "for `2d`: two vertex attributes, such as lon,lat",
       set_axes},
      {"partition.buckets",
       "buckets",
       text,
       "for `bhp` and `ecbhp`: how ids fall into buckets",
       [](Job& j, const Key::Value& v) { j.partition.inputs.range_buckets = v.text == "range"; },
       {"hash", "range"}},
      {"partition.assignment", "assignment", path, "also write each vertex's block to this file",
       [](Job& j, const Key::Value& v) { j.assignment = v.text; }},
  };
}

}  // namespace blockgraph

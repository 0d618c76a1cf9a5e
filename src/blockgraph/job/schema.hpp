// The one schema of a job. Job files and flags both become `Settings`, and settings become a `Job`.
#pragma once

#include <map>

#include "blockgraph/engine/checkpoints.hpp"
#include "blockgraph/engine/engine.hpp"
#include "blockgraph/job/prepare.hpp"
#include "blockgraph/program/registry.hpp"
#include "blockgraph/transport/cluster.hpp"

namespace blockgraph {

/// By dotted key, such as `partition.method`. Paths are as the process should open them.
using Settings = std::map<std::string, Argument>;

/// For `blockgraph query` and `blockgraph serve`. Sizes that are unset follow the free memory.
struct QueryOptions {
  std::string kind;
  Arguments arguments;  ///< The kind's parameters, and the fields of a single query.
  std::filesystem::path file;
  std::optional<double> memory;
  std::optional<double> index_memory;
  std::map<std::string, std::filesystem::path> drawings;  ///< By key: geojson or picture.
};

struct ServeOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 8080;
  std::filesystem::path token_file;
  std::size_t queue = 16384;
  std::size_t connections = 256;
};

struct Job {
  GraphSource graph;
  PartitionOptions partition;
  std::filesystem::path assignment;

  std::string program;
  std::optional<Mode> mode;
  std::filesystem::path plugin;
  Arguments arguments;
  RunOptions run;
  QueryOptions query;
  ServeOptions serve;
  ClusterOptions cluster;
  CheckpointOptions checkpoint;

  std::filesystem::path output;
  std::string output_format;
  std::filesystem::path report;
  bool verify = false;

  Settings settings;
  std::filesystem::path file;  ///< The job file, if there was one.
};

struct Key {
  enum class Kind { text, texts, path, paths, integer, boolean, size, character };

  /// A setting that has passed its key's checks.
  struct Value {
    const std::vector<std::string>& texts;
    const std::string& text;
    std::int64_t integer = 0;
    double size = 0;
    bool boolean = false;
  };

  std::string name;
  std::string flag;  ///< Empty if there is none. A boolean may have a second flag, for false.
  Kind kind;
  std::string help;
  void (*apply)(Job&, const Value&);
  std::vector<std::string> choices;
  Bounds<std::int64_t> bounds;
  std::string negative_flag;
};

const std::vector<Key>& job_keys();

/// Null for a program's parameter, or an unknown key.
const Key* find_key(const std::string& name);

/// Whether the key takes a path or several. False for null.
bool names_files(const Key* key);

/// The keys under this prefix that are not in the schema are the program's own parameters.
inline constexpr std::string_view program_prefix = "program.";
/// The same for a kind of query.
inline constexpr std::string_view query_prefix = "query.";

/// The keys under this prefix are a recipe for a generated graph.
inline constexpr std::string_view recipe_prefix = "graph.generate.";

bool has_recipe(const Settings& settings);
void drop_recipe(Settings& settings);

/// Checks every setting. The program's parameters are checked when it is bound.
Job make_job(const Settings& settings);

}  // namespace blockgraph

// A command: its flags, and what it does once they have become settings.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/program/registry.hpp"

namespace blockgraph::cli {

struct Invocation {
  std::vector<std::string> operands;
  Settings settings;                           ///< From the job file, if any, and then the flags.
  std::map<std::string, std::string> options;  ///< The flags that are the command's own.
  std::map<std::string, std::vector<std::string>> repeated;  ///< Every value of each of those.
  std::filesystem::path job_file;
};

struct Command {
  int place;  ///< In the overview.
  const char* name;
  void (*action)(const Invocation&);
  const char* summary;
  const char* operands;
  const char* example;
  std::vector<std::string> keys;  ///< The schema's keys that it takes, by prefix.
  /// Its own flags, with their help. One that is written with a final `!` takes no value.
  std::vector<std::pair<const char*, const char*>> options;
  bool takes_parameters = false;  ///< Whether a job file or a program comes first.
  bool asks_queries = false;      ///< Whether that program is a kind of query.
};

/// Call it from a constant at namespace scope, beside the command's action.
Registration add_command(Command command);

/// The invocation's job, with these operands, if there are any, as its graph.
Job job_of(const Invocation& invocation, std::span<const std::string> graph);

/// Answers a job's queries, and prints the summary.
void answer(const Job& job);

}  // namespace blockgraph::cli

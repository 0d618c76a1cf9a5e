// What each command does once its flags have become settings.
#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph::cli {

struct Invocation {
  std::vector<std::string> operands;
  Settings settings;                           ///< From the job file, if any, and then the flags.
  std::map<std::string, std::string> options;  ///< The flags that are the command's own.
  std::filesystem::path job_file;
};

void run(const Invocation& invocation);
void partition(const Invocation& invocation);
void info(const Invocation& invocation);
void generate(const Invocation& invocation);
void list(const Invocation& invocation);
void describe(const Invocation& invocation);
void check(const Invocation& invocation);
void create_project(const Invocation& invocation);

/// The invocation's job, with these operands, if there are any, as its graph.
Job job_of(const Invocation& invocation, std::span<const std::string> graph);

}  // namespace blockgraph::cli

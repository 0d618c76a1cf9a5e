// The lines that commands show people.
#pragma once

#include "blockgraph/job/run_job.hpp"

namespace blockgraph::cli {

std::string duration(double seconds);

/// A label, and text in a column beside it.
std::string line(std::string_view label, const std::string& text);

/// The graph's size, its direction and the reason for it, then any notes.
std::string graph_lines(const Graph& graph);
std::string partition_line(const BlockGraph& graph);

std::string summary(const Job& job, const Outcome& outcome);

}  // namespace blockgraph::cli

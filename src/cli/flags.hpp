#pragma once

#include <optional>

#include "cli/commands.hpp"

namespace blockgraph::cli {

struct Request {
  void (*command)(const Invocation&);
  Invocation invocation;
};

/// Without its dashes in front: the parameter `max_hops` has the flag `--max-hops`.
std::string flag_of(const Parameter& parameter);

/// None if the arguments only asked for help or the version, which has then been printed.
std::optional<Request> parse_arguments(const std::vector<std::string>& arguments);

}  // namespace blockgraph::cli

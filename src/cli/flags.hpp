#pragma once

#include <optional>

#include "cli/commands.hpp"

namespace blockgraph::cli {

struct Request {
  void (*command)(const Invocation&);
  Invocation invocation;
};

/// None if the arguments only asked for help or the version, which has then been printed.
std::optional<Request> parse_arguments(const std::vector<std::string>& arguments);

}  // namespace blockgraph::cli

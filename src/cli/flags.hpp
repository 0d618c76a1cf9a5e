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

struct Flag {
  std::string name;    ///< Without its dashes.
  std::string letter;  ///< Of its short form, if it has one.
  std::string value;   ///< What stands for its value. Empty for a switch.
  std::string help;
};

/// In the order of the overview.
const std::vector<Command>& commands();

/// With the parameters of any program that `words`, the arguments after the command, name.
std::vector<Flag> flags_of(const Command& command, const std::vector<std::string>& words = {});

/// None if the arguments only asked for help or the version, which has then been printed.
std::optional<Request> parse_arguments(const std::vector<std::string>& arguments);

}  // namespace blockgraph::cli

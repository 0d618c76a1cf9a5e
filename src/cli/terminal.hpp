// Standard error, and the signals that come from the terminal.
#pragma once

#include <exception>
#include <string_view>

namespace blockgraph::cli {

/// Starts the thread that draws progress on a terminal and that, on Ctrl-C or SIGTERM, removes what
/// the job has started and exits. It must be called before any other thread starts.
void watch_terminal();

/// Writes to standard error, clearing any progress bar first.
void say(std::string_view text);

/// Prints the error, removes what the job has started, and exits with the error's code.
[[noreturn]] void exit_with(const std::exception_ptr& error);

}  // namespace blockgraph::cli

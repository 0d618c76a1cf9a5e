// Standard error, and the signals that come from the terminal.
#pragma once

#include <exception>
#include <functional>
#include <string_view>

namespace blockgraph::cli {

/// Starts the thread that draws progress on a terminal and that, on Ctrl-C or SIGTERM, removes what
/// the job has started and exits. It must be called before any other thread starts.
void watch_terminal();

/// From now on the first such signal only calls `finish`. The next one ends the process as usual,
/// and so does the passing of `patience` seconds.
void on_stop_request(std::function<void()> finish, double patience);

/// Writes to standard error, clearing any progress bar first.
void say(std::string_view text);

/// Prints the error, removes what the job has started, and exits with the error's code.
[[noreturn]] void exit_with(const std::exception_ptr& error);

}  // namespace blockgraph::cli

#include "cli/flags.hpp"
#include "cli/terminal.hpp"

int main(int argc, char** argv) try {
  using namespace blockgraph::cli;
  watch_terminal();
  if (const auto request = parse_arguments({argv + 1, argv + argc}))
    request->command(request->invocation);
} catch (...) {
  blockgraph::cli::exit_with(std::current_exception());
}

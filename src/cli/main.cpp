#include <fmt/core.h>

#include "cli/flags.hpp"
#include "cli/terminal.hpp"

namespace {

enum ExitCode { done = 0, verification_failed = 1, bad_usage = 2, bad_input = 3, failure = 4 };

int fail(ExitCode code, const char* message) {
  blockgraph::cli::say(fmt::format("blockgraph: {}\n", message));
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace blockgraph;
  try {
    cli::watch_terminal();
    if (const auto request = cli::parse_arguments({argv + 1, argv + argc}))
      request->command(request->invocation);
    return done;
  } catch (const VerificationError& error) {
    return fail(verification_failed, error.what());
  } catch (const UsageError& error) {
    return fail(bad_usage, error.what());
  } catch (const InputError& error) {
    return fail(bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failure,
                "out of memory. Use a larger machine, or prepare the graph on one with `blockgraph "
                "partition`.");
  } catch (const std::exception& error) {
    return fail(failure, error.what());
  }
}

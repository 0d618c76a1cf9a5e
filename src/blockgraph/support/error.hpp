// Every error says where it arose, what was found and what to do. Its type picks the exit code.
#pragma once

#include <stdexcept>
#include <string>

namespace blockgraph {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An answer differs from its independent check.
struct VerificationError : Error {
  using Error::Error;
};

/// A flag, a job file or a parameter is wrong.
struct UsageError : Error {
  using Error::Error;
};

/// The graph's data is wrong.
struct InputError : Error {
  using Error::Error;
};

/// A program, a worker or the system failed.
struct RunError : Error {
  using Error::Error;
};

/// The system's words for the current `errno`.
std::string system_message();

}  // namespace blockgraph

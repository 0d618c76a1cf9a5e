#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

enum class Status : std::uint8_t {
  ok,
  unreachable,
  unknown_vertex,
  malformed,
  timed_out,
  overloaded,
  failed
};

inline constexpr std::array status_names{"ok",        "unreachable", "unknown_vertex", "malformed",
                                         "timed_out", "overloaded",  "failed"};

inline const char* name_of(Status status) { return status_names.at(std::to_underlying(status)); }

/// What became of one query: its answer, or the reason why it has none.
struct Verdict {
  Status status = Status::ok;
  std::string problem;
  Answer answer;

  bool is_answered() const { return status == Status::ok || status == Status::unreachable; }
};

inline Verdict verdict_on(const BadQuery& bad) {
  return {bad.fault == BadQuery::Fault::unknown ? Status::unknown_vertex : Status::malformed,
          bad.what()};
}

}  // namespace blockgraph

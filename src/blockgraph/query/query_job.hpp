// A whole job of queries: load, index, answer, verify, write.
#pragma once

#include <numeric>

#include "blockgraph/query/oracle.hpp"

namespace blockgraph {

struct QueryTally {
  std::array<std::uint64_t, status_names.size()> by_status{};
  std::uint64_t without_rows = 0;     ///< Of those that were answered.
  std::vector<std::string> problems;  ///< Of the first few that were not, with file and line.
  std::vector<std::string> notes;

  std::uint64_t count(Status status) const { return by_status.at(std::to_underlying(status)); }
  std::uint64_t answered() const { return count(Status::ok) + count(Status::unreachable); }
  std::uint64_t total() const {
    return std::accumulate(by_status.begin(), by_status.end(), std::uint64_t{0});
  }
};

struct AnsweredJob {
  std::unique_ptr<Oracle> oracle;
  QueryTally tally;
};

/// Answers go to standard output unless the job names a file. In a file of queries, one that has no
/// answer is tallied and the others go on; a single query throws. With tcp, every rank calls this
/// and loads the whole graph, and only the first reads queries and writes answers.
AnsweredJob answer_job(Job job);

/// The job's JSON report, with what queries add to it.
std::string report_text(const AnsweredJob& done);

}  // namespace blockgraph

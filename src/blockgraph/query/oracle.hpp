// A graph made ready for one kind of query. Files of queries and the service both ask it.
#pragma once

#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/query/setup.hpp"
#include "blockgraph/query/verdict.hpp"

namespace blockgraph {

/// Loads the job's plugin, and finds its kind of query.
QueryKind kind_of(const Job& job);

/// The fields of a single query, and then the kind's parameters.
std::vector<Parameter> parameters_of(const QueryKind& kind);

/// The words of a query, from a value for each field. Throws a `BadQuery`.
std::vector<std::string> words_of(const Syntax& syntax, std::vector<std::string> fields);

class Oracle {
 public:
  /// Checks the job, then loads and partitions its graph.
  explicit Oracle(const Job& job);
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;

  /// Chooses the method that suits so many queries, and builds or opens its index.
  void prepare(std::uint64_t queries);

  /// Appends what the engine needs to run a query, or says why it cannot. Any thread may call it.
  std::optional<Verdict> pose(std::span<const std::string_view> words, Bytes& request) const;
  /// Makes sense of the engine's reply to a request. Any thread may call it.
  Verdict settle(std::span<const char> request, const Reply& reply) const;

  /// Runs the workers until the feed is closed, and adds their measurements to the outcome.
  void answer(Feed& feed, const Listener& listener);

  /// With the kind's defaults, and with the kind as its program.
  const Job& job() const { return job_; }
  const QueryKind& kind() const { return kind_; }
  const BlockGraph& graph() const { return outcome.graph; }
  const std::vector<std::string>& columns() const { return program_->columns; }

  Outcome outcome;
  std::string method;
  std::vector<Parameter> parameters;  ///< With the method that was chosen.
  std::vector<std::string> notes;
  std::map<std::string, QuerySetup::Drawing> drawings;
  std::uint64_t index_bytes = 0;

 private:
  void cut_finer();
  void check_ranks_agree() const;

  QueryKind kind_;
  Job job_;
  Arguments arguments_;
  bool has_local_index_ = false;
  std::shared_ptr<BlockGraph> stand_in_;
  std::shared_ptr<const AnyQuery> program_;
};

}  // namespace blockgraph

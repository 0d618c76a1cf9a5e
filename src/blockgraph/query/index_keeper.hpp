#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/program/query/setup.hpp"

namespace blockgraph {

/// Builds a query program's indexes on the job's workers, and keeps them in its store.
class IndexKeeper final : public QuerySetup::Host {
 public:
  IndexKeeper(const Job& job, BlockGraph& graph) : job_{job}, graph_{graph} {}

  std::optional<Index> stored(const IndexKey& key) override;
  Index index(const IndexKey& key, const std::function<Index()>& build) override;
  Table run(std::unique_ptr<AnyProgram> program) override;

  /// Of all the indexes that were asked for.
  std::uint64_t bytes() const { return bytes_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// Ties a key to this very graph and partition.
  IndexKey bound(IndexKey key) const;
  /// Gives a note on how that went. An index that cannot be kept is still good for this job.
  std::string keep(const IndexKey& key, const Index& index) const;

  const Job& job_;
  BlockGraph& graph_;
  std::uint64_t bytes_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace blockgraph

#include "blockgraph/query/index_keeper.hpp"

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/query/ranks_of.hpp"

namespace blockgraph {

namespace {

std::string section_of(const IndexKey& key) { return "index " + key.name; }

}  // namespace

IndexKey IndexKeeper::bound(IndexKey key) const {
  key.settings += " for " + std::to_string(fingerprint(graph_));
  return key;
}

std::optional<Index> IndexKeeper::stored(const IndexKey& key) {
  const auto bytes = graph_.extra(section_of(key));
  auto index = bytes ? Index::unpack(bound(key), *bytes) : std::nullopt;
  // Ranks may have stores of their own, and they build together or not at all.
  Ranks& ranks = ranks_of(job_);
  return ranks.sum(index ? 1 : 0) == ranks.size ? index : std::nullopt;
}

std::string IndexKeeper::keep(const IndexKey& key, const Index& index) const try {
  const std::filesystem::path& store = job_.graph.paths.front();
  if (fingerprint(open_store(store)) != fingerprint(graph_)) {
    return "the index is not kept, since the job's graph or blocks differ from the store's";
  }
  Bytes bytes;
  index.pack(bound(key), bytes);
  add_extra(store, fingerprint(graph_), section_of(key), std::move(bytes));
  return "the store now keeps the index";
} catch (const Error& error) {
  return std::string{"the index is not kept: "} + error.what();
}

Index IndexKeeper::index(const IndexKey& key, const std::function<Index()>& build) {
  std::optional<Index> index = stored(key);
  if (index) {
    notes_.emplace_back("the index came from the store");
  } else {
    index = build();
    if (is_store(job_.graph) && ranks_of(job_).rank == 0) notes_.push_back(keep(key, *index));
  }
  bytes_ += index->bytes();
  return *index;
}

Table IndexKeeper::run(std::unique_ptr<AnyProgram> program) {
  if (program->name.empty()) program->name = "the index of " + job_.program;
  provide(graph_, program->needs);
  RunOptions options = job_.run;
  options.timeout = infinity;
  options.max_rounds = 0;
  return std::move(run_programs(graph_, {std::move(program)}, options).front());
}

}  // namespace blockgraph

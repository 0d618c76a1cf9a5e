#include "blockgraph/query/index_keeper.hpp"

namespace blockgraph {

std::optional<Index> IndexKeeper::stored(const IndexKey& /*key*/) { return std::nullopt; }

Index IndexKeeper::index(const IndexKey& /*key*/, const std::function<Index()>& build) {
  Index index = build();
  bytes_ += index.bytes();
  return index;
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

#include "blockgraph/program/query/setup.hpp"

#include "blockgraph/program/mail_run.hpp"

namespace blockgraph {
namespace {

const IndexKey in_transit{"", 0, ""};

struct Silent {
  using Message = std::uint8_t;
  using Total = Nothing;
};

/// A run of one round, in which each block does the task. Its result stands in for its values.
class TaskRun final : public MailRun<Silent> {
 public:
  TaskRun(const QuerySetup::BlockTask& task, const BlockGraph& graph, Scratch& scratch)
      : MailRun{graph, scratch}, task_{task}, results_(graph.blocks.size()) {}

  bool start(Turn& /*turn*/) override { return false; }
  void compute(Turn& turn) override {
    Buffer<Vertex> kept;
    BlockStep step{graph_, turn, scratch_, {}, kept};
    results_[turn.block->index] = task_(step);
  }
  void pack_values(BlockIndex block, Bytes& out) override {
    encode(out, block);
    const std::size_t start = out.size();
    out.extend(sizeof(std::uint64_t));
    std::exchange(results_[block], {}).pack(in_transit, out);
    const std::uint64_t length = out.size() - start - sizeof length;
    std::memcpy(out.data() + start, &length, sizeof length);
  }

 private:
  Letters<std::uint8_t>& inbox_of(BlockIndex /*block*/) override { return inbox_; }

  const QuerySetup::BlockTask& task_;
  std::vector<Index> results_;
  Letters<std::uint8_t> inbox_;
};

class TaskCollector final : public Collector {
 public:
  explicit TaskCollector(std::size_t blocks) : results_(blocks) {}

  void add(std::span<const Id> /*ids*/, Decoder& values) override {
    Index& result = results_.at(values.read<BlockIndex>());
    Bytes copy;
    copy.append(values.take(values.read<std::uint64_t>()));
    result = Index::unpack(in_transit, std::move(copy)).value();
  }
  Table table() override {
    Index all;
    for (const Index& result : results_) all.append(result);
    return {.typed_values = all};
  }

 private:
  std::vector<Index> results_;
};

struct TaskProgram final : AnyProgram {
  QuerySetup::BlockTask task;

  std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const override {
    return std::make_unique<TaskRun>(task, graph, scratch);
  }
  std::unique_ptr<Collector> collector(const BlockGraph& graph, Ranks* /*sharers*/) const override {
    return std::make_unique<TaskCollector>(graph.blocks.size());
  }
};

}  // namespace

Index QuerySetup::on_each_block(const Needs& needs, BlockTask task) {
  auto program = std::make_unique<TaskProgram>();
  program->task = std::move(task);
  program->needs = needs;
  if (needs.weights) program->key_step = graph()->weight_summary.typical;
  return std::any_cast<Index>(run(std::move(program)).typed_values);
}

std::string QuerySetup::choose_method(const std::vector<std::string>& methods,
                                      const std::function<std::string()>& choose) {
  std::vector<std::string> choices{"auto"};
  choices.append_range(methods);
  method = choice("method", "how to search", choices);
  if (graph() == nullptr) return methods.front();
  if (method == "auto") method = choose();
  return method;
}

}  // namespace blockgraph

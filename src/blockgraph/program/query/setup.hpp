// What a query program's constructor is given: its parameters, and the means to build indexes.
// Like any constructor it also runs without a graph, only to be listened to; `graph()` is then
// null.
#pragma once

#include "blockgraph/program/params.hpp"
#include "blockgraph/program/query/index.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

class QuerySetup : public Params {
 public:
  using BlockTask = std::function<Index(BlockStep&)>;
  using Preparation = std::function<void(BlockStep&)>;
  /// Makes a file's content from the answers' sketches, which come in the order of the queries.
  using Drawing = std::function<std::string(std::span<const std::any>)>;

  /// What the command does for a program.
  class Host {
   public:
    virtual ~Host() = default;
    virtual std::optional<Index> stored(const IndexKey& key) = 0;
    virtual Index index(const IndexKey& key, const std::function<Index()>& build) = 0;
    virtual Table run(std::unique_ptr<AnyProgram> program) = 0;
  };

  explicit QuerySetup(Arguments arguments = {}, const BlockGraph* graph = nullptr,
                      Host* host = nullptr)
      : Params{std::move(arguments), graph}, host_{host} {}

  /// The index that the store keeps under this key; or else what `build` gives, which the store
  /// then keeps. Without a graph it is empty, and nothing is built.
  Index index(const IndexKey& key, const std::function<Index()>& build) {
    return host_ != nullptr ? host_->index(key, build) : Index{};
  }
  bool has_index(const IndexKey& key) { return host_ != nullptr && host_->stored(key); }

  /// For building an index: runs a block program on the job's workers.
  Table run(std::unique_ptr<AnyProgram> program) { return host_->run(std::move(program)); }
  /// The same, for a task that sends nothing. Gives the parts of every block's result, in order.
  Index on_each_block(const Needs& needs, BlockTask task);

  /// Gives the parameter `method`, and keeps it for the summary. `choose` picks one for `auto`.
  std::string choose_method(const std::vector<std::string>& methods,
                            const std::function<std::string()>& choose);

  /// Offers to make the file that `geojson` or `picture` names. False if the job asks for none.
  bool draw(const std::string& key, Drawing drawing) {
    const auto wanted = drawings.find(key);
    if (wanted != drawings.end()) wanted->second = std::move(drawing);
    return wanted != drawings.end();
  }

  std::map<std::string, Drawing> drawings;  ///< Those that the job asks for.
  std::uint64_t queries = 1;                ///< How many will be asked: `UINT64_MAX` in a service.
  double index_memory = infinity;           ///< The bytes that an index may take.

  // A program may set these.
  bool reads_all_attributes = false;
  std::string method;
  std::vector<std::string> notes;         ///< For the summary.
  std::shared_ptr<BlockGraph> stand_in;   ///< A graph for queries to run on, in place of the job's.
  std::vector<Preparation> preparations;  ///< Each block's worker calls them, before any query.

 private:
  Host* host_;
};

/// A `T` for each block, which its worker builds at load and every query can read. It may be of any
/// type, since it is neither sent nor stored.
template <class T>
class LocalIndex {
 public:
  LocalIndex(QuerySetup& setup, std::function<T(BlockStep&)> build)
      : by_block_{std::make_shared<std::vector<std::optional<T>>>(
            setup.graph() != nullptr ? setup.graph()->blocks.size() : 0)} {
    setup.preparations.push_back([all = by_block_, build = std::move(build)](BlockStep& step) {
      all->at(step.block().index).emplace(build(step));
    });
  }

  const T& operator[](const BlockStep& step) const { return *(*by_block_)[step.block().index]; }

 private:
  std::shared_ptr<std::vector<std::optional<T>>> by_block_;
};

}  // namespace blockgraph

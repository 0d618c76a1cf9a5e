// A result's values, of which each rank of a cluster may hold only a run.
#pragma once

#include "blockgraph/graph/names.hpp"
#include "blockgraph/program/mail.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// The ranks of the ids whose values this process holds: all, if there are no `sharers`.
std::pair<std::size_t, std::size_t> run_of_values(const Names& ids, const Ranks* sharers);

[[noreturn]] void refuse_row_of_another_rank();

template <class Value>
struct HeldValues {
  Array<Value> run;
  std::size_t first = 0;
  Ranks* sharers = nullptr;  ///< Null once the run is the whole.

  const Value& operator[](Id id) const {
    if (rank(id) - first >= run.size()) refuse_row_of_another_rank();
    return run[rank(id) - first];
  }

  /// Every rank must call it.
  void gather(std::size_t count) {
    if (sharers == nullptr) return;
    const auto all = std::make_shared<List<Value>>();
    all->resize(count);
    sharers->share(
        run.size(),
        [&](std::size_t i, Bytes& out) {
          encode(out, static_cast<std::uint32_t>(first + i));
          encode(out, run[i]);
        },
        [&](Decoder& in) {
          const std::size_t place = in.read<std::uint32_t>();
          if (place >= count) refuse_row_of_another_rank();
          in.read((*all)[place]);
        });
    *this = {{*all, all}};
  }
};

/// Counts the members of groups that ids name. Each rank counts for some of the groups.
class GroupSizes {
 public:
  explicit GroupSizes(Ranks* sharers) : sharers_{sharers} {}

  void add(Id group, std::uint32_t members) {
    if (sharers_ != nullptr) return unsent_.push_back({rank(group), members});
    count(rank(group), members);
  }

  /// How many groups there are, and the size of the largest. Every rank must call it.
  std::pair<std::size_t, std::uint32_t> finish();

 private:
  void count(std::size_t place, std::uint32_t members) {
    if (place >= sizes_.size()) sizes_.resize(place + 1, 0);
    sizes_[place] += members;
  }

  Ranks* sharers_;
  Buffer<std::array<std::uint32_t, 2>> unsent_;
  Buffer<std::uint32_t> sizes_;
};

}  // namespace blockgraph

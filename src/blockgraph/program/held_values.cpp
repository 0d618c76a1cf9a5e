#include "blockgraph/program/held_values.hpp"

namespace blockgraph {

std::pair<std::size_t, std::size_t> run_of_values(const Names& ids, const Ranks* sharers) {
  if (sharers == nullptr) return {0, ids.count};
  return {sharers->start_of(sharers->rank, ids.count),
          sharers->start_of(sharers->rank + 1, ids.count)};
}

void refuse_row_of_another_rank() {
  throw RunError{"this rank does not hold that row of the result"};
}

std::pair<std::size_t, std::uint32_t> GroupSizes::finish() {
  if (sharers_ != nullptr) {
    sharers_->deal(
        unsent_.size(),
        [&](std::size_t i, std::vector<Bytes>& batches) {
          encode(batches[unsent_[i][0] % sharers_->size], unsent_[i]);
        },
        [&](unsigned /*from*/, Decoder& in) {
          const auto [group, members] = in.read<std::array<std::uint32_t, 2>>();
          count(group / sharers_->size, members);
        });
  }
  std::pair found{sizes_.size() - static_cast<std::size_t>(std::ranges::count(sizes_, 0)),
                  sizes_.empty() ? 0 : std::ranges::max(sizes_)};
  if (sharers_ == nullptr) return found;
  for (const auto& [groups, largest] : sharers_->gather(std::exchange(found, {})))
    found = {found.first + groups, std::max(found.second, largest)};
  return found;
}

}  // namespace blockgraph

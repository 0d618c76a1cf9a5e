#include "blockgraph/graph/unite.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t names_per_parcel = 4096;

/// Some of a rank's names, in the form that it has them.
struct Parcel {
  std::vector<std::uint32_t> numbers;
  std::vector<std::string> texts;

  void push_onto(NameColumn& column) const {
    for (const std::uint32_t number : numbers) column.push_plain(number);
    for (const std::string& text : texts) column.push(text);
  }
};

Parcel parcel_of(const Names& names, std::size_t index) {
  Parcel parcel;
  const auto first = static_cast<std::uint32_t>(index) * names_per_parcel;
  for (std::uint32_t i = first; i < std::min(names.count, first + names_per_parcel); ++i) {
    if (names.offsets.empty()) {
      parcel.numbers.push_back(names.numbers.empty() ? names.first + i : names.numbers[i]);
    } else {
      parcel.texts.push_back(names.text(i));
    }
  }
  return parcel;
}

}  // namespace

void unite(Names& names, std::initializer_list<std::span<std::uint32_t>> columns, Ranks& ranks) {
  NamePool pool;
  Buffer<std::uint32_t> own;
  Buffer<std::uint32_t> all;
  NameColumn column;
  const auto add_handles = [&](const Parcel& parcel, Buffer<std::uint32_t>& handles) {
    column.clear();
    parcel.push_onto(column);
    pool.resolve(column);
    handles.append(column.handles());
  };
  // No rank has more names than all have together, so repeats are dropped in good time.
  std::size_t distinct =
      std::max(std::ranges::max(ranks.gather(names.count)) * std::size_t{2}, std::size_t{1} << 16);
  ranks.share(
      (names.count + names_per_parcel - 1) / names_per_parcel,
      [&](std::size_t index, Bytes& out) {
        const Parcel parcel = parcel_of(names, index);
        add_handles(parcel, own);
        encode(out, parcel);
      },
      [&](Decoder& in) {
        add_handles(in.read<Parcel>(), all);
        if (all.size() < 2 * distinct) return;
        boost::sort::pdqsort_branchless(all.begin(), all.end());
        all.resize(static_cast<std::size_t>(std::unique(all.begin(), all.end()) - all.begin()));
        distinct = std::max(distinct, all.size());
      });
  names = pool.finish({own, all});
  for (const auto ranks_here : columns) {
    parallel_each(ranks_here.size(), [&](std::size_t i) {
      if (ranks_here[i] != absent) ranks_here[i] = own[ranks_here[i]];
    });
  }
}

}  // namespace blockgraph

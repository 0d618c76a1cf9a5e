// What the searches between two vertices have in common.
#pragma once

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/query/program.hpp"

namespace blockgraph {

/// A search runs along edges from the start, against them from the goal, or both.
enum Way : std::uint32_t { forwards, backwards };

inline constexpr std::array both_ways{forwards, backwards};
constexpr Way opposite(Way way) { return way == forwards ? backwards : forwards; }

/// The start and the goal, by the way that leaves each.
using Ends = std::array<Address, 2>;

inline Ends read_ends(const Question& question) { return {question.vertex(0), question.vertex(1)}; }

inline View arcs_of(const BlockStep& step, Way way) {
  return way == forwards ? step.graph() : step.reversed();
}

/// A distance on its way to a vertex. Only the search for a route uses the last two fields.
template <class Distance>
struct Offer {
  Distance distance{};
  Way way = forwards;
  std::uint32_t hops = 0;
  Id parent = no_id;
};

/// A vertex of a route, and how many edges of the route follow it.
struct Waypoint {
  std::uint32_t hops;
  Id id;
};

/// Gives a function from an edge of the view to its length. `Unit` makes every length 1.
template <class Weight>
auto lengths_in([[maybe_unused]] const View& view) {
  if constexpr (std::is_same_v<Weight, Unit>) {
    return [](const Edge& /*e*/) { return 1U; };
  } else {
    return [weights = view.weights<Weight>()](const Edge& e) { return weights[e.index]; };
  }
}

/// A heap of entries that have a `key`, least first.
template <class Entry>
class Nearest {
 public:
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  std::size_t bytes() const { return entries_.capacity() * sizeof(Entry); }
  const Entry& top() const { return entries_[0]; }
  void clear() { entries_.clear(); }

  void push(const Entry& entry) {
    entries_.push_back(entry);
    std::push_heap(entries_.begin(), entries_.end(), Farther{});
  }
  Entry pop() {
    std::pop_heap(entries_.begin(), entries_.end(), Farther{});
    const Entry entry = entries_.back();
    entries_.resize(entries_.size() - 1);
    return entry;
  }

 private:
  struct Farther {
    bool operator()(const Entry& a, const Entry& b) const { return a.key > b.key; }
  };
  Buffer<Entry> entries_;
};

/// A step settles at most this many vertices, so that no query holds up the others for long.
inline constexpr std::size_t most_settled = 2048;

inline std::vector<std::string> distance_columns(bool with_route) {
  if (with_route) return {"distance", "path"};
  return {"distance"};
}

template <class Distance>
void report_distance(Distance distance, std::vector<Waypoint>* route, Answer& answer) {
  answer.unreachable = distance == unreached<Distance>;
  if (route == nullptr) return answer.row(distance_cell(distance));
  std::vector<Id> ids(route->size());
  for (const auto [hops, id] : *route) ids.at(ids.size() - 1 - hops) = id;
  answer.row(distance_cell(distance), std::move(ids));
}

}  // namespace blockgraph

// A flood from each unvisited vertex finds nearly everything, at a fraction of the cost of
// union-find. Disjoint sets then join the floods that the remaining edges tie together: edges to
// ghosts, and in a directed graph those that run into an earlier flood.
#include "blockgraph/program/pieces.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "blockgraph/program/frontier.hpp"

namespace blockgraph {
namespace {

using Piece = Pieces::Piece;
constexpr Piece no_piece = UINT32_MAX;
constexpr Piece unmet_ghost = 0;

struct Workspace {
  Buffer<Vertex> queue;
  Buffer<Piece> parents;
  Buffer<std::uint8_t> ranks;
  Buffer<Piece> numbers;
};

/// Numbers floods from one upwards, so that taking the least leaves any earlier mark alone.
struct Flood {
  using value_type = Vertex;

  Piece* flood_of;
  Piece* floods;
  Vertex owned;
  Vertex* next;
  Vertex* end = next;
  Vertex seed = 0;
  Piece current = 0;

  bool empty() {
    if (next != end) [[likely]]
      return false;
    while (seed < owned && flood_of[seed] != no_piece) ++seed;
    *floods = current;
    if (seed == owned) return true;
    flood_of[seed] = ++current;
    *end++ = seed;
    return false;
  }
  Vertex top() const { return *next; }
  void pop() { ++next; }
  void push(Vertex /*v*/) {}
  std::span<const Vertex> queued() const { return {next, end}; }

  void enter(Vertex /*v*/) {}
  void reach(Vertex v, Unit /*weight*/) {
    const Piece known = flood_of[v];
    *end = v;
    end += opaque(known) > current;
    flood_of[v] = std::min(known, current);
  }
};

/// Joins floods, and renumbers them as pieces from zero. Returns how many pieces there are.
Piece join_floods(const BlockStep& step, std::span<Piece> piece_of, Piece floods, Workspace& work) {
  const View graph = step.graph();
  work.parents.resize(floods + 1);
  work.ranks.resize(floods + 1);
  auto ranks = vertex_map(work.ranks);
  auto parents = vertex_map(work.parents);
  boost::disjoint_sets<decltype(ranks), decltype(parents), boost::find_with_path_halving> sets{
      ranks, parents};
  for (Piece flood = 0; flood <= floods; ++flood) sets.make_set(flood);
  for (const Vertex v : step.directed() ? graph.owned() : graph.boundary()) {
    const Piece own = piece_of[v];
    for (const Vertex neighbour : graph.neighbours(v)) {
      Piece& other = piece_of[neighbour];
      other = other == unmet_ghost ? own : other;
      if (other != own) sets.union_set(own, other);
    }
  }

  Piece pieces = 0;
  work.numbers.clear();
  work.numbers.resize(floods + 1, no_piece);
  for (Piece flood = 1; flood <= floods; ++flood) {
    Piece& number = work.numbers[sets.find_set(flood)];
    if (number == no_piece) number = pieces++;
    work.numbers[flood] = number;
  }
  for (const Vertex v : graph.owned()) piece_of[v] = work.numbers[piece_of[v]];
  // A ghost that only sends edges here touches nothing through this block's own edges.
  for (const Vertex v : graph.ghosts()) {
    piece_of[v] = piece_of[v] == unmet_ghost ? pieces++ : work.numbers[piece_of[v]];
  }
  return pieces;
}

/// A cut edge is known to the block where it starts. That block sends along it and, in a directed
/// graph, hears back by publication.
void list_exits(const BlockStep& step, std::span<const Piece> piece_of, Pieces& pieces) {
  const View graph = step.graph();
  pieces.exits = make_lists<Vertex>(pieces.labels.size(), [&](const auto& add) {
    for (const Vertex v : graph.ghosts()) add(piece_of[v], v);
    if (!step.directed()) return;
    for (const Vertex v : graph.boundary()) add(piece_of[v], v);
  });
  pieces.is_changed.resize(pieces.labels.size());
  for (Piece piece = 0; piece < pieces.labels.size(); ++piece) {
    if (pieces.exits[piece].empty()) continue;
    pieces.is_changed[piece] = 1;
    pieces.changed.push_back(piece);
  }
}

}  // namespace

Pieces find_pieces(const BlockStep& step, std::span<Piece> piece_of) {
  const Block& block = step.block();
  auto& work = step.scratch<Workspace>();
  work.queue.resize(block.owned + 1);
  std::ranges::fill(piece_of.first(block.owned), no_piece);
  std::ranges::fill(piece_of.subspan(block.owned), unmet_ghost);
  Piece floods = 0;
  visit_frontier<Unit>(step.graph(),
                       Flood{piece_of.data(), &floods, block.owned, work.queue.data()});

  Pieces pieces;
  pieces.labels.assign(join_floods(step, piece_of, floods, work), no_id);
  for (Vertex v = 0; v < block.size(); ++v) {
    if (Id& least = pieces.labels[piece_of[v]]; block.ids[v] < least) least = block.ids[v];
  }
  list_exits(step, piece_of, pieces);
  return pieces;
}

}  // namespace blockgraph

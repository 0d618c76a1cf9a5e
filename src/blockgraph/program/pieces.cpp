// A first, cheap pass puts nearly every vertex in a patch with its neighbours: a flood where the
// block has padded slots, and elsewhere two edges of each vertex, as in Sutton, Ben-Nun and Barak's
// Afforest. Disjoint sets then join the patches that the remaining edges tie together.
#include "blockgraph/program/pieces.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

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

auto fresh_sets(Workspace& work, Piece count) {
  work.parents.resize(count);
  work.ranks.resize(count);
  auto ranks = vertex_map(work.ranks);
  auto parents = vertex_map(work.parents);
  boost::disjoint_sets<decltype(ranks), decltype(parents), boost::find_with_path_halving> sets{
      ranks, parents};
  for (Piece i = 0; i < count; ++i) sets.make_set(i);
  return sets;
}

// Each of these numbers patches from one, and returns the greatest number.

Piece flood_patches(const View& graph, std::span<Piece> patch_of, Workspace& work) {
  const Vertex owned = graph.block().owned;
  work.queue.resize(owned + 1);
  std::ranges::fill(patch_of.first(owned), no_piece);
  Piece floods = 0;
  visit_frontier<Unit>(graph, Flood{patch_of.data(), &floods, owned, work.queue.data()});
  return floods;
}

Piece sample_patches(const View& graph, std::span<Piece> patch_of, Workspace& work) {
  const Adjacency& arcs = graph.arcs();
  const Vertex count = graph.block().with_arcs();
  auto sets = fresh_sets(work, count);
  for (const Vertex v : graph.with_arcs()) {
    if (graph.degree(v) == 0) continue;
    for (const Vertex other :
         {arcs.targets[arcs.offsets[v]], arcs.targets[arcs.offsets[v + 1] - 1]}) {
      sets.union_set(v, other < count ? other : v);
    }
  }
  for (const Vertex v : graph.with_arcs()) patch_of[v] = sets.find_set(v) + 1;
  return count;
}

/// Joins patches, and renumbers them as pieces from zero. Returns how many pieces there are.
Piece join_patches(const BlockStep& step, std::span<Piece> piece_of, Workspace& work) {
  const View graph = step.graph();
  const bool floods = graph.arcs().width != 0;
  std::ranges::fill(piece_of.subspan(step.block().owned), unmet_ghost);
  const Piece patches = (floods ? flood_patches : sample_patches)(graph, piece_of, work);
  auto sets = fresh_sets(work, patches + 1);
  // A flood of an undirected graph misses only the edges to ghosts.
  for (const Vertex v : floods && !step.directed() ? graph.boundary() : graph.with_arcs()) {
    const Piece own = piece_of[v];
    for (const Vertex neighbour : graph.neighbours(v)) {
      const Piece known = piece_of[neighbour];
      const Piece other = known | (own & -Piece{opaque(known) == unmet_ghost});
      piece_of[neighbour] = other;
      if (other != own) sets.union_set(own, other);
    }
  }

  Piece pieces = 0;
  work.numbers.clear();
  work.numbers.resize(patches + 1, no_piece);
  const auto number_of = [&](Piece patch) {
    if (work.numbers[patch] != no_piece || patch == unmet_ghost) return work.numbers[patch];
    Piece& number = work.numbers[sets.find_set(patch)];
    if (number == no_piece) number = pieces++;
    return work.numbers[patch] = number;
  };
  for (Piece& piece : piece_of) piece = number_of(piece);
  return pieces;
}

}  // namespace

void Pieces::find(Step& step) {
  const Block& block = step.block();
  const auto piece_of = step.values();
  labels_.assign(join_patches(step, piece_of, step.scratch<Workspace>()), no_id);
  for (Vertex v = 0, count = block.with_arcs(); v < count; ++v) {
    if (Id& least = labels_[piece_of[v]]; block.ids[v] < least) least = block.ids[v];
  }
  delegates_.resize(labels_.size());
  for (Vertex v = 0; v < block.boundary; ++v) delegates_[piece_of[v]] = v;
  for (Vertex v = 0; v < block.boundary; ++v)
    step.publish(v, {step.address(delegates_[piece_of[v]])});
}

// A cut edge is known only to the block where it starts, so in a directed graph that block tells
// the other. A ghost from which edges only arrive is in no piece here.
//
// Under a vertex cut a piece may be ghosts alone, which only `publish` can reach. So a ghost gives
// its owner the owner's own address, and labels come back through that vertex.
void Pieces::link(Step& step) {
  if (step.phase_begins()) find(step);
  const auto piece_of = step.values();
  std::array<std::pair<Piece, Address>, 64>
      recent;  // Spares most repeats; `spread` drops the rest.
  recent.fill({no_piece, {}});
  for (const auto& [v, note] : step.inbox()) {
    const std::pair link{piece_of[v], note.vertex};
    const std::size_t place =
        (link.first * 7 + note.vertex.block * 3 + note.vertex.vertex) % recent.size();
    if (link.first == no_piece || std::exchange(recent[place], link) == link) continue;
    found_links_.push_back(link);
    if (!step.block().is_ghost(v)) continue;
    if (step.block().vertex_cut) {
      step.send(v, {step.address(v)});
    } else if (step.directed()) {
      step.send(note.vertex, {step.address(delegates_[link.first])});
    }
  }
}

void Pieces::lower(Piece piece, Id label) {
  if (label >= labels_[piece]) return;
  labels_[piece] = label;
  if (!is_changed_.empty() && is_changed_[piece] == 0) {
    is_changed_[piece] = 1;
    changed_.push_back(piece);
  }
}

void Pieces::spread(Step& step) {
  if (is_changed_.empty()) {
    is_changed_.resize(labels_.size() + 1);
    boost::sort::pdqsort(found_links_.begin(), found_links_.end());
    found_links_.erase(std::unique(found_links_.begin(), found_links_.end()), found_links_.end());
    links_ = make_lists<Address>(labels_.size(), [&](const auto& add) {
      for (const auto& [piece, to] : found_links_) add(piece, to);
    });
    for (const auto& [piece, to] : std::exchange(found_links_, {})) {
      if (changed_.empty() || changed_.back() != piece) changed_.push_back(piece);
    }
  }
  for (const Piece piece : changed_) {
    is_changed_[piece] = 0;
    const Note note = Note::of(labels_[piece]);
    for (const Address to : links_[piece]) {
      if (to.block == step.block().index) {
        step.publish(to.vertex, note);
      } else {
        step.send(to, note);
      }
    }
  }
  changed_.clear();
}

}  // namespace blockgraph

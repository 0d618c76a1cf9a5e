// A first, cheap pass puts nearly every vertex in a patch with its neighbours. Where degrees are
// very low that is a flood. Elsewhere one patch, the core, is grown from the first vertex, and each
// other vertex follows one edge. Disjoint sets then join the patches that the remaining edges tie
// together. The core's own edges need not be read, as in Sutton, Ben-Nun and Barak's Afforest.
#include "blockgraph/program/pieces.hpp"

#include <numeric>
#include <ranges>

#include <boost/pending/disjoint_sets.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/marks.hpp"
#include "blockgraph/program/sheets.hpp"

namespace blockgraph {
namespace {

using Piece = Pieces::Piece;
constexpr Piece no_piece = UINT32_MAX;
constexpr Piece unmet_ghost = 0;
constexpr Piece core_patch = 1;

/// On a published delegate: its piece has not read all of its edges to ghosts.
constexpr Vertex core_flag = Vertex{1} << 31;

struct Workspace {
  Buffer<Vertex> queue;
  Buffer<Piece> parents;
  Buffer<std::uint8_t> ranks;
  Buffer<Piece> numbers;
  Marks core;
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
  template <std::size_t Count>
  void reach(const Fan<Unit, Count>& fan) {
    end = lower_and_queue(fan, flood_of, current, end);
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
  work.queue.resize(queue_room(graph));
  std::ranges::fill(patch_of.first(owned), no_piece);
  Piece floods = 0;
  visit_frontier<Unit>(graph, Flood{patch_of.data(), &floods, owned, work.queue.data()});
  return floods;
}

/// A short search from the first vertex, which in a small world is the greatest hub.
void seed_core(const View& graph, Marks& core, Buffer<Vertex>& queue) {
  core.reset(graph.size());
  queue.clear();
  if (graph.with_arcs().empty()) return;
  core.set(0);
  queue.push_back(0);
  for (std::size_t i = 0, read = 0; i < queue.size() && read <= graph.size() / 32; ++i) {
    read += graph.degree(queue[i]);
    for (const Vertex v : graph.neighbours(queue[i])) {
      if (!core.has(v)) queue.push_back(v);
      core.set(v);
    }
  }
}

/// The first vertex after `v` whose slots do not hold the one before it.
Vertex end_of_path(const View& graph, Vertex v) {
  constexpr std::size_t ahead = 256;
  const SlotView<8> rows{graph};
  auto before = SlotRow<8>{} + static_cast<std::uint16_t>(v);
  for (const Vertex owned = graph.block().owned; ++v < owned; before += 1) {
    __builtin_prefetch(rows.slots + (v + ahead) * rows.width);
    if (!any_lane(rows.row(v) == before)) break;
  }
  return v;
}

/// Marks the core in `patch_of`, sweeping up and down the block. Lists the rest in the queue.
void grow_by_slots(const View& graph, std::span<Piece> patch_of, Buffer<Vertex>& queue) {
  const SlotView<8> rows{graph};
  const Vertex owned = graph.block().owned;
  std::ranges::fill(patch_of.first(owned), 0);
  for (const Vertex v : queue) patch_of[v] = graph.is_ghost(v) ? unmet_ghost : core_patch;
  const auto mark_near = [&](Vertex v) {
    Piece mark = patch_of[v];
    for (const auto target : std::span{rows.slots + v * rows.width, rows.width})
      mark |= patch_of[target];
    return mark;
  };
  // Meshes tend to be numbered along paths, and all of a path joins the core with its first member.
  queue.clear();
  graph.count_scanned(num_edges(graph));
  for (Vertex first = 0, last = 0; first < owned; first = last) {
    last = end_of_path(graph, first);
    const auto path = std::views::iota(first, last);
    if (std::ranges::any_of(path, mark_near)) {
      std::ranges::fill(patch_of.subspan(first, path.size()), core_patch);
    } else {
      std::ranges::copy(path, queue.extend(path.size()));
    }
  }
  for (std::size_t faced = owned;
       queue.size() > owned / 64 && 8 * queue.size() < 7 * std::exchange(faced, queue.size());) {
    graph.count_scanned(queue.size() * num_edges(graph) / owned);
    std::ranges::reverse(queue);
    std::size_t left = 0;
    for (const Vertex v : queue) {
      patch_of[v] = mark_near(v);
      queue[left] = v;
      left += patch_of[v] == 0 ? 1 : 0;
    }
    queue.resize(left);
  }
  if (!queue.empty() && queue[0] > queue.back()) std::ranges::reverse(queue);
}

/// The same, for a block without slots.
void grow_by_arcs(const View& graph, std::span<Piece> patch_of, Workspace& work) {
  Marks& core = work.core;
  // Another look is worth its while if the last one left less than half of what it faced.
  for (std::size_t faced = num_edges(graph);;) {
    const std::size_t left = look_for_marks(
        graph, core, [&](Vertex v) { return !core.has(v); }, [&](Vertex v) { core.set(v); });
    if (2 * left >= std::exchange(faced, left) || left <= graph.size() / 8) break;
  }
  const Vertex count = graph.block().with_arcs();
  std::ranges::fill(patch_of.first(count), core_patch);
  work.queue.clear();
  for (Marks::Word& word : core.words()) word = ~word;
  core.each(0, count, [&](Vertex v) { work.queue.push_back(v); });
}

/// A vertex outside the core is listed in the queue. It shares its lead's patch, if that has one.
Piece core_patches(const View& graph, std::span<Piece> patch_of, Workspace& work) {
  const Adjacency& arcs = graph.arcs();
  // Where most edges stay close to home, as a small cut shows, a core grows too slowly to pay.
  const bool grows = arcs.width == 8 || graph.block().boundary >= graph.block().owned / 8;
  if (grows) {
    seed_core(graph, work.core, work.queue);
    arcs.width == 8 ? grow_by_slots(graph, patch_of, work.queue)
                    : grow_by_arcs(graph, patch_of, work);
  } else {
    work.queue.resize(graph.block().with_arcs());
    std::ranges::iota(work.queue, 0);
    graph.count_scanned(work.queue.size());
  }
  const auto lead_of = [&](Vertex v) {
    if (v < arcs.leads.size()) return arcs.leads[v];
    return grows || graph.degree(v) == 0 ? v : *graph.neighbours(v).begin();
  };
  Piece patches = grows ? core_patch : 0;
  for (const Vertex v : work.queue) {
    const Vertex leader = std::min(lead_of(v), v);
    patch_of[v] = patches + 1;
    patch_of[v] = patch_of[leader];
    patches += leader == v ? 1 : 0;
  }
  return std::max(patches, core_patch);
}

/// Replaces `old` for as far as it runs, and returns how far that is.
Vertex replace_run(std::span<Piece> items, Piece old, Piece fresh) {
  constexpr Vertex stride = 32;
  Vertex done = 0;
  for (; done + stride <= items.size() && items[done + stride - 1] == old; done += stride) {
    const auto some = items.subspan(done).first<stride>();
    Piece differences = 0;
    for (const Piece item : some) differences |= item ^ old;
    if (differences != 0) break;
    std::ranges::fill(some, fresh);
  }
  for (; done < items.size() && items[done] == old; ++done) items[done] = fresh;
  return done;
}

/// Whether a core leaves its edges to ghosts for their owners to find.
bool spares_core(const BlockStep& step) {
  return step.small_world() && !step.directed() && !step.block().vertex_cut &&
         step.block().out.width != 4;
}

/// Joins patches, and renumbers them as pieces from zero. Returns each piece's least id.
std::vector<Id> join_patches(const BlockStep& step, std::span<Piece> piece_of, Workspace& work) {
  const View graph = step.graph();
  const bool floods = graph.arcs().width == 4;
  std::ranges::fill(piece_of.subspan(step.block().owned), unmet_ghost);
  const Piece patches = (floods ? flood_patches : core_patches)(graph, piece_of, work);
  auto sets = fresh_sets(work, patches + 1);
  const auto join_neighbours = [&](Vertex v, bool until_in_core) {
    Piece own = sets.find_set(piece_of[v]);
    for (const Vertex neighbour : graph.neighbours(v)) {
      const Piece known = piece_of[neighbour];
      const Piece other = known | (own & -Piece{opaque(known) == unmet_ghost});
      piece_of[neighbour] = other;
      if (other == own) continue;
      sets.union_set(own, other);
      piece_of[neighbour] = own = sets.find_set(own);
      if (until_in_core && own == sets.find_set(core_patch)) return;
    }
  };
  if (step.directed()) {
    for (const Vertex v : graph.with_arcs()) join_neighbours(v, false);
  } else {
    // All that is left of an undirected graph is outside the core, or leads to a ghost.
    Piece in_core = core_patch;
    for (const Vertex v : std::span{work.queue}.first(floods ? 0 : work.queue.size())) {
      if (piece_of[v] == in_core) continue;
      if (sets.find_set(piece_of[v]) == sets.find_set(core_patch)) {
        in_core = piece_of[v];
      } else {
        join_neighbours(v, true);
      }
    }
    if (!spares_core(step) && !step.block().vertex_cut) {
      for (const Vertex v : graph.boundary()) join_neighbours(v, false);
    }
  }

  std::vector<Id> least_ids;
  work.numbers.clear();
  work.numbers.resize(patches + 1, no_piece);
  const auto number_of = [&](Piece patch) {
    if (work.numbers[patch] != no_piece || patch == unmet_ghost) return work.numbers[patch];
    Piece& number = work.numbers[sets.find_set(patch)];
    if (number == no_piece) {
      number = static_cast<Piece>(least_ids.size());
      least_ids.push_back(no_id);
    }
    return work.numbers[patch] = number;
  };
  const Block& block = step.block();
  const auto number = [&](Vertex first, Vertex last, bool ids_ascend) {
    while (first < last) {
      const Piece patch = piece_of[first];
      const Piece piece = number_of(patch);
      if (first < block.with_arcs() && block.ids[first] < least_ids[piece])
        least_ids[piece] = block.ids[first];
      piece_of[first++] = piece;
      if (ids_ascend) first += replace_run(piece_of.subspan(first, last - first), patch, piece);
    }
  };
  number(0, block.boundary, !step.small_world());
  number(block.boundary, block.owned, !step.small_world());
  number(block.owned, block.size(), false);
  return least_ids;
}

}  // namespace

void Pieces::find(Step& step) {
  const Block& block = step.block();
  const auto piece_of = step.values();
  labels_ = join_patches(step, piece_of, step.scratch<Workspace>());
  delegates_.resize(labels_.size());
  for (Vertex v = 0; v < block.boundary; ++v) delegates_[piece_of[v]] = v;
  // The core grew from the first vertex, so its piece is the first.
  const Vertex flag = spares_core(step) ? core_flag : 0;
  auto& published = step.scratch<Workspace>().queue;
  published.resize(block.boundary);
  for (Vertex v = 0; v < block.boundary; ++v)
    published[v] = delegates_[piece_of[v]] | (piece_of[v] == 0 ? flag : 0);
  publish_all<Vertex>(step, published);
}

// A cut edge is known only to the block where it starts, so in a directed graph that block tells
// the other, as it also tells a core. A ghost to which no edge has led is in no piece here.
//
// Under a vertex cut a piece may be ghosts alone, which only `publish` can reach. So a ghost gives
// its owner the owner's own address, and labels come back through that vertex.
void Pieces::link(Step& step) {
  if (step.phase_begins()) find(step);
  const auto piece_of = step.values();
  std::array<std::pair<Piece, Address>, 64>
      recent;  // Spares most repeats; `spread` drops the rest.
  recent.fill({no_piece, {}});
  const auto is_new = [&](Piece piece, Address to) {
    const std::pair link{piece, to};
    const std::size_t place = (piece * 7 + to.block * 3 + to.vertex) % recent.size();
    if (piece == no_piece || std::exchange(recent[place], link) == link) return false;
    found_links_.push_back(link);
    return true;
  };
  for (const auto& [v, note] : step.inbox()) is_new(piece_of[v], note.vertex);
  for (const Sheet& sheet : SheetPost{step}.arrived(Sheet::Kind::items)) {
    const BlockIndex owner = step.address(sheet.first).block;
    for (Vertex i = 0, count = sheet.count<Vertex>(piece_of.size()); i < count; ++i) {
      const Vertex ghost = sheet.first + i;
      if (piece_of[ghost] == no_piece) continue;
      const auto published = sheet.item<Vertex>(i);
      const Address delegate{owner, published & ~core_flag};
      if (!is_new(piece_of[ghost], delegate)) continue;
      if (step.block().vertex_cut) {
        step.send(ghost, {step.address(ghost)});
      } else if (step.directed() || published >= core_flag) {
        step.send(delegate, {step.address(delegates_[piece_of[ghost]])});
      }
    }
    if (!spares_core(step)) continue;
    far_cores_.push_back({sheet.first, std::vector<Vertex>(sheet.count<Vertex>(piece_of.size()))});
    Decoder{sheet.bytes}.read_each<Vertex>(far_cores_.back().published);
  }
}

// Neither of two cores has read the edges between them, and the first that each finds will do.
void Pieces::link_cores(Step& step) {
  const View graph = step.graph();
  std::ranges::sort(far_cores_, {}, &FarCore::first);
  std::size_t unlinked = far_cores_.size();
  for (Vertex v = 0; v < step.block().boundary && unlinked > 0; ++v) {
    if (step.values()[v] != 0) continue;
    for (const Vertex ghost : graph.neighbours(v)) {
      if (!graph.is_ghost(ghost)) continue;
      const auto after = std::ranges::upper_bound(far_cores_, ghost, {}, &FarCore::first);
      if (after == far_cores_.begin()) continue;
      auto& [first, published] = after[-1];
      const Vertex delegate = ghost - first < published.size() ? published[ghost - first] : 0;
      if (delegate < core_flag) continue;
      found_links_.emplace_back(0, Address{step.address(ghost).block, delegate - core_flag});
      published = {};
      --unlinked;
    }
  }
  far_cores_.clear();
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
    link_cores(step);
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

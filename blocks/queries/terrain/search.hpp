// A* over the mesh. A block holds some tiles of the grid, and a letter to a tile offers a distance
// to one of its points.
//
// A point is dropped once its distance plus the straight line to the goal passes the best route so
// far, which stops a search sooner than Quegel's rule does and is as exact. Of equally short routes
// the one with the least point at each step back is taken, so that all partitions agree.
#pragma once

#include "blockgraph/program/query/program.hpp"
#include "blocks/queries/ends.hpp"
#include "blocks/queries/terrain/labels.hpp"
#include "blocks/queries/terrain/pending.hpp"

namespace blockgraph::terrain {

struct Trip {
  End from;
  End to;
};

struct Offer {
  double key = 0;  ///< The least that a route through here could come to.
  double distance = 0;
  MeshPoint point;
  MeshPoint parent;
  std::uint32_t steps_to_go = 0;  ///< Only on the way back.
};

/// The best route so far, and where it leaves the mesh: nowhere, if its ends are joined directly.
struct Arrival {
  double distance = infinity;
  MeshPoint last;

  friend Arrival operator+(const Arrival& a, const Arrival& b) {
    return std::tie(a.distance, a.last) < std::tie(b.distance, b.last) ? a : b;
  }
};

struct Front {
  MeshLabels labels;
  PendingPoints pending;
  Arrival best;

  std::size_t bytes() const { return labels.bytes() + pending.bytes(); }
};

struct Waypoint {
  std::uint32_t steps_to_go;
  MeshPoint point;
};

class Search : public QueryProgram<Trip, std::uint8_t, Offer, Front, Arrival, Waypoint> {
 public:
  static constexpr Needs needs{.direction = false, .vertex_cut = true};
  static constexpr bool order_free = true;
  static double key(const Offer& offer) { return offer.key; }
  double key_step = 1;

  Mail<Offer> start(const Trip& trip) const {
    Mail<Offer> mail;
    const Position goal = mesh_->ground().position(trip.to.spot);
    for (const MeshPoint p : mesh_->points_near(trip.from)) {
      const double length = mesh_->length(mesh_->link(trip.from, p));
      if (length < infinity)
        mail.push_back({owner(p), {length + distance(mesh_->position(p), goal), length, p}});
    }
    return mail;
  }

  void compute(Step& step) const { step.phase() == 0 ? search(step) : walk_back(step); }

 protected:
  Arrival direct(const Trip& trip) const {
    return {mesh_->length(mesh_->link(trip.from, trip.to))};
  }

  std::shared_ptr<const Mesh> mesh_;
  std::vector<Address> tiles_;  ///< By id.
  bool finds_routes_ = false;

 private:
  Address owner(MeshPoint p) const {
    return tiles_[mesh_->ground().shape().tile_of(p.column, p.row)];
  }

  /// Metres by which the rounding of sums may have moved a bound.
  static constexpr double rounding = 1e-6;

  static bool is_hopeless(double key, const Arrival& best) {
    return key > best.distance * (1 + 1e-9) + rounding;
  }

  void search(Step& step) const {
    Front& front = step.state();
    const Trip& trip = step.query();
    if (step.phase_begins()) front = {{*mesh_, finds_routes_}, {}, direct(trip)};
    if (finds_routes_) step.next_phase();
    front.best = front.best + step.total_so_far();
    for (const auto& [tile, offer] : step.inbox())
      take(step, offer, front.labels.place_of(offer.point));

    const Position goal = mesh_->ground().position(trip.to.spot);
    for (std::size_t settled = 0;
         !front.pending.empty() && !is_hopeless(front.pending.least_key(), front.best); ++settled) {
      if (front.pending.least_key() > step.horizon() || settled == most_settled) {
        step.again(front.pending.least_key());
        break;
      }
      const auto [key, place, p] = front.pending.pop();
      const double so_far = front.labels.distances[place];
      if (mesh_->is_near(trip.to, p))
        front.best = front.best + Arrival{so_far + mesh_->length(mesh_->link(trip.to, p)), p};
      follow_edges(step, p, so_far, goal);
    }
    step.add(front.best);
  }

  [[gnu::flatten]] void follow_edges(Step& step, MeshPoint from, double so_far,
                                     const Position& goal) const {
    MeshLabels& labels = step.state().labels;
    const Position here = mesh_->position(from);
    std::uint64_t edges = 0;
    mesh_->for_each_neighbour(from, [&](MeshPoint first, std::uint32_t count) {
      edges += count;
      const std::size_t start = labels.place_of(first);
      const double* known = &labels.distances[start];
      mesh_->for_each_in_run(first, count, [&](std::uint32_t k, const Position& there) {
        // Most edges improve nothing, which shows without a square root.
        const double room = known[k] - so_far + rounding;
        if (squared_distance(here, there) > room * std::abs(room)) return;
        // An edge of no length, as at a pole, must not make two points each other's parent.
        if (known[k] <= so_far) return;
        const double length = so_far + distance(here, there);
        take(step, {length + distance(there, goal), length, Mesh::in_run(first, k), from},
             start + k);
      });
    });
    step.count_touched(1);
    step.graph().count_scanned(edges);
  }

  [[gnu::noinline]] void take(Step& step, const Offer& offer, std::size_t place) const {
    auto& [labels, pending, best] = step.state();
    const bool is_shorter = offer.distance < labels.distances[place];
    const bool wins_tie = finds_routes_ && offer.distance == labels.distances[place] &&
                          offer.parent < labels.parents[place];
    if ((!is_shorter && !wins_tie) || is_hopeless(offer.key, best)) return;
    labels.distances[place] = offer.distance;
    if (finds_routes_) labels.parents[place] = offer.parent;
    if (const Address tile = owner(offer.point); tile.block != step.block().index)
      return step.send(tile, offer);
    if (is_shorter) pending.push({offer.key, place, offer.point});
  }

  void walk_back(Step& step) const {
    MeshLabels& labels = step.state().labels;
    const auto is_here = [&](MeshPoint p) {
      return p.exists() && owner(p).block == step.block().index;
    };
    const auto walk = [&](MeshPoint p, std::uint32_t steps_to_go) {
      for (; is_here(p); p = labels.parents[labels.place_of(p)]) step.found({steps_to_go++, p});
      if (p.exists()) step.send(owner(p), {.point = p, .steps_to_go = steps_to_go});
    };
    const Arrival& best = step.total_so_far();
    if (step.phase_begins() && best.distance < infinity && is_here(best.last)) walk(best.last, 0);
    for (const auto& [tile, offer] : step.inbox()) walk(offer.point, offer.steps_to_go);
  }
};

}  // namespace blockgraph::terrain

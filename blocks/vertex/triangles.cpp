// Triangles in vertex mode, ignoring direction, loops and parallel edges.
//
// Vertices rank by degree, then id. Each shows its list of higher neighbours to one of them in each
// superstep, which keeps the mail no larger than the graph. The receiver finds the triangles in its
// own list, and credits the other two corners.
#include "blockgraph/pregel.hpp"

namespace blockgraph {
namespace {

struct Corner {
  std::uint64_t triangles = 0;
  std::vector<Id> higher;  ///< Ascending.
};

/// In superstep 0, a degree. Later, a list, or else a number of triangles.
struct Note {
  Id from;
  std::uint32_t number = 0;
  std::vector<Id> higher;
};

struct Triangles : VertexProgram<Corner, Note> {
  static constexpr Needs needs{.direction = false, .simple = true};

  void compute(auto& vertex, Messages notes) const {
    std::vector<Id>& higher = vertex.value().higher;
    const std::uint64_t superstep = vertex.superstep();
    if (superstep == 0) {
      vertex.broadcast({vertex.id(), vertex.degree()});
    } else if (superstep == 1) {
      for (const Note& note : notes) {
        if (std::pair{note.number, note.from} > std::pair{vertex.degree(), vertex.id()})
          higher.push_back(note.from);
      }
      std::ranges::sort(higher);
    } else {
      count(vertex, notes);
    }
    if (higher.size() > 1 && superstep <= higher.size())
      vertex.send(higher[superstep - 1], {vertex.id(), 0, higher});
    if (superstep >= higher.size()) vertex.vote_to_halt();
  }

  static void count(auto& vertex, Messages notes) {
    Corner& corner = vertex.value();
    const std::vector<Id>& own = corner.higher;
    std::vector<std::uint32_t> credits;
    for (const Note& note : notes) {
      std::uint32_t found = 0;
      auto next = own.begin();
      for (const Id third : note.higher) {
        while (next != own.end() && *next < third) ++next;
        if (next == own.end() || *next != third) continue;
        credits.resize(own.size());
        ++credits[static_cast<std::size_t>(next - own.begin())];
        ++found;
      }
      corner.triangles += note.number + found;
      if (found > 0) vertex.send(note.from, {vertex.id(), found});
    }
    for (std::size_t i = 0; i < credits.size(); ++i) {
      if (credits[i] > 0) vertex.send(own[i], {vertex.id(), credits[i]});
    }
  }

  void report(Report<Corner>& out) const {
    out.column("triangles", &Corner::triangles);
    std::uint64_t corners = 0;
    for (const Corner& corner : out.values()) corners += corner.triangles;
    out.fact("triangles", corners / 3);
  }
};

const auto registered =
    register_vertex_program<Triangles>("triangles", "the triangles at each vertex");

}  // namespace
}  // namespace blockgraph

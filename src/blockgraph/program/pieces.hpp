// A block's connected pieces: what is joined by the block's own edges, whichever way they run.
// Once linked, the pieces of all blocks form a small graph of their own, over which labels spread.
#pragma once

#include "blockgraph/program/lists.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

class Pieces {
 public:
  using Piece = std::uint32_t;

  /// While pieces are being linked, a boundary vertex that stands for one. Later, a label.
  struct Note {
    Address vertex;

    static Note of(Id label) { return {{label_mark, rank(label)}}; }
    bool is_label() const { return vertex.block == label_mark; }
    Id label() const { return id_at(vertex.vertex); }
  };
  using Step = TypedStep<Piece, Note, Pieces, Nothing>;

  /// Call on every step of one phase. At its start this finds the pieces with Boost.Graph, in time
  /// linear in the block, and makes each vertex's value its piece. Then it learns which pieces of
  /// other blocks each one touches.
  void link(Step& step);

  /// At first the piece's least id.
  Id label(Piece piece) const { return labels_[piece]; }
  void lower(Piece piece, Id label);

  /// Mails each label that has changed, once, to every piece that it touches.
  void spread(Step& step);

  /// For checkpoints.
  auto fields() {
    return std::tie(labels_, delegates_, found_links_, far_cores_, links_, changed_, is_changed_);
  }

 private:
  static constexpr BlockIndex label_mark = UINT32_MAX;

  /// What another block has published of the run of ghosts that it owns.
  struct FarCore {
    Vertex first;
    std::vector<Vertex> published;
  };

  void find(Step& step);
  void link_cores(Step& step);

  std::vector<Id> labels_;
  std::vector<Vertex> delegates_;  ///< For each piece, a boundary vertex, if it has one.
  std::vector<std::pair<Piece, Address>> found_links_;
  std::vector<FarCore> far_cores_;
  Lists<Address> links_;  ///< An address in this block stands for the ghosts of that vertex.
  std::vector<Piece> changed_;
  std::vector<std::uint8_t> is_changed_;
};

}  // namespace blockgraph

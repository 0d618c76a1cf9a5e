// A block's connected pieces: what is joined by the block's own edges, whichever way they run.
#pragma once

#include "blockgraph/program/lists.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

struct Pieces {
  using Piece = std::uint32_t;

  std::vector<Id> labels;  ///< At first each piece's least id, ghosts included.

  Lists<Vertex> exits;  ///< The vertices through which a label leaves each piece.

  std::vector<Piece> changed;  ///< Since the last `spread`. At first, every piece with an exit.
  std::vector<std::uint8_t> is_changed;

  void lower(Piece piece, Id label) {
    if (label >= labels[piece]) return;
    labels[piece] = label;
    if (std::exchange(is_changed[piece], 1) == 0) changed.push_back(piece);
  }

  /// Mails the labels that have changed to the neighbouring blocks. There, each letter's vertex
  /// lies in a piece that is joined to the one that sent it.
  template <class Step>
  void spread(Step& step) {
    for (const Piece piece : changed) {
      is_changed[piece] = 0;
      for (const Vertex v : exits[piece]) {
        if (step.block().is_ghost(v)) {
          step.send(v, labels[piece]);
        } else {
          step.publish(v, labels[piece]);
        }
      }
    }
    changed.clear();
  }
};

/// Finds the pieces with Boost.Graph, in time linear in the block, and writes each vertex's and
/// ghost's piece to `piece_of`.
Pieces find_pieces(const BlockStep& step, std::span<Pieces::Piece> piece_of);

}  // namespace blockgraph

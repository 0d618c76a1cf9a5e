// One block's distances in one query, in pages that are made where the search goes.
#pragma once

#include "blockgraph/program/sparse_map.hpp"
#include "blocks/queries/terrain/mesh.hpp"

namespace blockgraph {

class MeshLabels {
 public:
  MeshLabels() = default;
  MeshLabels(const Mesh& mesh, bool keeps_parents)
      : mesh_{&mesh},
        pages_across_{mesh.ground().shape().columns / page_side + 1},
        keeps_parents_{keeps_parents},
        pages_{pages_across_ * (mesh.ground().shape().rows / page_side + 1), no_page} {}

  std::size_t bytes() const {
    return pages_.bytes() + distances.capacity() * sizeof(double) +
           parents.capacity() * sizeof(MeshPoint);
  }

  /// Where the point's entries are.
  std::size_t place_of(MeshPoint p) {
    const std::uint32_t page = p.row / page_side * pages_across_ + p.column / page_side;
    if (page != open_page_) open(page);
    return page_start_ +
           (p.row % page_side * page_side + p.column % page_side) * mesh_->points_per_cell() +
           mesh_->number_in_cell(p);
  }

  Buffer<double> distances;
  Buffer<MeshPoint> parents;

 private:
  static constexpr std::uint32_t page_side = 8;  ///< In cells.
  static constexpr std::uint32_t no_page = UINT32_MAX;

  [[gnu::noinline]] void open(std::uint32_t page) {
    const std::size_t page_size = page_side * page_side * mesh_->points_per_cell();
    std::uint32_t& number = pages_[page];
    if (number == no_page) {
      number = static_cast<std::uint32_t>(distances.size() / page_size);
      distances.resize(distances.size() + page_size, infinity);
      if (keeps_parents_) parents.resize(distances.size(), {});
    }
    open_page_ = page;
    page_start_ = number * page_size;
  }

  const Mesh* mesh_ = nullptr;
  std::uint32_t pages_across_ = 0;
  bool keeps_parents_ = false;
  SparseMap<std::uint32_t> pages_;
  std::uint32_t open_page_ = no_page;
  std::size_t page_start_ = 0;
};

}  // namespace blockgraph

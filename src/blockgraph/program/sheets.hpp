// Mail in bulk, for rounds in which most of a boundary has news. A block's ghosts of one owner are
// a run, in the owner's order, so such news is an array or a bitmap that names no vertex.
#pragma once

#include <cstring>

#include "blockgraph/program/step.hpp"

namespace blockgraph {

struct Sheet {
  enum class Kind : std::uint32_t { items, level, bookmark, offers };

  Kind kind = Kind::items;
  std::uint32_t tag = 0;
  std::uint32_t first = 0;  ///< Where its contents start, in the receiver's array of such things.
  std::span<const char> bytes;

  template <class T>
  static Sheet of(Kind kind, std::uint32_t first, std::span<const T> items, std::uint32_t tag = 0) {
    return {kind, tag, first, {reinterpret_cast<const char*>(items.data()), items.size_bytes()}};
  }

  /// How many of `T` it holds. Throws unless they fit in an array of `room`.
  template <class T>
  std::size_t count(std::size_t room) const {
    if (first + bytes.size() / sizeof(T) > room) throw RunError{"a sheet does not fit its block"};
    return bytes.size() / sizeof(T);
  }
  template <class T>
  T item(std::size_t i) const {
    T value;
    std::memcpy(&value, bytes.data() + i * sizeof(T), sizeof(T));
    return value;
  }
};

/// A step's sheets, whatever its program's types.
class SheetPost {
 public:
  template <class V, class M, class S, class T>
  SheetPost(TypedStep<V, M, S, T>& step)
      : step_{&step},
        arrived_{step.sheets()},
        post_{[&step](BlockIndex to, std::size_t messages, double key) -> Bytes& {
          return step.post_sheet(to, messages, key);
        }} {}

  BlockStep& step() const { return *step_; }
  std::vector<Sheet> arrived(Sheet::Kind kind) const;

  /// It is counted as `messages`, and wakes its block as a message of that key would.
  void send(BlockIndex to, const Sheet& sheet, std::size_t messages, double key = no_key) const;

 private:
  BlockStep* step_;
  std::span<const char> arrived_;
  std::function<Bytes&(BlockIndex, std::size_t, double)> post_;
};

/// Gathers a run of `T` for each block that is written to. Keep it in the step's scratch.
template <class T>
class SheetDrafts {
 public:
  struct Draft {
    std::uint32_t first = 0;
    std::size_t messages = 0;
    Buffer<T> items;
  };

  /// Counts more messages for the block. `first` matters only for its first.
  Draft& add(BlockIndex to, std::uint32_t first, std::size_t messages = 1) {
    if (to >= drafts_.size()) drafts_.resize(to + std::size_t{1});
    Draft& draft = drafts_[to];
    if (std::exchange(draft.messages, draft.messages + messages) == 0) {
      draft.first = first;
      open_.push_back(to);
    }
    return draft;
  }

  void send(const SheetPost& post, Sheet::Kind kind, std::uint32_t tag = 0, double key = no_key) {
    for (const BlockIndex to : open_) {
      auto& [first, messages, items] = drafts_[to];
      post.send(to, Sheet::of<T>(kind, first, items, tag), std::exchange(messages, 0), key);
      items.clear();
    }
    open_.clear();
  }

 private:
  std::vector<Draft> drafts_;
  Buffer<BlockIndex> open_;
};

/// Whether one other block has the ghosts of the whole boundary, so that nothing need be gathered.
inline bool is_wholly_copied(const BlockStep& step) {
  return step.block_count() == 2 && !step.block().copies.empty();
}

/// Mails every boundary vertex's item, which is plain data, to its ghosts.
template <class T>
void publish_all(const SheetPost& post, std::span<const T> items) {
  const Block& block = post.step().block();
  if (is_wholly_copied(post.step())) {
    const auto [to, first] = block.copies[0];
    return post.send(to, Sheet::of(Sheet::Kind::items, first, items.first(block.boundary)),
                     block.boundary);
  }
  auto& drafts = post.step().scratch<SheetDrafts<T>>();
  for (Vertex v = 0; v < block.boundary; ++v) {
    for (const auto [to, ghost] : block.copies_of(v))
      drafts.add(to, ghost).items.push_back(items[v]);
  }
  drafts.send(post, Sheet::Kind::items);
}

/// Puts what `publish_all` has sent in the ghosts' places.
template <class T>
void read_published(const SheetPost& post, std::span<T> items) {
  for (const Sheet& sheet : post.arrived(Sheet::Kind::items)) {
    const std::size_t count = sheet.count<T>(items.size());
    std::memcpy(items.data() + sheet.first, sheet.bytes.data(), count * sizeof(T));
  }
}

}  // namespace blockgraph

// One block's messages between supersteps. A vertex is listed when its first message comes, so a
// superstep costs its active vertices and their messages, whatever the size of the block.
#pragma once

#include "blockgraph/program/pregel/vertex_program.hpp"

namespace blockgraph::pregel {

template <class P>
class Mailboxes {
  using Message = P::Message;
  using Combined = std::conditional_t<Combines<P>, Message, Nothing>;

  struct Box {
    std::uint32_t tally = 0;  ///< Twice the messages, plus one if the vertex is awake without any.
    [[no_unique_address]] Combined message{};
  };

 public:
  /// Whether a message can be dropped in with no branch, and may be dropped at `sink()`.
  static constexpr bool is_plain = Combines<P> && std::is_trivially_copyable_v<Message>;

  /// What lasts from step to step.
  struct Kept {
    List<Box> boxes;
    Buffer<Vertex> listed;
    Letters<Message> loose;  ///< The messages, if they cannot be combined in the boxes.
  };

  /// The vertices whose turn it is, and their messages.
  struct Batch {
    Buffer<Vertex> vertices;
    List<Box> boxes;
    List<Message> messages;
    Buffer<Vertex> ghosts;
  };

  Mailboxes(Kept& kept, Batch& batch, const Block& block)
      : kept_{kept}, batch_{batch}, owned_{block.owned}, sink_{block.size()} {
    if (kept.boxes.empty()) {
      kept.boxes.resize(sink_ + std::size_t{1}, Box{});
      kept.boxes[sink_].tally = 1;
    }
    kept.listed.reserve(sink_ + std::size_t{1});
    boxes_ = kept.boxes.data();
    end_ = kept.listed.end();
    batch.ghosts.clear();
  }

  Vertex sink() const { return sink_; }

  void wake(Vertex v) {
    *end_ = v;
    end_ += boxes_[v].tally == 0;
    boxes_[v].tally |= 1;
  }

  /// Without a combiner, `v` must not be a ghost.
  void drop(Vertex v, Message message) {
    Box& box = boxes_[v];
    const std::uint32_t tally = box.tally;
    *end_ = v;
    end_ += tally == 0;
    box.tally = tally + 2;
    if constexpr (is_plain) {
      const std::array<Message, 2> choice{message, P::combine(box.message, message)};
      box.message = choice[opaque(tally) > 1];
    } else if constexpr (Combines<P>) {
      box.message =
          tally > 1 ? P::combine(std::move(box.message), std::move(message)) : std::move(message);
    } else {
      kept_.loose.push_back({v, std::move(message)});
    }
  }

  /// Sets listed ghosts aside for `send_ghosts`. Returns whether any owned vertex is listed.
  bool settle() {
    Buffer<Vertex>& listed = kept_.listed;
    Buffer<Vertex>& ghosts = batch_.ghosts;
    ghosts.reserve(ghosts.size() + static_cast<std::size_t>(end_ - listed.data()));
    Vertex* stays = listed.data();
    Vertex* leaves = ghosts.end();
    for (const Vertex v : std::span{listed.data(), end_}) {
      *stays = *leaves = v;
      stays += v < owned_;
      leaves += v >= owned_;
    }
    end_ = stays;
    listed.resize(static_cast<std::size_t>(stays - listed.data()));
    ghosts.resize(static_cast<std::size_t>(leaves - ghosts.data()));
    return !listed.empty();
  }

  /// Calls `send(ghost, message, how many were combined in it)`.
  template <class Send>
  void send_ghosts([[maybe_unused]] const Send& send) {
    if constexpr (Combines<P>) {
      for (const Vertex v : batch_.ghosts)
        send(v, std::move(boxes_[v].message), std::exchange(boxes_[v].tally, 0) / 2);
    }
  }

  /// Gives the turn to the listed vertices, which must all be owned. If `early`, each one's box
  /// stays open until `messages` is called for it.
  std::span<const Vertex> take(bool early) {
    Buffer<Vertex>& due = batch_.vertices;
    const auto count = static_cast<std::size_t>(end_ - kept_.listed.data());
    due.resize(count + 1);
    if (count > owned_ / 8) {
      // In the order of the block, their values and edges are read straight through.
      Vertex* next = due.data();
      for (Vertex v = 0; v < owned_; ++v) {
        *next = v;
        next += boxes_[v].tally != 0;
      }
    } else {
      std::copy(kept_.listed.data(), end_, due.data());
    }
    due.resize(count);
    end_ = kept_.listed.data();

    early_ = early && Combines<P>;
    if (batch_.boxes.size() < count) batch_.boxes.resize(count);
    taken_ = batch_.boxes.data();
    if constexpr (!Combines<P>) {
      sort_loose();
    } else if (!early) {
      for (std::size_t i = 0; i < count; ++i) close(due[i], taken_[i]);
    }
    return due;
  }

  /// Those of `v`, which has this place in the turn.
  std::span<Message> messages(std::size_t place, [[maybe_unused]] Vertex v) {
    Box& box = taken_[place];
    if constexpr (Combines<P>) {
      if (early_) close(v, box);
      return {&box.message, box.tally > 1 ? 1U : 0U};
    } else {
      Message* all = batch_.messages.data();
      return {all + (place == 0 ? 0 : taken_[place - 1].tally), all + box.tally};
    }
  }

 private:
  void close(Vertex v, Box& into) {
    into = std::move(boxes_[v]);
    boxes_[v].tally = 0;
  }

  /// A counting sort. Each tally in the batch becomes the end of its vertex's messages.
  void sort_loose() {
    if (kept_.loose.size() > INT32_MAX) throw RunError{"it got over 2^31 messages in a superstep"};
    std::uint32_t start = 0;
    for (const Vertex v : batch_.vertices) start += std::exchange(boxes_[v].tally, start) / 2;
    batch_.messages.resize(start);
    for (auto& [v, message] : kept_.loose) batch_.messages[boxes_[v].tally++] = std::move(message);
    kept_.loose.clear();
    for (std::size_t i = 0; i < batch_.vertices.size(); ++i) close(batch_.vertices[i], taken_[i]);
  }

  Kept& kept_;
  Batch& batch_;
  Box* boxes_;
  Box* taken_ = nullptr;
  Vertex* end_;
  std::size_t owned_;
  std::size_t sink_;
  bool early_ = false;
};

}  // namespace blockgraph::pregel

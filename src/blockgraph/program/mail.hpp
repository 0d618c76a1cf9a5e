// One worker's mail: a list of letters for each block. Its cost follows the letters,
// never the blocks' sizes.
#pragma once

#include <bit>
#include <vector>

#include "blockgraph/graph/block.hpp"
#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

/// A message as it arrives: for an owned vertex if it was sent, for a ghost if it was published.
template <class Message>
struct Letter {
  Vertex vertex;
  Message message;
};

template <class Message>
struct Parcel {
  Address to;
  Message message;
};

/// The messages that start a run.
template <class Message>
struct Mail : std::vector<Parcel<Message>> {
  using std::vector<Parcel<Message>>::vector;
  Mail(Address to, Message message) { this->push_back({to, std::move(message)}); }
};

/// The same message for each address.
template <class Message>
Mail<Message> mail_to(const std::vector<Address>& addresses, const Message& message) {
  Mail<Message> mail;
  for (const Address to : addresses) mail.push_back({to, message});
  return mail;
}

template <class T>
using List = std::conditional_t<std::is_trivially_copyable_v<T>, Buffer<T>, std::vector<T>>;

template <class Message>
using Letters = List<Letter<Message>>;

/// Mail in bulk: see `TypedStep::post_sheet`.
struct Sheets {
  Bytes bytes;
  std::size_t messages = 0;  ///< That they stand for.
};

/// What steps write to: letters wait here until the schedule lets them move.
template <class Message>
class Outbox {
 public:
  explicit Outbox(std::size_t blocks = 0) : trays_(blocks) {}
  void cover(std::size_t blocks) { trays_.resize(std::max(trays_.size(), blocks)); }

  void post(Address to, Message message) {
    Tray& tray = trays_[to.block];
    if (tray.letters.size() == tray.announced) touched_.push_back(to.block);
    tray.letters.push_back({to.vertex, std::move(message)});
  }

  /// Notes that a letter just posted to `block` stands for `count` more, which were combined in it.
  void count_combined(BlockIndex block, std::size_t count) { trays_[block].combined += count; }

  /// Calls `notice(block, letters, combined)` with what was posted since the last call.
  template <class Notice>
  void announce(const Notice& notice) {
    for (const BlockIndex block : touched_) {
      Tray& tray = trays_[block];
      const std::span<const Letter<Message>> all{tray.letters};
      notice(block, all.subspan(std::exchange(tray.announced, all.size())),
             std::exchange(tray.combined, 0));
    }
    touched_.clear();
  }

  /// The letters for a block. The caller must leave the list empty.
  Letters<Message>& collect(BlockIndex block) {
    trays_[block].announced = 0;
    return trays_[block].letters;
  }

  /// The same for its sheets, which their writers announce.
  Sheets& sheets(BlockIndex block) { return trays_[block].sheets; }

 private:
  struct Tray {
    Letters<Message> letters;
    Sheets sheets;
    std::size_t announced = 0;
    std::size_t combined = 0;
  };
  std::vector<Tray> trays_;
  Buffer<BlockIndex> touched_;
};

/// Where each vertex's letter lies in a list. All entries are `none` between uses.
struct LetterIndex {
  static constexpr std::uint32_t none = UINT32_MAX;
  Buffer<std::uint32_t> places;

  std::uint32_t* covering(std::size_t vertices) {
    if (places.size() < vertices) places.resize(vertices, none);
    return places.data();
  }
};

template <class Message>
bool strictly_ascending(const Letters<Message>& letters) {
  return std::ranges::adjacent_find(letters, std::greater_equal<>{}, &Letter<Message>::vertex) ==
         letters.end();
}

/// Leaves one letter for each vertex.
template <class Message, class Combine>
void combine_letters(Letters<Message>& letters, std::uint32_t* place_of, const Combine& combine) {
  if (strictly_ascending<Message>(letters)) return;
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    std::uint32_t& place = place_of[letters[i].vertex];
    if (place != LetterIndex::none) {
      letters[place].message =
          combine(std::move(letters[place].message), std::move(letters[i].message));
    } else if (place = kept++; place != i) {
      letters[place] = std::move(letters[i]);
    }
  }
  letters.resize(kept);
  for (const auto& letter : letters) place_of[letter.vertex] = LetterIndex::none;
}

}  // namespace blockgraph

// One block's letters on the wire: which vertices, in the smallest of four forms, then the
// messages. Boundary vertices are numbered first and ghosts by owner, so the span is a narrow one.
#pragma once

#include "blockgraph/program/mail.hpp"

namespace blockgraph {

enum class VertexForm : std::uint8_t { all, bitmap, short_offsets, long_offsets };

struct LetterSpan {
  std::uint32_t count = 0;
  Vertex first = 0;
  std::uint32_t width = 0;

  std::size_t bitmap_words() const { return (std::size_t{width} + 63) / 64; }

  /// `distinct` says that no vertex has two letters, which the first two forms need.
  VertexForm smallest_form(bool distinct) const {
    const std::size_t offset_bytes = width <= 1 << 16 ? 2 : 4;
    if (distinct && count == width) return VertexForm::all;
    if (distinct && bitmap_words() * 8 < count * offset_bytes) return VertexForm::bitmap;
    return offset_bytes == 2 ? VertexForm::short_offsets : VertexForm::long_offsets;
  }
};

/// `letters` must not be empty. `place_of` is a `LetterIndex` that covers their vertices.
template <class Message>
void encode_letters(Bytes& out, const Letters<Message>& letters, bool combined,
                    std::uint32_t* place_of) {
  if (letters.size() > UINT32_MAX) throw RunError{"a block got over 2^32 messages in one round"};
  Vertex least = UINT32_MAX;
  Vertex greatest = 0;
  for (const auto& letter : letters) {
    least = std::min(least, letter.vertex);
    greatest = std::max(greatest, letter.vertex);
  }
  const LetterSpan span{static_cast<std::uint32_t>(letters.size()), least, greatest - least + 1};
  const bool ascending = strictly_ascending<Message>(letters);
  const VertexForm form = span.smallest_form(combined || ascending);
  encode(out, span);
  encode(out, form);

  std::vector<std::uint64_t> bitmap;
  if (form == VertexForm::bitmap) {
    bitmap.resize(span.bitmap_words());
    for (const auto& [v, message] : letters)
      bitmap[(v - least) / 64] |= std::uint64_t{1} << (v - least) % 64;
    encode_each<std::uint64_t>(out, bitmap);
  } else if (form == VertexForm::short_offsets) {
    for (const auto& letter : letters)
      encode(out, static_cast<std::uint16_t>(letter.vertex - least));
  } else if (form == VertexForm::long_offsets) {
    for (const auto& letter : letters) encode(out, letter.vertex - least);
  }

  if (ascending || form > VertexForm::bitmap) {
    for (const auto& letter : letters) encode(out, letter.message);
    return;
  }
  for (std::uint32_t i = 0; i < span.count; ++i) place_of[letters[i].vertex] = i;
  const auto emit = [&](std::size_t offset) {
    encode(out, letters[std::exchange(place_of[least + offset], LetterIndex::none)].message);
  };
  if (form == VertexForm::all) {
    for (std::size_t offset = 0; offset < span.width; ++offset) emit(offset);
  }
  for (std::size_t word = 0; word < bitmap.size(); ++word) {
    for (auto left = bitmap[word]; left != 0; left &= left - 1)
      emit(word * 64 + std::countr_zero(left));
  }
}

/// Appends to `letters`. Throws if the bytes name a vertex that is not below `vertices`.
template <class Message>
void decode_letters(Decoder& in, Vertex vertices, Letters<Message>& letters) {
  const auto require = [](bool sound) {
    if (!sound) throw RunError{"a worker received a malformed batch of messages"};
  };
  const auto span = in.read<LetterSpan>();
  const auto form = in.read<VertexForm>();
  require(std::uint64_t{span.first} + span.width <= vertices && form <= VertexForm::long_offsets);
  if (form > VertexForm::bitmap) {
    in.expect(span.count);
  } else {
    require(span.count <= span.width);
  }
  letters.resize(letters.size() + span.count);
  const auto fresh = std::span{letters}.last(span.count);
  std::size_t filled = 0;
  const auto add = [&](std::size_t offset) {
    require(offset < span.width && filled < fresh.size());
    fresh[filled++].vertex = span.first + static_cast<Vertex>(offset);
  };
  if (form == VertexForm::bitmap) {
    for (std::size_t word = 0; word < span.bitmap_words(); ++word) {
      for (auto left = in.read<std::uint64_t>(); left != 0; left &= left - 1) {
        add(word * 64 + std::countr_zero(left));
      }
    }
    require(filled == fresh.size());
  }
  while (filled < fresh.size()) {
    if (form == VertexForm::all) {
      add(filled);
    } else {
      add(form == VertexForm::short_offsets ? in.read<std::uint16_t>() : in.read<std::uint32_t>());
    }
  }
  for (auto& letter : fresh) in.read(letter.message);
}

}  // namespace blockgraph

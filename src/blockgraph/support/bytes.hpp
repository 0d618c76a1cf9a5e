// The one encoding of values as bytes, for messages, results, checkpoints and the store's
// directory. Plain data is copied as it lies; containers carry a length; other structs go by field.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "blockgraph/support/buffer.hpp"
#include "blockgraph/support/error.hpp"

namespace blockgraph {

using Bytes = Buffer<char>;

namespace detail {

template <class T>
inline constexpr bool is_sequence = std::is_same_v<T, std::string>;
template <class T>
inline constexpr bool is_sequence<std::vector<T>> = !std::is_same_v<T, bool>;

template <class T>
inline constexpr bool is_sequence<Buffer<T>> = true;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Any other container, such as a map, a set or a deque.
template <class T>
concept Collection = requires(T all, T::value_type item) {
  all.insert(all.end(), std::move(item));
  all.size();
  all.clear();
};

/// What a collection's element is read as: a map's has a constant key.
template <class T>
struct Writable {
  using type = T;
};
template <class Key, class Item>
struct Writable<std::pair<const Key, Item>> {
  using type = std::pair<Key, Item>;
};

/// A class can list its own members: `auto fields() { return std::tie(...); }`. A list that it only
/// inherits would leave its own members out.
template <class T>
concept ListsFields = requires {
  requires std::is_same_v<decltype(&T::fields), decltype(std::declval<T&>().fields()) (T::*)()>;
};

template <class T>
struct AnyBaseOf {
  template <class Base>
    requires std::is_base_of_v<Base, T> && (!std::is_same_v<Base, T>)
  operator Base() const;
};

/// One whose members a structured binding can name.
template <class T>
concept PlainStruct = std::is_aggregate_v<T> && !requires { T{AnyBaseOf<T>{}}; };

struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, class... Fields>
constexpr std::size_t field_count() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
    return field_count<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

inline constexpr std::size_t most_fields = 10;

template <class T>
auto fields(T& whole) {
  constexpr std::size_t count = field_count<std::remove_const_t<T>>();
  if constexpr (count == 1) {
    auto& [a] = whole;
    return std::tie(a);
  } else if constexpr (count == 2) {
    auto& [a, b] = whole;
    return std::tie(a, b);
  } else if constexpr (count == 3) {
    auto& [a, b, c] = whole;
    return std::tie(a, b, c);
  } else if constexpr (count == 4) {
    auto& [a, b, c, d] = whole;
    return std::tie(a, b, c, d);
  } else if constexpr (count == 5) {
    auto& [a, b, c, d, e] = whole;
    return std::tie(a, b, c, d, e);
  } else if constexpr (count == 6) {
    auto& [a, b, c, d, e, f] = whole;
    return std::tie(a, b, c, d, e, f);
  } else if constexpr (count == 7) {
    auto& [a, b, c, d, e, f, g] = whole;
    return std::tie(a, b, c, d, e, f, g);
  } else if constexpr (count == 8) {
    auto& [a, b, c, d, e, f, g, h] = whole;
    return std::tie(a, b, c, d, e, f, g, h);
  } else if constexpr (count == 9) {
    auto& [a, b, c, d, e, f, g, h, i] = whole;
    return std::tie(a, b, c, d, e, f, g, h, i);
  } else {
    auto& [a, b, c, d, e, f, g, h, i, j] = whole;
    return std::tie(a, b, c, d, e, f, g, h, i, j);
  }
}

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

/// The members of a pair, tuple or struct, as something that `std::apply` accepts.
template <class T>
decltype(auto) members(T& whole) {
  if constexpr (ListsFields<std::remove_const_t<T>>) {
    return const_cast<std::remove_const_t<T>&>(whole).fields();
  } else if constexpr (TupleLike<std::remove_const_t<T>>) {
    return whole;
  } else {
    return fields(whole);
  }
}

template <class T>
constexpr bool encodable() {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return !std::is_pointer_v<T>;
  } else if constexpr (is_sequence<T> || is_optional<T> || Collection<T>) {
    return encodable<typename Writable<typename T::value_type>::type>();
  } else if constexpr (ListsFields<T> || TupleLike<T> ||
                       (PlainStruct<T> && field_count<T>() <= most_fields)) {
    using Members = std::remove_reference_t<decltype(members(std::declval<T&>()))>;
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (encodable<std::remove_cvref_t<std::tuple_element_t<I, Members>>>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<Members>>{});
  } else {
    return false;
  }
}

}  // namespace detail

template <class T>
concept Encodable = detail::encodable<T>();

template <class T>
void encode(Bytes& out, const T& value);

/// Appends the items, without their number.
template <class T>
void encode_each(Bytes& out, std::span<const T> items) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    out.append({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
  } else {
    for (const T& item : items) encode(out, item);
  }
}

template <class T>
void encode(Bytes& out, const T& value) {
  if constexpr (std::is_empty_v<T>) {
    return;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    std::memcpy(out.extend(sizeof value), &value, sizeof value);
  } else if constexpr (detail::is_sequence<T>) {
    if (value.size() > UINT32_MAX) throw RunError{"a vector or string has over 2^32 elements"};
    encode(out, static_cast<std::uint32_t>(value.size()));
    encode_each<typename T::value_type>(out, value);
  } else if constexpr (detail::is_optional<T>) {
    encode(out, std::uint8_t{value.has_value()});
    if (value) encode(out, *value);
  } else if constexpr (detail::Collection<T>) {
    encode(out, std::uint64_t{value.size()});
    for (const typename T::value_type& item : value) encode(out, item);
  } else {
    std::apply([&](const auto&... member) { (encode(out, member), ...); }, detail::members(value));
  }
}

/// Reads what `encode` wrote. It never reads past its bytes and assumes no alignment.
class Decoder {
 public:
  explicit Decoder(std::span<const char> bytes) : rest_{bytes} {}

  bool done() const { return rest_.empty(); }

  /// Throws unless `count` more bytes remain.
  void expect(std::size_t count) const {
    if (count > rest_.size()) throw RunError{"encoded data ends before its last value"};
  }

  std::span<const char> take(std::size_t count) {
    expect(count);
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <class T>
  void read(T& value) {
    if constexpr (std::is_empty_v<T>) {
      return;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    } else if constexpr (detail::is_sequence<T>) {
      const std::size_t count = read<std::uint32_t>();
      if constexpr (!std::is_empty_v<typename T::value_type>) expect(count);
      value.resize(count);
      read_each<typename T::value_type>(value);
    } else if constexpr (detail::is_optional<T>) {
      value.reset();
      if (read<std::uint8_t>() != 0) read(value.emplace());
    } else if constexpr (detail::Collection<T>) {
      value.clear();
      auto left = read<std::uint64_t>();
      for (expect(left); left > 0; --left)
        value.insert(value.end(), read<typename detail::Writable<typename T::value_type>::type>());
    } else {
      std::apply([&](auto&... member) { (read(member), ...); }, detail::members(value));
    }
  }

  template <class T>
  T read() {
    T value{};
    read(value);
    return value;
  }

  template <class T>
  void read_each(std::span<T> items) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      const auto bytes = take(items.size_bytes());
      std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(items.data()));
    } else {
      for (T& item : items) read(item);
    }
  }

 private:
  std::span<const char> rest_;
};

}  // namespace blockgraph

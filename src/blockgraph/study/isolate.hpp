// Work in a process of its own, so that its crash, its endless loop and its memory are its alone.
#pragma once

#include <functional>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

using Post = std::function<void(std::span<const char>)>;

/// Runs `body` in a child process, and passes all that it posts to `hear`. Rethrows its error with
/// the same type. Throws a `RunError` that starts with `what` if it dies, or shows no sign of life
/// for `limit` seconds. Calls may nest: waiting for an inner one is a sign of life.
void isolate(const std::string& what, double limit, const std::function<void(const Post&)>& body,
             const Post& hear);

/// Gives the isolated work that calls it its whole time limit again.
void still_working();

template <Encodable T>
Bytes encoded(const T& value) {
  Bytes bytes;
  encode(bytes, value);
  return bytes;
}

/// The same, for work with one result.
template <class Body>
auto isolated(const std::string& what, double limit, const Body& body) {
  decltype(body()) result;
  isolate(
      what, limit, [&](const Post& post) { post(encoded(body())); },
      [&](std::span<const char> bytes) { Decoder{bytes}.read(result); });
  return result;
}

}  // namespace blockgraph

#pragma once

namespace blockgraph {

/// The same value, which the optimiser can no longer relate to the original. Where two results hang
/// on one comparison it would otherwise join them in a branch, and no predictor can learn a branch
/// such as "is this vertex new?".
template <class T>
T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace blockgraph

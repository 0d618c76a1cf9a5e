// Queries and their answers as JSON. docs/service.md describes both.
#pragma once

#include "blockgraph/query/service/desk.hpp"
#include "blockgraph/query/service/http.hpp"

namespace blockgraph {

inline constexpr std::size_t largest_batch = 10'000;

struct AskedBatch {
  std::vector<Asked> queries;
  bool is_list = false;
};

/// From the body of a POST, or else from the address. What is not JSON is one malformed query.
/// A list is read no further than one query past the largest batch.
AskedBatch read_batch(const HttpRequest& request, const Syntax& syntax);

HttpResponse respond_to(const AskedBatch& batch, const Oracle& oracle);

/// The code of a response to a single query.
int code_of(Status status);

/// What is served, and how to ask.
HttpResponse describe(const Oracle& oracle);

}  // namespace blockgraph

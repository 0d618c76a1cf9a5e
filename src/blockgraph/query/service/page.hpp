#pragma once

#include "blockgraph/query/service/wire.hpp"

namespace blockgraph {

/// A form for trying queries, with the answer to the last one unless that is null. It has no
/// script.
HttpResponse page(const Oracle& oracle, const HttpRequest& request, const Asked* asked);

}  // namespace blockgraph

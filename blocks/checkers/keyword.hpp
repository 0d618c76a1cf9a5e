#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// It uses no index: each query looks at every vertex.
AnswerCheck check_keyword(Serial& serial);

}  // namespace blockgraph

#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// It uses no index: each query looks at every element.
AnswerCheck check_xml(Serial& serial);

}  // namespace blockgraph

// The serial checkers of keyword queries. They use no index: each query looks at every vertex.
#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

AnswerCheck check_xml(Serial& serial);
AnswerCheck check_keyword(Serial& serial);

}  // namespace blockgraph

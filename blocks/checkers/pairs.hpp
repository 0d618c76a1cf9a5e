// The serial checkers of queries between two vertices.
#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

AnswerCheck check_hops(Serial& serial);
AnswerCheck check_path(Serial& serial);
AnswerCheck check_reach(Serial& serial);

}  // namespace blockgraph

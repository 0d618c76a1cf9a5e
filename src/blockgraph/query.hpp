// Everything that the author of a query program needs.
#pragma once

#include "blockgraph/program/query/program.hpp"
#include "blockgraph/program/query/vertex_query.hpp"

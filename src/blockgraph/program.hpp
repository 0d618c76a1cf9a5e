// Everything that the author of a block program needs.
#pragma once

#include "blockgraph/program/commonest.hpp"
#include "blockgraph/program/inner_triangles.hpp"
#include "blockgraph/program/neighbour_sums.hpp"
#include "blockgraph/program/parents.hpp"
#include "blockgraph/program/pieces.hpp"
#include "blockgraph/program/program.hpp"
#include "blockgraph/program/search.hpp"

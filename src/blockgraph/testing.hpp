// For the tests of a block program.
#pragma once

#include "blockgraph/job/check.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/test_graph.hpp"

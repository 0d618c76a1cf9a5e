// The engine as a library: load or build a graph, partition it, run a program, read the values.
#pragma once

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/prepare.hpp"
#include "blockgraph/job/run.hpp"
#include "blockgraph/program.hpp"

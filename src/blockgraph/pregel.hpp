// Everything that the author of a vertex program needs.
#pragma once

#include "blockgraph/program/pregel/register.hpp"

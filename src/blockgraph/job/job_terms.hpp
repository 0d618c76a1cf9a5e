// What makes two jobs the same: for the ranks of a cluster, and for a job and its checkpoint.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/support/terms.hpp"

namespace blockgraph {

/// The program, its parameters and its plugin's contents.
Terms program_terms(const Job& job, const ProgramEntry& entry, const Params& params);

/// The job's other settings, and the contents of its inputs. Hosts may have those at different
/// paths.
Terms cluster_terms(const Job& job, Ranks& ranks);

/// The blocks as far as the program reads them, whichever ranks hold them.
Terms graph_terms(const BlockGraph& graph, const BoundProgram& program, Ranks& ranks);

/// Throws on every rank, unless all have the same terms.
void agree(const Terms& own, Ranks& ranks);

}  // namespace blockgraph

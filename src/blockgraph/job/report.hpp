#pragma once

#include "blockgraph/job/run_job.hpp"

namespace blockgraph {

/// The JSON report of a job. docs/jobs.md lists its fields.
std::string report_text(const Job& job, const Outcome& outcome);

}  // namespace blockgraph

#pragma once

#include <map>
#include <optional>
#include <string>

namespace blockgraph {

/// What two parties must agree on, by name: the ranks of a job, or a job and its checkpoint.
using Terms = std::map<std::string, std::string>;

/// Such as "program.source is '1' in this job, but '2' in the checkpoint". None if they agree.
std::optional<std::string> disagreement(const Terms& ours, const std::string& our_place,
                                        const Terms& theirs, const std::string& their_place);

}  // namespace blockgraph

// The files that stand beside a graph in an archive or a folder, and only describe it.
#pragma once

#include <string>

namespace blockgraph {

/// Whether a name in lower case ends as those of tables and graphs do. `.txt` says nothing.
bool has_data_extension(const std::string& name);

/// For the summary: `file`, in the archive or folder `place`, was not read.
std::string passed_over_note(const std::string& file, const std::string& place);

}  // namespace blockgraph

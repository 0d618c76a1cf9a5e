#include "blockgraph/io/companions.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {

bool has_data_extension(const std::string& name) {
  constexpr std::array extensions{".csv",      ".tsv", ".e",       ".el",  ".wel",    ".edges",
                                  ".edgelist", ".adj", ".adjlist", ".gr",  ".dimacs", ".graph",
                                  ".metis",    ".mtx", ".graphml", ".gml", ".net",    ".nt",
                                  ".nq",       ".ttl", ".trig"};
  return std::ranges::any_of(extensions, [&](const char* end) { return name.ends_with(end); });
}

std::string passed_over_note(const std::string& file, const std::string& place) {
  return fmt::format("{} in {} was not read, since its name is that of a description", quote(file),
                     place);
}

}  // namespace blockgraph

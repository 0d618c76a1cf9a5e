#include "blockgraph/support/error.hpp"

#include <cerrno>
#include <system_error>

namespace blockgraph {

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace blockgraph

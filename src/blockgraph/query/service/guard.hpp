// Who may ask. On loopback the danger is a web page in a browser on the same machine; on any other
// address it is anyone who can connect.
#pragma once

#include <vector>

#include "blockgraph/job/schema.hpp"
#include "blockgraph/query/service/http.hpp"

namespace blockgraph {

class Guard {
 public:
  /// Throws a `UsageError` if the address needs a token and there is none.
  Guard(const ServeOptions& options, bool on_loopback);

  /// None if the request may go on.
  std::optional<HttpResponse> screen(const HttpRequest& request) const;

 private:
  std::string own_name_;
  bool on_loopback_;
  std::vector<std::string> passes_;  ///< The `Authorization` headers that hold the token.
};

}  // namespace blockgraph

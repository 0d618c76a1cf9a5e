// Requests and responses, as the service sees them. Only conversation.cpp knows Boost.Beast.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

inline constexpr std::size_t largest_request_body = 1 << 20;

struct HttpRequest {
  std::string method;
  std::string path;
  std::multimap<std::string, std::string> parameters;
  std::string host;
  std::string origin;
  std::string authorization;
  std::string body;
};

struct HttpResponse {
  int code = 200;
  std::string body;
  const char* type = "application/json";
  std::map<std::string, std::string> headers;
};

/// `{"status": ..., "error": ...}`.
HttpResponse refusal(int code, std::string_view status, std::string_view error);

/// Called from many threads at once.
struct HttpHandlers {
  /// May refuse a request before its body is read.
  std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
  std::function<HttpResponse(const HttpRequest&)> respond;
  /// Hears the code of every response.
  std::function<void(int)> count;
};

/// Answers one client's requests until it leaves or falls silent, or `stop` becomes readable.
void converse(const Descriptor& socket, const Descriptor& stop, const HttpHandlers& handlers);

/// The `Authorization` header that a browser sends for this user and password.
std::string basic_authorization(const std::string& user, const std::string& password);

}  // namespace blockgraph

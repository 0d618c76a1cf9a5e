// cpp-httplib parses and formats. Its own sockets put no bound on a request's head, on a chunked
// body or on the time that either takes, so it reads and writes through a stream that does.
#include <httplib.h>
#include <poll.h>

#include "blockgraph/engine/feed.hpp"
#include "blockgraph/query/service/http.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t largest_head = 32 << 10;
constexpr int idle_seconds = 10;      ///< Between requests.
constexpr int transfer_seconds = 10;  ///< For a whole request, or a whole response.
constexpr int parting_seconds = 1;

class BoundedStream final : public httplib::Stream {
 public:
  explicit BoundedStream(const Descriptor& socket) : socket_{socket.number()} {}

  /// False if none comes. One that has begun to arrive is in flight, and outranks a stop.
  bool await_request(const Descriptor& stop) {
    std::array<pollfd, 2> watched{{{socket_, POLLIN, 0}, {stop.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), waiting_.empty() ? 1000 * idle_seconds : 0);
    is_last = watched[1].revents != 0;
    allowance = largest_head;
    deadline_ = clock_seconds() + transfer_seconds;
    return !waiting_.empty() || watched[0].revents != 0;
  }

  ssize_t read(char* into, std::size_t size) override {
    is_too_large = allowance == 0;
    // A client may be waiting for "100 Continue".
    if (is_too_large || (waiting_.empty() && (!flush() || !fill()))) return -1;
    const std::size_t count = waiting_.copy(into, std::min(size, allowance));
    waiting_.remove_prefix(count);
    allowance -= count;
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    out_.append(bytes, size);
    return static_cast<ssize_t>(size);
  }

  bool flush() {
    const double deadline = clock_seconds() + transfer_seconds;
    const std::string out = std::exchange(out_, {});
    for (std::string_view rest = out; !rest.empty();) {
      const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && !may_retry(POLLOUT, deadline)) return false;
      rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
    return true;
  }

  /// Closing a socket with bytes unread resets it, and the client could lose its response.
  void part() {
    shutdown(socket_, SHUT_WR);
    deadline_ = clock_seconds() + parting_seconds;
    while (clock_seconds() < deadline_ && fill()) {
    }
  }

  bool is_late() const { return clock_seconds() >= deadline_; }

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  /// The library would refuse a number that `select` cannot take, though only `poll` is used here.
  socket_t socket() const override { return INVALID_SOCKET; }

  std::size_t allowance = 0;  ///< Bytes that the request may still take.
  bool is_too_large = false;
  bool is_last = false;

 private:
  bool may_retry(short event, double deadline) const {
    pollfd watched{socket_, event, 0};
    const double left = deadline - clock_seconds();
    return (errno == EAGAIN || errno == EINTR) && left > 0 &&
           poll(&watched, 1, static_cast<int>(1000 * left) + 1) != 0;
  }

  bool fill() {
    ssize_t count = 0;
    while ((count = recv(socket_, in_.data(), in_.size(), 0)) < 0 && may_retry(POLLIN, deadline_)) {
    }
    waiting_ = {in_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
    return count > 0;
  }

  int socket_;
  double deadline_ = 0;
  std::array<char, 16 << 10> in_{};
  std::string_view waiting_;
  std::string out_;
};

HttpResponse too_large() {
  return refusal(413, "malformed", "a request's body may have at most 1 MiB. Send smaller batches");
}

class Conversation final : httplib::Server {
 public:
  Conversation(const Descriptor& socket, const HttpHandlers& handlers)
      : stream_{socket}, handlers_{handlers} {
    set_pre_routing_handler(
        [this](const auto& request, auto& response) { return screen(request, response); });
    Post("/", [this](const httplib::Request& request, httplib::Response& response) {
      request_.body = request.body;
      give(request.body.size() > largest_request_body ? too_large() : handlers_.respond(request_),
           response);
    });
    set_exception_handler([](const auto& /*request*/, auto& response, const auto& /*error*/) {
      give(refusal(500, "failed", "the service could not make the response"), response);
    });
    set_error_handler(HandlerWithResponse{
        [this](const auto& /*request*/, auto& response) { return explain(response); }});
    set_post_routing_handler([this](const auto& /*request*/, httplib::Response& response) {
      handlers_.count(response.status);
      response.headers.erase("Keep-Alive");
      response.headers.erase("Connection");
      response.set_header("Connection", stream_.is_last || !stays_open_ ? "close" : "keep-alive");
      response.set_header("X-Content-Type-Options", "nosniff");
    });
  }

  void hold(const Descriptor& stop) {
    while (stream_.await_request(stop)) {
      bool closing = false;
      has_head_ = stays_open_ = false;
      const bool served = process_request(stream_, false, closing, [&](httplib::Request& request) {
        stays_open_ = !closing;
        take_head(request);
      });
      if (!stream_.flush() || !served) return;
      if (stream_.is_last || !stays_open_) return stream_.part();
    }
  }

 private:
  static void give(HttpResponse ours, httplib::Response& response) {
    response.status = ours.code;
    response.body = std::move(ours.body);
    response.set_header("Content-Type", ours.type);
    for (const auto& [name, value] : ours.headers) response.set_header(name, value);
  }

  void take_head(httplib::Request& request) {
    has_head_ = true;
    stream_.allowance = largest_request_body + largest_head;
    request_ = {request.method,
                std::exchange(request.path, "/"),
                std::move(request.params),
                request.get_header_value("Host"),
                request.get_header_value("Origin"),
                request.get_header_value("Authorization")};
    // The library would compress each response with Brotli at its slowest, and would take the body
    // of a plain `curl -d` for a form.
    request.headers.erase("Accept-Encoding");
    request.headers.erase("Content-Type");
    request.ranges.clear();
    if (!request.has_header("Content-Length")) request.set_header("Content-Length", "0");
  }

  HandlerResponse screen(const httplib::Request& request, httplib::Response& response) {
    const auto length = request.get_header_value<std::uint64_t>("Content-Length");
    std::optional<HttpResponse> early = handlers_.screen(request_);
    if (!early && length > largest_request_body) early = too_large();
    if (!early && request.has_header("Content-Encoding"))
      early = refusal(415, "malformed", "send the body without compression");
    if (!early && request.method == "POST") return HandlerResponse::Unhandled;
    // A body that is left unread must not pass for the next request.
    if (length > 0 || request.has_header("Transfer-Encoding")) stays_open_ = false;
    give(early ? std::move(*early) : handlers_.respond(request_), response);
    return HandlerResponse::Handled;
  }

  /// Gives a body to the library's own refusals.
  HandlerResponse explain(httplib::Response& response) {
    if (!response.body.empty()) return HandlerResponse::Unhandled;
    stays_open_ = false;
    if (stream_.is_too_large && has_head_) {
      give(too_large(), response);
    } else if (stream_.is_too_large || response.status == 414) {
      give(refusal(response.status == 414 ? 414 : 431, "malformed",
                   "a request's head may have at most 32 KiB, and a line of it 8 KiB"),
           response);
    } else if (stream_.is_late()) {
      give(refusal(408, "timed_out",
                   "a request must arrive within " + counted(transfer_seconds, "second")),
           response);
    } else {
      give(refusal(400, "malformed", "the request is not valid HTTP"), response);
    }
    return HandlerResponse::Handled;
  }

  BoundedStream stream_;
  const HttpHandlers& handlers_;
  HttpRequest request_;
  bool has_head_ = false;
  bool stays_open_ = false;
};

}  // namespace

void converse(const Descriptor& socket, const Descriptor& stop, const HttpHandlers& handlers) {
  Conversation{socket, handlers}.hold(stop);
}

std::string basic_authorization(const std::string& user, const std::string& password) {
  return httplib::make_basic_authentication_header(user, password).second;
}

}  // namespace blockgraph

// Boost.Beast parses requests. The socket is read and written here, so that a request's head, its
// body and the time that they take all have bounds.
#include <charconv>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "blockgraph/engine/feed.hpp"
#include "blockgraph/query/service/http.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace http = boost::beast::http;
using RequestParser = http::request_parser<http::string_body>;

constexpr std::size_t largest_head = 32 << 10;
constexpr int idle_seconds = 10;      ///< Between requests.
constexpr int transfer_seconds = 10;  ///< For a whole request, or a whole response.
constexpr int parting_seconds = 1;

/// A client's socket, on which every wait has a deadline.
class Connection {
 public:
  explicit Connection(const Descriptor& socket) : socket_{socket.number()} {}

  /// False if none comes. One that has begun to arrive is in flight, and outranks a stop.
  bool await_request(const Descriptor& stop) {
    std::array<pollfd, 2> watched{{{socket_, POLLIN, 0}, {stop.number(), POLLIN, 0}}};
    const int patience = unread.empty() ? 1000 * idle_seconds : 0;
    TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), patience));
    is_last = watched[1].revents != 0;
    deadline_ = clock_seconds() + transfer_seconds;
    return !unread.empty() || (watched[0].revents != 0 && read_more());
  }

  /// False if the client has left, or is late.
  bool read_more() {
    if (is_late()) return false;
    ssize_t count = 0;
    while ((count = recv(socket_, in_.data(), in_.size(), 0)) < 0 && may_retry(POLLIN, deadline_)) {
    }
    if (count > 0) unread.append(in_.data(), static_cast<std::size_t>(count));
    return count > 0;
  }

  bool write(std::string_view bytes) const {
    const double deadline = clock_seconds() + transfer_seconds;
    while (!bytes.empty()) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && !may_retry(POLLOUT, deadline)) return false;
      bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
    return true;
  }

  /// Closing a socket with bytes unread resets it, and the client could lose its response.
  void part() {
    shutdown(socket_, SHUT_WR);
    deadline_ = clock_seconds() + parting_seconds;
    while (read_more()) unread.clear();
  }

  bool is_late() const { return clock_seconds() >= deadline_; }

  std::string unread;
  bool is_last = false;

 private:
  bool may_retry(short event, double deadline) const {
    if (errno != EAGAIN && errno != EINTR) return false;
    pollfd watched{socket_, event, 0};
    const double left = deadline - clock_seconds();
    return left > 0 && poll(&watched, 1, static_cast<int>(1000 * left) + 1) != 0;
  }

  int socket_;
  double deadline_ = 0;
  std::array<char, 16 << 10> in_{};
};

/// A `%` with no two hexadecimal digits after it stands for itself.
std::string percent_decoded(std::string_view text, char plus) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* const digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      i += 2;
    } else {
      plain += text[i] == '+' ? plus : text[i];
    }
  }
  return plain;
}

/// Removes and returns what comes before the first `mark`, or everything.
std::string_view take_before(std::string_view& text, char mark) {
  const std::string_view first = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), first.size() + 1));
  return first;
}

HttpRequest head_of(const RequestParser::value_type& message) {
  std::string_view target{message.target().data(), message.target().size()};
  HttpRequest request{.method = std::string{message.method_string()},
                      .path = percent_decoded(take_before(target, '?'), '+'),
                      .host = std::string{message[http::field::host]},
                      .origin = std::string{message[http::field::origin]},
                      .authorization = std::string{message[http::field::authorization]}};
  while (!target.empty()) {
    std::string_view value = take_before(target, '&');
    const std::string_view name = take_before(value, '=');
    if (!name.empty())
      request.parameters.emplace(percent_decoded(name, ' '), percent_decoded(value, ' '));
  }
  return request;
}

std::string wire_form(const HttpResponse& response, bool stays_open, bool with_body) {
  std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n"
      "X-Content-Type-Options: nosniff\r\n",
      response.code, std::string{http::obsolete_reason(static_cast<http::status>(response.code))},
      stays_open ? "keep-alive" : "close", response.type, response.body.size());
  for (const auto& [name, value] : response.headers) text += fmt::format("{}: {}\r\n", name, value);
  text += "\r\n";
  if (with_body) text += response.body;
  return text;
}

class Conversation {
 public:
  Conversation(const Descriptor& socket, const HttpHandlers& handlers)
      : client_{socket}, handlers_{handlers} {}

  void hold(const Descriptor& stop) {
    while (client_.await_request(stop)) {
      RequestParser parser;
      const HttpResponse response = answer(parser);
      handlers_.count(response.code);
      // A body that is left unread must not pass for the next request.
      const bool stays_open =
          !client_.is_last && parser.is_done() && has_clear_end(parser) && parser.keep_alive();
      if (!client_.write(
              wire_form(response, stays_open, parser.get().method() != http::verb::head)))
        return;
      if (!stays_open) return client_.part();
    }
  }

 private:
  using Refusal = std::optional<HttpResponse>;

  /// Beast takes a request with any other transfer coding to have no body.
  static bool has_clear_end(const RequestParser& parser) {
    return parser.chunked() || parser.get().count(http::field::transfer_encoding) == 0;
  }

  HttpResponse answer(RequestParser& parser) try {
    if (Refusal refused = read_head(parser)) return std::move(*refused);
    HttpRequest request = head_of(parser.get());
    if (Refusal refused = handlers_.screen(request)) return std::move(*refused);
    if (parser.get().count(http::field::content_encoding) > 0)
      return refusal(415, "malformed", "send the body without compression");
    if (Refusal refused = read_body(parser)) return std::move(*refused);
    request.body = std::move(parser.get().body());
    return handlers_.respond(request);
  } catch (const std::exception&) {
    return refusal(500, "failed", "the service could not make the response");
  }

  /// Beast's limit leaves out the lines that it has already taken, so it gets the head whole.
  Refusal read_head(RequestParser& parser) {
    constexpr std::string_view blank_line = "\r\n\r\n";
    std::size_t end = 0;
    while ((end = client_.unread.find(blank_line)) > largest_head - blank_line.size()) {
      if (client_.unread.size() >= largest_head)
        return refusal(431, "malformed", "a request's head may have at most 32 KiB");
      if (!client_.read_more()) return refusal_for({});
    }
    parser.header_limit(largest_head);
    parser.body_limit(largest_request_body);
    const auto error = feed(parser, end + blank_line.size());
    if (error || !has_clear_end(parser)) return refusal_for(error);
    return std::nullopt;
  }

  Refusal read_body(RequestParser& parser) {
    if (parser.is_done()) return std::nullopt;
    if (boost::beast::iequals(parser.get()[http::field::expect], "100-continue"))
      client_.write("HTTP/1.1 100 Continue\r\n\r\n");
    // Beast 1.74 asserts that it has this much of the last chunk, when it looks at that again.
    const std::size_t least = parser.chunked() ? std::string_view{"0\r\n\r\n"}.size() : 1;
    parser.eager(true);
    for (;;) {
      if (client_.unread.size() >= least) {
        const auto error = feed(parser, client_.unread.size());
        if (error && error != http::error::need_more) return refusal_for(error);
        if (parser.is_done()) return std::nullopt;
      }
      // What the parser leaves is a chunk's own line, or trailers, which it puts no limit on.
      if (client_.unread.size() > largest_head || !client_.read_more()) return refusal_for({});
    }
  }

  boost::beast::error_code feed(RequestParser& parser, std::size_t count) {
    boost::beast::error_code error;
    client_.unread.erase(0, parser.put(boost::asio::buffer(client_.unread, count), error));
    return error;
  }

  HttpResponse refusal_for(const boost::beast::error_code& error) const {
    if (error == http::error::body_limit) {
      return refusal(413, "malformed",
                     "a request's body may have at most 1 MiB. Send smaller batches");
    }
    if (client_.is_late()) {
      return refusal(408, "timed_out",
                     "a request must arrive within " + counted(transfer_seconds, "second"));
    }
    return refusal(400, "malformed", "the request is not valid HTTP");
  }

  Connection client_;
  const HttpHandlers& handlers_;
};

}  // namespace

void converse(const Descriptor& socket, const Descriptor& stop, const HttpHandlers& handlers) {
  Conversation{socket, handlers}.hold(stop);
}

std::string basic_authorization(const std::string& user, const std::string& password) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string pair = user + ":" + password;
  std::string header = "Basic ";
  for (std::size_t at = 0; at < pair.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, pair.size() - at);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i)
      bits |= std::uint32_t{static_cast<unsigned char>(pair[at + i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      header += i > count ? '=' : digits[bits >> (18 - 6 * i) & 63];
  }
  return header;
}

}  // namespace blockgraph

// Load for `blockgraph serve` on loopback. Each client keeps one connection, and asks about random
// pairs of vertices as fast as it is answered.
#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <random>
#include <thread>
#include <vector>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/stopwatch.hpp"

using namespace blockgraph;

namespace {

class Client {
 public:
  explicit Client(std::uint16_t port) : port_{port} {}

  /// The response's code, or zero if none came within ten seconds.
  int post(const std::string& body) {
    if (!socket_) reconnect();
    const std::string request =
        fmt::format("POST /query HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}",
                    body.size(), body);
    send(socket_.number(), request.data(), request.size(), MSG_NOSIGNAL);
    std::string response;
    for (std::size_t whole = SIZE_MAX; response.size() < whole;) {
      const auto count = socket_.read_some(chunk_);
      if (count <= 0) return socket_.close(), 0;
      response.append(chunk_.data(), static_cast<std::size_t>(count));
      constexpr std::string_view length = "Content-Length: ";
      if (const std::size_t head = response.find("\r\n\r\n"); head != std::string::npos) {
        whole = head + 4 +
                std::strtoul(response.c_str() + response.find(length) + length.size(), nullptr, 10);
      }
    }
    if (response.contains("Connection: close")) socket_.close();
    return std::stoi(response.substr(response.find(' '), 4));
  }

 private:
  void reconnect() {
    socket_ = Descriptor{socket(AF_INET, SOCK_STREAM, 0)};
    const timeval patience{10, 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(socket_.number(), SOL_SOCKET, option, &patience, sizeof patience);
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      socket_.close();
  }

  std::uint16_t port_;
  Descriptor socket_;
  std::array<char, 1 << 16> chunk_{};
};

std::string random_batch(std::int64_t size, std::int64_t last_id, Random& random) {
  std::string body;
  for (std::int64_t i = 0; i < size; ++i) {
    body += fmt::format(R"({}{{"from":{},"to":{}}})", i == 0 ? "" : ",", 1 + random.below(last_id),
                        1 + random.below(last_id));
  }
  return size == 1 ? body : "[" + body + "]";
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::int64_t> numbers;
  for (int i = 1; i < argc; ++i) numbers.push_back(parse_integer(argv[i]).value_or(0));
  if (numbers.size() != 5 || std::ranges::min(numbers) < 1) {
    fmt::print(stderr, "usage: blockgraph_clients PORT LAST_ID CLIENTS REQUESTS BATCH\n");
    return 2;
  }
  std::vector<std::pair<int, double>> responses(numbers[3]);
  std::atomic<std::size_t> next = 0;
  const Stopwatch whole;
  std::vector<std::jthread> clients;
  for (std::int64_t number = 0; number < numbers[2]; ++number) {
    clients.emplace_back([&, random = Random{std::random_device{}()}]() mutable {
      Client client{static_cast<std::uint16_t>(numbers[0])};
      for (std::size_t turn = next++; turn < responses.size(); turn = next++) {
        const std::string body = random_batch(numbers[4], numbers[1], random);
        const Stopwatch watch;
        const int code = client.post(body);
        responses[turn] = {code, 1000 * watch.seconds()};
      }
    });
  }
  clients.clear();
  const double seconds = whole.seconds();

  std::ranges::sort(responses);
  std::map<int, std::vector<double>> by_code;
  for (const auto& [code, milliseconds] : responses) by_code[code].push_back(milliseconds);
  for (const auto& [code, times] : by_code) {
    fmt::print(
        "code {}: {} responses, {:.0f} queries a second, p50 {:.2f} ms, p99 {:.2f} ms, slowest "
        "{:.1f} ms\n",
        code, times.size(), static_cast<double>(times.size() * numbers[4]) / seconds,
        times[times.size() / 2], times[times.size() * 99 / 100], times.back());
  }
}

// The listening socket. Each client gets a thread, up to a limit; one more is told so at once,
// where a pool of threads would leave it waiting. A request for /health is answered all the same.
#pragma once

#include <atomic>
#include <cstdint>

#include "blockgraph/query/service/http.hpp"

namespace blockgraph {

class Door {
 public:
  /// Takes the address, so that a mistake shows before the graph is loaded.
  Door(const std::string& host, std::uint16_t port);

  bool is_loopback() const { return is_loopback_; }
  const std::string& url() const { return url_; }
  std::size_t clients() const { return clients_; }

  /// Until this is called, connections are refused.
  void open();
  /// Returns once the door is closed and every request that had arrived is answered.
  void admit(std::size_t most_clients, const HttpHandlers& handlers);
  /// From any thread.
  void close();

 private:
  [[noreturn]] void refuse_address() const;

  std::string url_;
  bool is_loopback_ = false;
  Descriptor socket_;
  Descriptor closing_;
  std::atomic<std::size_t> clients_ = 0;
};

/// Whether the text is a loopback address in numbers, such as `127.0.0.1` or `::1`.
bool is_loopback_address(const std::string& text);

}  // namespace blockgraph

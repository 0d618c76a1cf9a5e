// Queries over HTTP. docs/service.md is the manual.
#pragma once

#include "blockgraph/query/service/door.hpp"
#include "blockgraph/query/service/guard.hpp"
#include "blockgraph/query/service/meters.hpp"

namespace blockgraph {

class Service {
 public:
  /// Takes the address, loads the graph, and builds or opens the index.
  explicit Service(const Job& job);

  /// Runs the workers, and returns after `stop` once all that was asked is answered.
  void run(const std::function<void()>& on_listening);
  /// From any thread.
  void stop() { door_.close(); }

  const Oracle& oracle() const { return oracle_; }
  const std::string& url() const { return door_.url(); }
  std::uint64_t queries() const { return meters_.queries(); }

 private:
  HttpResponse respond(const HttpRequest& request);
  HttpResponse answer(const HttpRequest& request);

  Door door_;
  Guard guard_;
  Oracle oracle_;
  Desk desk_{oracle_};
  Meters meters_;
};

}  // namespace blockgraph

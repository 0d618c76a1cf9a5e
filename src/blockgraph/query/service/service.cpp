#include "blockgraph/query/service/service.hpp"

#include <thread>

#include "blockgraph/query/service/page.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr double default_timeout = 10;

/// The same job file can serve and answer a file of queries. A service writes none of its files.
Job for_serving(Job job) {
  if (job.run.transport == Transport::tcp)
    throw UsageError{"a service runs on one machine. Use the transport threads or processes."};
  if (job.run.timeout == infinity) job.run.timeout = default_timeout;
  job.output = job.report = job.assignment = "";
  job.query.drawings.clear();
  return job;
}

}  // namespace

Service::Service(const Job& job)
    : door_{job.serve.host, job.serve.port},
      guard_{job.serve, door_.is_loopback()},
      oracle_{for_serving(job)} {
  oracle_.prepare(UINT64_MAX);
}

void Service::run(const std::function<void()>& on_listening) {
  const HttpHandlers handlers{[this](const HttpRequest& request) { return guard_.screen(request); },
                              [this](const HttpRequest& request) { return respond(request); },
                              [this](int code) { meters_.count_response(code); }};
  // It starts only once the workers have, so that none is forked beside other threads.
  std::jthread doorkeeper;
  const auto on_ready = [&] {
    door_.open();
    on_listening();
    doorkeeper = std::jthread{[&] {
      door_.admit(oracle_.job().serve.connections, handlers);
      desk_.feed().close();
    }};
  };
  try {
    oracle_.answer(desk_.feed(), {on_ready, std::bind_front(&Desk::take_replies, &desk_)});
  } catch (...) {
    desk_.abandon();
    door_.close();
    throw;
  }
}

HttpResponse Service::respond(const HttpRequest& request) {
  const std::string& path = request.path;
  if (path != "/query" && path != "/" && path != "/info" && path != "/health" &&
      path != "/metrics") {
    return refusal(404, "not_found",
                   "there is no " + quote(path) + ". Try /query, /info, /health or /metrics");
  }
  if (request.method != "GET" && request.method != "HEAD" &&
      (request.method != "POST" || path != "/query")) {
    HttpResponse response = refusal(405, "malformed", "use GET, or POST to /query");
    response.headers["Allow"] = path == "/query" ? "GET, HEAD, POST" : "GET, HEAD";
    return response;
  }
  if (path == "/info") return describe(oracle_);
  if (path == "/metrics")
    return {200, meters_.text(desk_.unanswered(), door_.clients()),
            "text/plain; version=0.0.4; charset=utf-8"};
  if (path == "/health") {
    return desk_.is_stalled() ? refusal(503, "stalled", "the workers have stopped answering")
                              : HttpResponse{200, "{\"status\":\"ok\"}\n"};
  }
  return path == "/" && request.parameters.empty() ? page(oracle_, request, nullptr)
                                                   : answer(request);
}

HttpResponse Service::answer(const HttpRequest& request) {
  AskedBatch batch = read_batch(request, oracle_.kind().syntax);
  const std::size_t most = std::min(largest_batch, oracle_.job().serve.queue);
  if (batch.queries.size() > most) {
    return refusal(
        413, "malformed",
        "a batch may have at most " + counted(most, "query", "queries") + ". Send smaller ones");
  }
  const Stopwatch watch;
  desk_.ask(batch.queries);
  meters_.count_request(batch.queries, watch.seconds());
  return request.path == "/" ? page(oracle_, request, batch.queries.data())
                             : respond_to(batch, oracle_);
}

}  // namespace blockgraph

#include "blockgraph/job/keys/keys.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

void set_timeout(Job& job, const Key::Value& value) {
  constexpr double longest = 1e6;
  job.run.timeout = parse_real(value.text).value_or(0);
  if (job.run.timeout > 0 && job.run.timeout <= longest) return;
  throw UsageError{located(
      job.settings.at("query.timeout").place,
      "the timeout must be seconds, above 0 and at most 1e6, not " + quote(value.text) + ".")};
}

void set_picture(Job& job, const Key::Value& value) {
  const auto& path = job.query.drawings["picture"] = value.text;
  if (same_letters(path.extension().string(), ".png")) return;
  throw UsageError{
      located(job.settings.at("query.picture").place,
              "the picture's name must end with .png, but is " + quote(value.text) + ".")};
}

}  // namespace

using enum Key::Kind;

std::vector<Key> query_keys() {
  return {
      {"query.kind", "", text, "the kind of query",
       [](Job& j, const Key::Value& v) { j.query.kind = v.text; }},
      {"query.plugin", "", path, "a library that holds your own kinds",
       [](Job& j, const Key::Value& v) { j.plugin = v.text; }},
      {"query.queries", "queries", path, "a file with one query a line, or - for standard input",
       [](Job& j, const Key::Value& v) { j.query.file = v.text; }},
      {"query.capacity",
       "capacity",
       integer,
       "how many queries may share a round (64)",
       [](Job& j, const Key::Value& v) { j.run.capacity = static_cast<std::size_t>(v.integer); },
       {},
       {1, 1 << 20}},
      {"query.timeout", "timeout", text, "seconds that one query may take; a service allows 10",
       set_timeout},
      {"query.memory", "query-memory", size, "admit fewer queries once their state nears this size",
       [](Job& j, const Key::Value& v) { j.query.memory = v.size; }},
      {"query.index_memory", "index-memory", size, "the most that an index may take",
       [](Job& j, const Key::Value& v) { j.query.index_memory = v.size; }},
      {"query.geojson", "geojson", path, "for terrain: a file for the routes",
       [](Job& j, const Key::Value& v) { j.query.drawings["geojson"] = v.text; }},
      {"query.picture", "picture", path, "for terrain: a .png of the routes over the shaded relief",
       set_picture},
      {"serve.host", "host", text, "the address to listen on (127.0.0.1)",
       [](Job& j, const Key::Value& v) { j.serve.host = v.text; }},
      {"serve.port",
       "port",
       integer,
       "the port to listen on (8080), or 0 for any that is free",
       [](Job& j, const Key::Value& v) { j.serve.port = static_cast<std::uint16_t>(v.integer); },
       {},
       {0, UINT16_MAX}},
      {"serve.token_file", "token-file", path, "a file with the token that clients must send",
       [](Job& j, const Key::Value& v) { j.serve.token_file = v.text; }},
      {"serve.queue",
       "queue",
       integer,
       "how many queries may be unanswered at once (16384)",
       [](Job& j, const Key::Value& v) { j.serve.queue = static_cast<std::size_t>(v.integer); },
       {},
       {1, 1 << 24}},
      {"serve.connections",
       "connections",
       integer,
       "how many clients may be connected at once (256)",
       [](Job& j, const Key::Value& v) {
         j.serve.connections = static_cast<std::size_t>(v.integer);
       },
       {},
       {1, 4096}},
  };
}

}  // namespace blockgraph

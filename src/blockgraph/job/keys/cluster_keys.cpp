#include "blockgraph/job/keys/keys.hpp"

namespace blockgraph {

using enum Key::Kind;

std::vector<Key> cluster_keys() {
  using Value = Key::Value;
  constexpr std::int64_t day = 86400;
  return {
      {"rendezvous", "rendezvous", text,
       "where ranks meet: a file that all can see, or rank 0's HOST:PORT",
       [](Job& j, const Value& v) { j.cluster.rendezvous = v.text; }},
      {"rank",
       "rank",
       integer,
       "which rank this is, from 0; a launcher says so itself",
       [](Job& j, const Value& v) { j.cluster.rank = static_cast<unsigned>(v.integer); },
       {},
       {0, most_ranks - 1}},
      {"size",
       "size",
       integer,
       "how many ranks the job has",
       [](Job& j, const Value& v) { j.cluster.size = static_cast<unsigned>(v.integer); },
       {},
       {1, most_ranks}},
      {"key_file", "key-file", path, "the secret of ranks that meet at HOST:PORT",
       [](Job& j, const Value& v) { j.cluster.key = v.text; }},
      {"address", "address", text, "this host's IPv4 address on the network to use",
       [](Job& j, const Value& v) { j.cluster.address = v.text; }},
      {"meeting_timeout",
       "meeting-timeout",
       integer,
       "seconds to wait for all ranks to arrive (60)",
       [](Job& j, const Value& v) { j.cluster.meeting_seconds = static_cast<double>(v.integer); },
       {},
       {1, day}},
      {"failure_timeout",
       "failure-timeout",
       integer,
       "seconds after which a frozen or silent worker is lost (10)",
       [](Job& j, const Value& v) { j.run.failure_seconds = static_cast<double>(v.integer); },
       {},
       {1, day}},
      {"checkpoint", "checkpoint", path,
       "a folder in which to save the run, so that it survives failures",
       [](Job& j, const Value& v) { j.checkpoint.folder = v.text; }},
      {"checkpoint_every",
       "checkpoint-every",
       integer,
       "rounds between checkpoints; by default, half a minute's",
       [](Job& j, const Value& v) { j.checkpoint.every = static_cast<std::uint64_t>(v.integer); },
       {},
       {1}},
      {"resume", "resume", boolean, "go on from the newest checkpoint, if there is one",
       [](Job& j, const Value& v) { j.checkpoint.resume = v.boolean; }},
  };
}

}  // namespace blockgraph

// A rendezvous file is one line: "blockgraph-rendezvous 1", the key, rank 0's host identity, its
// port, and its addresses. One that an earlier attempt left is harmless: nobody answers with its
// key, and ranks read the file again until someone does.
#include "blockgraph/transport/rendezvous.hpp"

#include <sstream>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"
#include "blockgraph/transport/addresses.hpp"
#include "blockgraph/version.hpp"

namespace blockgraph {
namespace {

constexpr std::string_view mark = "blockgraph-rendezvous 1 ";

/// What follows the mark. None if there is no file yet.
std::optional<std::string> read_rendezvous(const std::string& path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  if (!file && errno == ENOENT) return std::nullopt;
  const auto refuse = [&](const std::string& problem) {
    throw UsageError{fmt::format("cannot meet through {}: {}. Name another file.", path, problem)};
  };
  struct stat status{};
  if (!file || fstat(file.number(), &status) != 0) refuse(system_message());
  std::string text(4096, '\0');
  text.resize(static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, file.read_some(text))));
  // An empty one is what mktemp leaves.
  if (text.empty() && S_ISREG(status.st_mode)) return std::nullopt;
  if (!text.starts_with(mark)) refuse("it exists, and is not a rendezvous file");
  if (status.st_uid != geteuid() || (status.st_mode & 077) != 0)
    refuse("another user could have read or written it");
  return text.substr(mark.size());
}

template <class T>
void send_value(zmq::socket_t& socket, const T& value) {
  Bytes bytes;
  encode(bytes, value);
  send_now(socket, bytes);
}

}  // namespace

Rendezvous::Rendezvous(const ClusterOptions& options) : options_{options} {
  // ZeroMQ would also bind a wildcard or an interface's name, neither of which peers can dial.
  if (!options.address.empty() && !is_host_address(options.address)) {
    throw UsageError{fmt::format(
        "other ranks cannot connect to {}. Give one IPv4 address of this host as --address.",
        quote(options.address))};
  }
  if (is_host_and_port(options.rendezvous)) {
    const std::size_t colon = options.rendezvous.rfind(':');
    host_ = options.rendezvous.substr(0, colon);
    port_ = options.rendezvous.substr(colon + 1);
    if (options.key.empty()) {
      throw UsageError{
          "ranks that meet at a host and port need a secret that they share. Make one with "
          "`(umask 077; openssl rand -hex 32 > job.key)` and add --key-file job.key, or meet "
          "through a "
          "file, which needs none."};
    }
  }
  if (options.rank == 0) listen();
}

void Rendezvous::listen() {
  const SecretKey key = host_.empty() ? random_key() : read_key(options_.key);
  socket_ = sockets_.emplace(options_.size, 1, key).server(zmq::socket_type::router);
  // The socket closes just after the last answers are queued, and drops what is unsent by then.
  socket_.set(zmq::sockopt::linger, static_cast<int>(1000 * options_.failure_seconds));
  const bool is_local = host_ == "localhost" || host_.starts_with("127.");
  const std::string interface = !options_.address.empty() ? options_.address
                                : is_local                ? resolve(host_).value_or(loopback)
                                                          : "0.0.0.0";
  const std::string endpoint = fmt::format("tcp://{}:{}", interface, host_.empty() ? "*" : port_);
  try {
    socket_.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw RunError{fmt::format("rank 0 cannot listen at {}: {}. Choose another port or --address.",
                               endpoint, error.what())};
  }
  const std::string bound = socket_.get(zmq::sockopt::last_endpoint);
  if (host_.empty()) publish(key, bound.substr(bound.rfind(':') + 1));
}

void Rendezvous::publish(const SecretKey& key, const std::string& port) {
  const std::string& path = options_.rendezvous;
  read_rendezvous(path);
  const bool is_free = options_.address.empty();
  const std::string line =
      fmt::format("{}{} {} {} {}\n", mark, key_text(key), is_free ? host_identity() : "-", port,
                  fmt::join(is_free ? own_addresses() : std::vector{options_.address}, " "));
  file_.emplace([&] {
    std::string draft = path + ".XXXXXX";
    Descriptor file{mkostemp(draft.data(), O_CLOEXEC)};
    if (!file || !file.write_all(line) || !file.close() ||
        rename(draft.c_str(), path.c_str()) != 0) {
      const std::string why = system_message();
      unlink(draft.c_str());
      throw RunError{fmt::format("cannot write the rendezvous file {}: {}.", path, why)};
    }
    return [path] { unlink(path.c_str()); };
  });
}

std::string Rendezvous::judge(const Call& call, bool is_taken) const {
  if (call.version != BLOCKGRAPH_VERSION) {
    return fmt::format(
        "rank {} is blockgraph {}, but rank 0 is {}. Install one version everywhere.", call.rank,
        printable(call.version), BLOCKGRAPH_VERSION);
  }
  if (call.size != options_.size) {
    return fmt::format("rank {} expects {}, but rank 0 expects {}. Give all the same --size.",
                       call.rank, counted(call.size, "rank"), options_.size);
  }
  if (!is_taken) return {};
  return fmt::format(
      "two processes are rank {}. Give each its own --rank, and each job its own rendezvous.",
      call.rank);
}

Rendezvous::Answer Rendezvous::hear_all(const std::string& own) {
  Answer answer{.texts = std::vector<std::string>(options_.size)};
  answer.texts[0] = own;
  std::vector<zmq::message_t> callers;
  for (double deadline = options_.meeting_seconds; callers.size() + 1 < options_.size;) {
    if (auto caller = receive_soon(socket_)) {
      const auto call = Decoder{bytes_of(receive_soon(socket_).value())}.read<Call>();
      const bool is_taken = call.rank >= options_.size || !answer.texts[call.rank].empty();
      if (!is_taken) answer.texts[call.rank] = call.text;
      if (answer.refusal.empty()) answer.refusal = judge(call, is_taken);
      // Those who come a little later should hear the reason too.
      if (!answer.refusal.empty()) deadline = std::min(deadline, waited_.seconds() + 2);
      callers.push_back(std::move(*caller));
    } else if (waited_.seconds() > deadline) {
      break;
    }
  }
  std::vector<unsigned> missing;
  for (unsigned rank = 0; rank < options_.size; ++rank) {
    if (answer.texts[rank].empty()) missing.push_back(rank);
  }
  if (answer.refusal.empty() && !missing.empty()) {
    answer.texts.clear();
    answer.refusal = fmt::format(
        "rank {} did not arrive within {} seconds. Check that every rank was started, with the "
        "same --rendezvous and key, or raise --meeting-timeout.",
        fmt::join(missing, ", "), options_.meeting_seconds);
  }
  for (const zmq::message_t& caller : callers) {
    send_now(socket_, bytes_of(caller), true);
    send_value(socket_, answer);
  }
  file_.reset();
  return answer;
}

/// Connects afresh if it has become known where rank 0 is, or if that has changed.
bool Rendezvous::dial() {
  const auto card = host_.empty()      ? read_rendezvous(options_.rendezvous)
                    : dialled_.empty() ? resolve(host_)
                                       : std::nullopt;
  if (!card || std::exchange(dialled_, *card) == *card) return false;
  first_address_ = *card;
  std::optional<SecretKey> key;
  if (host_.empty()) {
    std::istringstream words{*card};
    std::string digits;
    std::string identity;
    words >> digits >> identity >> port_;
    const std::vector<std::string> addresses{std::istream_iterator<std::string>{words}, {}};
    first_address_ = identity == host_identity()
                         ? loopback
                         : likeliest(addresses).value_or(addresses.empty() ? "" : addresses[0]);
    key = parse_key(digits);
  } else {
    key = read_key(options_.key);
  }
  if (!key || first_address_.empty() || plain_number(port_) > UINT16_MAX) return false;
  socket_.close();
  socket_ = sockets_.emplace(1, 1, key).client(zmq::socket_type::dealer);
  socket_.connect(fmt::format("tcp://{}:{}", first_address_, port_));
  return true;
}

Rendezvous::Answer Rendezvous::call(const std::function<std::string()>& own) {
  const auto speak = [&] {
    send_value(socket_, Call{BLOCKGRAPH_VERSION, options_.rank, options_.size, own()});
  };
  const bool is_known = !first_address_.empty();
  if (is_known) speak();
  // Rank 0 knows who is missing, so it gets a little longer to say so.
  while (waited_.seconds() < options_.meeting_seconds + 2) {
    if (!is_known && dial()) speak();
    if (!socket_) {
      std::this_thread::sleep_for(std::chrono::milliseconds{slice_milliseconds / 2});
    } else if (const auto frame = receive_soon(socket_)) {
      return Decoder{bytes_of(*frame)}.read<Answer>();
    }
  }
  return {fmt::format(
      "rank {} got no answer from rank 0 through {} within {} seconds. Check that rank 0 was "
      "started, that this host can reach it, and that both have the same key.",
      options_.rank, options_.rendezvous, options_.meeting_seconds)};
}

std::vector<std::string> Rendezvous::gather(const std::function<std::string()>& own) {
  waited_.lap();
  Answer answer = options_.rank == 0 ? hear_all(own()) : call(own);
  if (answer.refusal.empty() && answer.texts.size() == options_.size)
    return std::move(answer.texts);
  if (answer.texts.empty()) throw RunError{answer.refusal};
  throw UsageError{answer.refusal};
}

bool is_host_and_port(const std::string& rendezvous) {
  const std::size_t colon = rendezvous.rfind(':');
  return colon != std::string::npos && colon > 0 && !rendezvous.contains('/') &&
         plain_number(rendezvous.substr(colon + 1)) <= UINT16_MAX;
}

}  // namespace blockgraph

// Time is counted in beats, so that suspending the whole job is no failure.
#include "blockgraph/transport/watchdog.hpp"

#include <fmt/format.h>

#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

constexpr double beat_seconds = 0.1;

/// A rank that fails closes its connections just after it says why.
constexpr int beats_of_grace = 10;

constexpr std::size_t longest_message = 16384;

}  // namespace

Watchdog::Watchdog(const ClusterOptions& options, zmq::socket_t inbox, std::vector<Peer> peers,
                   std::shared_ptr<Vitals> vitals)
    : options_{options},
      inbox_{std::move(inbox)},
      peers_{std::move(peers)},
      vitals_{std::move(vitals)},
      thread_{[this](const std::stop_token& stop) { watch(stop); }} {}

void Watchdog::watch(const std::stop_token& stop) {
  int beats_since_failure = 0;
  for (Stopwatch since_beat; !stop.stop_requested();) {
    const auto frame = receive_soon(inbox_);
    std::unique_lock lock{mutex_};
    try {
      if (frame) hear(Decoder{bytes_of(*frame)}.read<Beat>());
      if (since_beat.seconds() < beat_seconds) continue;
      since_beat.lap();
      look_round();
    } catch (...) {
      record(std::current_exception());
    }
    if (failure_ && !is_noticed_ && ++beats_since_failure == 2 * beats_of_grace &&
        options_.on_slow_failure != nullptr) {
      options_.on_slow_failure(failure_);
    }
  }
}

void Watchdog::hear(const Beat& beat) {
  Peer& peer = peers_.at(beat.rank);
  peer.silent_beats = 0;
  if (beat.word == Word::busy) idle_beats_ = 0;
  if (beat.word < Word::done) return;
  peer.is_done = true;
  if (beat.word == Word::done || failure_) return;
  const std::string message = fmt::format("{} reports: {}", peer.name, beat.message);
  last_word_ = beat;
  if (beat.word == Word::usage) throw UsageError{message};
  if (beat.word == Word::input) throw InputError{message};
  if (beat.word == Word::verification) throw VerificationError{message};
  throw RunError{message};
}

void Watchdog::tell(const Beat& beat) {
  Bytes bytes;
  encode(bytes, beat);
  for (Peer& peer : peers_) {
    if (!peer.socket || peer.is_told) continue;
    if (send_now(peer.socket, bytes)) {
      peer.refused_beats = 0;
      peer.is_told = beat.word >= Word::done;
    } else if (peer.refused_beats >= 0) {
      ++peer.refused_beats;
    }
  }
}

void Watchdog::look_round() {
  const std::uint64_t frames = vitals_->frames;
  const bool is_busy =
      std::exchange(frames_seen_, frames) != frames || vitals_->waiting < vitals_->threads;
  tell(last_word_.value_or(Beat{options_.rank, is_busy ? Word::busy : Word::waiting}));
  const double patience = options_.failure_seconds / beat_seconds;
  std::vector<std::string> silent;
  for (Peer& peer : peers_) {
    if (!peer.socket || peer.is_done) continue;
    if (peer.refused_beats > beats_of_grace) {
      peer.is_done = true;
      throw RunError{peer.name + " died or closed its connections, so the job was ended."};
    }
    peer.is_done = ++peer.silent_beats > patience;
    if (peer.is_done) silent.push_back(peer.name);
  }
  if (!silent.empty()) {
    throw RunError{fmt::format(
        "{} heard nothing from {} for {} seconds, so the job was ended. A host or process is "
        "frozen, dead or cut off.",
        peers_[options_.rank].name, fmt::join(silent, " or "), options_.failure_seconds)};
  }
  // With all alive and all waiting, a batch has been lost. Silence is the better explanation, so
  // it gets the earlier deadline.
  idle_beats_ = is_busy || last_word_ ? 0 : idle_beats_ + 1;
  if (idle_beats_ > patience + beats_of_grace) vitals_->stalled = true;
}

void Watchdog::record(const std::exception_ptr& error) {
  if (failure_) return;
  failure_ = error;
  vitals_->abandoned = true;
  if (last_word_) return;
  const auto word = [&](Word kind, const char* message) {
    last_word_ = {options_.rank, kind, std::string{message}.substr(0, longest_message)};
  };
  try {
    std::rethrow_exception(error);
  } catch (const UsageError& known) {
    word(Word::usage, known.what());
  } catch (const InputError& known) {
    word(Word::input, known.what());
  } catch (const VerificationError& known) {
    word(Word::verification, known.what());
  } catch (const std::exception& known) {
    word(Word::failure, known.what());
  } catch (...) {
    word(Word::failure, "it threw something that is not a std::exception");
  }
  tell(*last_word_);
}

bool Watchdog::all_told() const {
  return std::ranges::all_of(
      peers_, [](const Peer& peer) { return !peer.socket || peer.is_told || peer.is_done; });
}

std::exception_ptr Watchdog::fail(const std::exception_ptr& error) {
  std::unique_lock lock{mutex_};
  is_noticed_ = true;
  record(error);
  for (int beat = 0; beat < beats_of_grace && !all_told(); ++beat) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::duration<double>{beat_seconds});
    lock.lock();
  }
  return failure_;
}

void Watchdog::leave() {
  std::unique_lock lock{mutex_};
  is_noticed_ = true;
  if (!last_word_) last_word_ = {options_.rank, Word::done};
  tell(*last_word_);
  const auto is_done = [](const Peer& peer) { return !peer.socket || peer.is_done; };
  for (const Stopwatch waited; waited.seconds() < options_.failure_seconds; lock.lock()) {
    if (std::ranges::all_of(peers_, is_done) && all_told()) return;
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

}  // namespace blockgraph

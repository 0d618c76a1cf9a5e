#include "blockgraph/query/service/desk.hpp"

namespace blockgraph {
namespace {

/// The engine ends a late query between rounds. This much later, it is taken to be stuck in one.
constexpr double grace_seconds = 1;

}  // namespace

void Desk::ask(std::span<Asked> queries) {
  Call call;
  std::vector<std::string_view> words;
  for (Asked& asked : queries) {
    if (asked.verdict) continue;
    words.assign(asked.words.begin(), asked.words.end());
    Bytes request;
    asked.verdict = oracle_.pose(words, request);
    if (!asked.verdict) call.slots.push_back({&asked, std::move(request)});
  }
  if (call.slots.empty()) return;
  const Verdict otherwise = run(call);
  for (Slot& slot : call.slots) {
    slot.asked->verdict =
        slot.ending ? oracle_.settle(slot.request, {0, *slot.ending, slot.reply}) : otherwise;
    slot.reply = {};
  }
}

Verdict Desk::run(Call& call) {
  const double timeout = oracle_.job().run.timeout;
  std::unique_lock lock{mutex_};
  if (unanswered_ + call.slots.size() > oracle_.job().serve.queue) {
    return {Status::overloaded, "the queue is full. Try again, or raise --queue"};
  }
  const std::uint32_t number = next_call_++;
  const double expires = clock_seconds() + timeout;
  for (; call.waiting < call.slots.size(); ++call.waiting, ++unanswered_) {
    feed_.submit(std::uint64_t{number} << 32 | call.waiting, call.slots[call.waiting].request,
                 expires);
  }
  calls_[number] = &call;
  if (!call.answered.wait_for(lock, std::chrono::duration<double>{timeout + grace_seconds},
                              [&] { return call.waiting == 0 || is_abandoned_; })) {
    is_stalled_ = true;
  }
  calls_.erase(number);
  if (call.waiting == 0) return {};
  if (is_abandoned_) return {Status::failed, "a worker failed, and the service is stopping"};
  return oracle_.settle({}, {.ending = Ending::timed_out});
}

void Desk::take_replies(std::span<const Reply> replies) {
  const std::lock_guard lock{mutex_};
  unanswered_ -= replies.size();
  is_stalled_ = false;
  for (const auto& [ticket, ending, body] : replies) {
    const auto found = calls_.find(static_cast<std::uint32_t>(ticket >> 32));
    if (found == calls_.end()) continue;
    Call& call = *found->second;
    Slot& slot = call.slots[static_cast<std::uint32_t>(ticket)];
    slot.ending = ending;
    slot.reply.append(body);
    if (--call.waiting == 0) call.answered.notify_one();
  }
}

void Desk::abandon() {
  const std::lock_guard lock{mutex_};
  is_abandoned_ = true;
  for (const auto& [number, call] : calls_) call->answered.notify_one();
}

std::size_t Desk::unanswered() const {
  const std::lock_guard lock{mutex_};
  return unanswered_;
}

bool Desk::is_stalled() const {
  const std::lock_guard lock{mutex_};
  return is_stalled_ || is_abandoned_;
}

}  // namespace blockgraph

#include "blockgraph/engine/agenda.hpp"

namespace blockgraph {

bool Agenda::later(const Ticket& a, const Ticket& b) {
  return a.key != b.key ? a.key > b.key : a.number > b.number;
}

void Agenda::drop_stale(std::vector<Ticket>& heap) {
  while (!heap.empty() && tickets_.get(heap.front().block).number != heap.front().number) {
    std::ranges::pop_heap(heap, later);
    heap.pop_back();
  }
}

void Agenda::add(BlockIndex block, double key) {
  Ticket& ticket = tickets_[block];
  if (ticket.number != 0 && ticket.key <= key) return;
  if (ticket.number == 0) ++size_;
  ticket = {key, ++issued_, block};
  auto& heap = key == no_key ? unkeyed_ : keyed_;
  heap.push_back(ticket);
  std::ranges::push_heap(heap, later);
}

std::optional<Agenda::Due> Agenda::take(double horizon) {
  if (size_ == 0) {
    unkeyed_.clear();
    keyed_.clear();
    return std::nullopt;
  }
  for (auto* heap : {&unkeyed_, &keyed_}) {
    drop_stale(*heap);
    if (heap->empty() || heap->front().key > horizon) continue;
    remove(heap->front().block);
    return Due{heap->front().block, heap->front().key};
  }
  return std::nullopt;
}

void Agenda::remove(BlockIndex block) {
  Ticket* ticket = tickets_.find(block);
  if (ticket != nullptr && std::exchange(ticket->number, 0) != 0) --size_;
}

std::optional<double> Agenda::key_of(BlockIndex block) const {
  const Ticket ticket = tickets_.get(block);
  return ticket.number != 0 ? std::optional{ticket.key} : std::nullopt;
}

double Agenda::least_key() {
  drop_stale(keyed_);
  return keyed_.empty() ? infinity : keyed_.front().key;
}

std::vector<BlockIndex> Agenda::blocks() const {
  std::vector<BlockIndex> waiting = known_blocks();
  std::erase_if(waiting, [&](BlockIndex block) { return tickets_.get(block).number == 0; });
  return waiting;
}

std::vector<BlockIndex> Agenda::known_blocks() const {
  std::vector<BlockIndex> known;
  tickets_.for_each([&](BlockIndex block, const Ticket& /*ticket*/) { known.push_back(block); });
  std::ranges::sort(known);
  return known;
}

void Agenda::clear() {
  tickets_.clear();
  unkeyed_.clear();
  keyed_.clear();
  size_ = 0;
}

}  // namespace blockgraph

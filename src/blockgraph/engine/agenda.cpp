#include "blockgraph/engine/agenda.hpp"

namespace blockgraph {

bool Agenda::later(const Ticket& a, const Ticket& b) {
  return a.key != b.key ? a.key > b.key : a.number > b.number;
}

void Agenda::drop_stale(std::vector<Ticket>& heap) {
  while (!heap.empty() && tickets_[heap.front().block].number != heap.front().number) {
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
  for (auto* heap : {&unkeyed_, &keyed_}) {
    drop_stale(*heap);
    if (heap->empty() || heap->front().key > horizon) continue;
    remove(heap->front().block);
    return Due{heap->front().block, heap->front().key};
  }
  return std::nullopt;
}

void Agenda::remove(BlockIndex block) {
  if (std::exchange(tickets_[block].number, 0) != 0) --size_;
}

double Agenda::least_key() {
  drop_stale(keyed_);
  return keyed_.empty() ? infinity : keyed_.front().key;
}

std::vector<BlockIndex> Agenda::blocks() const {
  std::vector<BlockIndex> waiting;
  for (const Ticket& ticket : tickets_) {
    if (ticket.number != 0) waiting.push_back(ticket.block);
  }
  return waiting;
}

}  // namespace blockgraph

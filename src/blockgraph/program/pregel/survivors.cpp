#include "blockgraph/program/pregel/survivors.hpp"

#include <numeric>

#include "blockgraph/graph/builder.hpp"

namespace blockgraph::pregel {
namespace {

std::string name_of(const Names& loaded, Id id) {
  if (rank(id) < loaded.count) return loaded.text(rank(id));
  const std::uint32_t number = rank(id) - loaded.count;
  if (const auto last = parse_integer(loaded.text(loaded.count - 1)); last && loaded.all_integers)
    return cell_text(Int128{*last} + 1 + number, loaded);
  std::string name = "new-" + std::to_string(number);
  while (loaded.find(name)) name += '_';
  return name;
}

}  // namespace

Survivors::Survivors(Names loaded, std::vector<Id> present) {
  std::ranges::sort(present);
  Known known{std::move(loaded), std::move(present)};
  if (known.present.empty() || rank(known.present.back()) < known.loaded.count) {
    for (const Id id : known.present) known.places.push_back(rank(id));
    known.names = known.loaded.subset(known.places);
    std::ranges::iota(known.places, 0);
  } else {
    GraphBuilder builder{Direction::undeclared};
    for (const Id id : known.present) builder.add_vertex(name_of(known.loaded, id));
    known.names = builder.build().ids;
    for (const Id id : known.present)
      known.places.push_back(known.names.find(name_of(known.loaded, id)).value());
  }
  known_ = std::make_shared<const Known>(std::move(known));
}

std::uint32_t Survivors::place(Id present) const {
  return known_
      ->places[std::ranges::lower_bound(known_->present, present) - known_->present.begin()];
}

Table Survivors::translated(Table table) const {
  const auto translate = [*this](Cell cell) -> Cell {
    const Id* id = std::get_if<Id>(&cell);
    if (id == nullptr) return cell;
    if (std::ranges::binary_search(known_->present, *id)) return id_at(place(*id));
    return name_of(known_->loaded, *id);
  };
  for (Column& column : table.columns)
    column.cell = [translate, cell = column.cell](Id row) { return translate(cell(row)); };
  for (Fact& fact : table.facts) fact.value = translate(fact.value);
  return table;
}

}  // namespace blockgraph::pregel

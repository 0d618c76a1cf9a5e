#include "blockgraph/io/store_format.hpp"

#include <fmt/core.h>

namespace blockgraph::store_format {
namespace {

constexpr std::string_view before_version = "store of format ";
constexpr std::string_view before_source = ", made from ";

constexpr const char* changes_note =
    "the store holds updates beside its blocks, so every command lays the blocks out again; "
    "`blockgraph update --compact` does that once and for all";

}  // namespace

void mark_as_opened(Origin& origin, std::uint32_t version, const std::string& name) {
  origin.detected.insert(origin.detected.begin(), fmt::format("{}{}{}{}", before_version, version,
                                                              before_source, origin.name));
  origin.name = name;
}

void note_changes(Origin& origin) { origin.notes.emplace_back(changes_note); }

void restore_origin(Origin& origin) {
  std::erase(origin.notes, changes_note);
  if (origin.detected.empty() || !origin.detected[0].starts_with(before_version)) return;
  const std::size_t at = origin.detected[0].find(before_source);
  if (at == std::string::npos) return;
  origin.name = origin.detected[0].substr(at + before_source.size());
  origin.detected.erase(origin.detected.begin());
}

}  // namespace blockgraph::store_format

// Things that are registered by name, from any thread, and handed out as copies.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

/// Keep one as a static inside a function, since constants of other files register before `main`.
template <class Entry>
class Registry {
 public:
  /// Calls `change(entry)`, on a blank entry if the name is new.
  template <class Change>
  void update(const std::string& name, const Change& change) {
    const std::lock_guard lock{mutex_};
    change(entries_[name]);
  }

  /// Replaces any entry of that name.
  void put(const std::string& name, Entry entry) {
    update(name, [&](Entry& place) { place = std::move(entry); });
  }

  std::optional<Entry> find(const std::string& name) const {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(name);
    if (found == entries_.end()) return std::nullopt;
    return found->second;
  }

  /// Throws a `UsageError` that starts with `place`, and calls the name an unknown `noun`.
  Entry require(const std::string& name, const std::string& noun, const std::string& place) const {
    if (auto entry = find(name)) return std::move(*entry);
    throw UsageError{
        located(place, "unknown " + noun + " " + quote(name) + ". " + suggestion(name, names()))};
  }

  /// In the order of their names.
  std::vector<Entry> entries() const {
    const std::lock_guard lock{mutex_};
    std::vector<Entry> all;
    for (const auto& [name, entry] : entries_) all.push_back(entry);
    return all;
  }

  std::vector<std::string> names() const {
    const std::lock_guard lock{mutex_};
    std::vector<std::string> all;
    for (const auto& [name, entry] : entries_) all.push_back(name);
    return all;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace blockgraph

// What a word is, for documents and for queries alike.
#pragma once

#include <functional>
#include <string_view>

namespace blockgraph {

/// Calls `visit` with each run of letters or digits of any script, and the marks that follow them.
/// Its case is folded and its accents are composed. Bytes that are not UTF-8 count as letters.
void split_words(std::string_view text, const std::function<void(std::string_view)>& visit);

}  // namespace blockgraph

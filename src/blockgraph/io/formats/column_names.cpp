#include "blockgraph/io/formats/column_names.hpp"

#include <algorithm>
#include <span>

#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Words = std::initializer_list<std::string_view>;

// The likelier meanings come first. From `doubtful` on, the words are common as ids too.
const Words source_words{"source", "src",     "from",   "origin", "start", "follower", "sender",
                         "parent", "subject", "citing", "caller", "user",  "person",   "u"};
const Words target_words{"target",    "dst",      "dest",      "destination", "to",
                         "tgt",       "trg",      "end",       "followee",    "followed",
                         "following", "receiver", "recipient", "child",       "object",
                         "cited",     "callee",   "friend",    "item",        "v"};
constexpr std::ptrdiff_t doubtful = 4;
const Words weight_synonyms{"cost",     "distance", "dist", "length", "value",
                            "capacity", "weights",  "w",    "wt"};
const Words other_words{
    "weight", "label", "type",  "relationship", "relation", "time",     "timestamp", "date",
    "rating", "score", "count", "amount",       "index",    "unnamed0", "edgeid",    ""};

std::string letters_and_digits(std::string_view name) {
  std::string plain = lowercase(name);
  std::erase_if(plain, [](char c) { return c > 0 && std::isalnum(c) == 0; });
  return plain;
}

/// `FromNodeId`, `source_id` and `id_src` become `from`, `source` and `src`.
std::string stem(const std::string& name) {
  if (const std::string plain = lowercase(name); plain.contains(":start_id")) {
    return "source";
  } else if (plain.contains(":end_id")) {
    return "target";
  }
  std::string word = letters_and_digits(name);
  for (const std::string_view filler : {"id", "name", "node", "vertex"}) {
    if (word.size() > filler.size() && word.ends_with(filler))
      word.resize(word.size() - filler.size());
    if (word.size() > filler.size() + 1 && word.starts_with(filler)) word.erase(0, filler.size());
  }
  return word;
}

struct Match {
  std::size_t column;
  std::ptrdiff_t rank;
};

std::optional<Match> best_match(const Cells& names, Words words) {
  std::optional<Match> best;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const auto* found = std::ranges::find(words, stem(names[column]));
    // Neo4j's and Neptune's own names outrank a property that happens to be called `source`.
    const std::ptrdiff_t rank = implies_direction(names[column]) ? -1 : found - words.begin();
    if (found != words.end() && (!best || rank < best->rank)) best = {column, rank};
  }
  return best;
}

/// Two names alike but for a last `1` and `2`, or `a` and `b`.
std::optional<EndColumns> numbered_pair(const Cells& names) {
  for (std::size_t i = 0; i + 1 < names.size(); ++i) {
    std::string first = letters_and_digits(names[i]);
    const bool lettered = first.ends_with('a') && first.size() > 2;
    if (!(first.ends_with('1') || lettered) || std::isalpha(first[0] & 0xff) == 0) continue;
    ++first.back();
    for (std::size_t j = i + 1; j < std::min(names.size(), i + 8); ++j) {
      if (letters_and_digits(names[j]) == first) return EndColumns{i, j};
    }
  }
  return std::nullopt;
}

bool is_in(Words words, const std::string& name) {
  return std::ranges::contains(words, letters_and_digits(attribute_name(name)));
}

}  // namespace

std::optional<EndColumns> end_columns(const Cells& names) {
  const auto source = best_match(names, source_words);
  const auto target = best_match(names, target_words);
  const bool certain = source && target && source->rank < doubtful;
  if (const auto pair = numbered_pair(names); pair && !certain) return pair;
  if (!source || !target) return std::nullopt;
  return EndColumns{source->column, target->column, certain};
}

bool names_an_end(const std::string& name) {
  const std::string plain = letters_and_digits(name);
  for (const std::string word : {"node", "vertex", "id"}) {
    if (plain == word + "1" || plain == word + "2") return true;
  }
  return best_match({name}, source_words) || best_match({name}, target_words);
}

std::optional<std::size_t> id_column(const Cells& names) {
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string name = lowercase(names[column]);
    if (name.ends_with(":id") || name.contains(":id(") || name == "~id") return column;
  }
  for (const auto* word : {"id", "vertex", "node", "vertexid", "nodeid", "name"}) {
    const auto found = std::ranges::find(names, word, letters_and_digits);
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

std::optional<std::size_t> named_column(const Cells& names, const std::string& name) {
  const auto found = std::ranges::find_if(names, [&](const std::string& column) {
    return same_letters(column, name) || same_letters(attribute_name(column), name);
  });
  if (found != names.end()) return found - names.begin();
  const std::size_t position = plain_number(name);
  return position >= 1 && position <= names.size() ? std::optional{position - 1} : std::nullopt;
}

std::optional<std::size_t> weight_column(const Cells& names, const std::string& chosen) {
  if (const auto found = named_column(names, chosen.empty() ? "weight" : chosen);
      found || !chosen.empty()) {
    return found;
  }
  const auto is_synonym = [](const std::string& name) { return is_in(weight_synonyms, name); };
  if (std::ranges::count_if(names, is_synonym) != 1) return std::nullopt;
  return std::ranges::find_if(names, is_synonym) - names.begin();
}

bool describes_edge(const std::string& name) {
  return is_in(weight_synonyms, name) || is_in(other_words, name);
}

bool implies_direction(const std::string& name) {
  const std::string plain = lowercase(name);
  return plain == "~from" || plain == "~to" || plain.contains(":start_id") ||
         plain.contains(":end_id");
}

std::string id_space(const std::string& name) {
  const std::size_t open = lowercase(name).find("id(");
  return open != std::string::npos && name.ends_with(')')
             ? name.substr(open + 3, name.size() - open - 4)
             : "";
}

std::string attribute_name(const std::string& heading) {
  std::string name{trimmed(heading)};
  for (const auto* label : {":type", ":label", "~label", "labele", "labelv"}) {
    if (same_letters(name, label)) return "label";
  }
  const std::size_t colon = name.rfind(':');
  if (colon == std::string::npos || colon == 0) return name;
  const std::string type = lowercase(name.substr(colon + 1));
  for (const auto* known :
       {"int", "long", "float", "double", "bool", "byte", "short", "char", "string", "date"}) {
    if (type.starts_with(known)) return name.substr(0, colon);
  }
  return name;
}

}  // namespace blockgraph

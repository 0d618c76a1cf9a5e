#include "cli/completions.hpp"

#include "cli/flags.hpp"
#include "cli/schema.hpp"

namespace blockgraph::cli {
namespace {

using Words = std::vector<std::string>;

Words candidates(const Command& command, const Words& earlier, const std::string& typed) {
  auto names = vocabulary().names;
  const Words& programs = names[command.asks_queries ? "query.kind" : "program.name"];
  if (typed.starts_with('-')) {
    // Completing a word must not run a plugin's code, so a job file is not opened.
    const bool names_program = !earlier.empty() && std::ranges::contains(programs, earlier[0]);
    Words flags;
    for (const Flag& flag : flags_of(command, names_program ? Words{earlier[0]} : Words{}))
      flags.push_back("--" + flag.name);
    return flags;
  }
  if (earlier.empty()) {
    const std::string_view operands = command.operands;
    if (operands.starts_with("FAMILY")) return family_names();
    return command.takes_parameters || operands.starts_with("PROGRAM") ? programs : Words{};
  }
  for (const Key& key : job_keys()) {
    if (!key.flag.empty() && earlier.back() == "--" + key.flag)
      return key.choices.empty() ? names[key.name] : key.choices;
  }
  return {};
}

}  // namespace

std::string completions(Words words) {
  if (words.empty()) return {};
  const std::string typed = words.back();
  words.pop_back();
  Words all;
  for (const Command& command : commands()) {
    if (words.empty()) {
      all.emplace_back(command.name);
    } else if (words[0] == command.name) {
      all = candidates(command, {words.begin() + 1, words.end()}, typed);
    }
  }
  std::string text;
  for (const std::string& word : all) text += word.starts_with(typed) ? word + "\n" : "";
  return text;
}

}  // namespace blockgraph::cli

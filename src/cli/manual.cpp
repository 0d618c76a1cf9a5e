#include "cli/manual.hpp"

#include "blockgraph/job/json_schema.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/query/oracle.hpp"
#include "blockgraph/study/study_file.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/flags.hpp"

namespace blockgraph::cli {
namespace {

using Words = std::vector<std::string>;

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? R"(\&)" : "";
  for (const char c : text)
    escaped += c == '\\' ? R"(\e)" : c == '-' ? R"(\-)" : c == '\'' ? R"(\(aq)" : std::string{c};
  return escaped;
}

std::string entry(const std::string& term, std::string_view meaning) {
  return ".TP\n" + term + "\n" + roff(meaning) + "\n";
}
std::string bold(std::string_view text) { return R"(\fB)" + roff(text) + R"(\fR)"; }

std::string command_section(const Command& command, std::map<std::string, std::string>& described) {
  std::string text = ".SS " + roff(command.name) + "\n" + roff(command.summary) + ".\n";
  if (*command.operands != '\0') text += "It takes " + roff(command.operands) + "\n";
  text += ".IP\n.EX\n" + roff(command.example) + "\n.EE\n";
  std::map<std::string, std::string> shared;
  for (const Flag& flag : flags_of(command)) {
    if (flag.name == "help") continue;
    const auto [first, is_new] = described.emplace(flag.name + " " + flag.help, command.name);
    if (is_new) {
      text += entry((flag.letter.empty() ? "" : bold("-" + flag.letter) + ", ") +
                        bold("--" + flag.name) +
                        (flag.value.empty() ? "" : R"( \fI)" + flag.value + R"(\fR)"),
                    flag.help);
    } else {
      shared[first->second] += " " + bold("--" + flag.name);
    }
  }
  for (const auto& [earlier, flags] : shared)
    text += ".PP\nAs for " + bold(earlier) + ":" + flags + "\n";
  return text;
}

Vocabulary vocabulary() {
  Vocabulary known{.names = {{"partition.method", partitioner_names()}}};
  const auto declare = [&](std::string_view prefix, const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters)
      known.parameters.emplace(std::string{prefix} + parameter.name, parameter);
  };
  for (const ProgramEntry& program : registered_programs()) {
    known.names["program.name"].push_back(program.name);
    for (const std::string& mode : modes_of(program.name)) {
      const Job job = make_job({{"program.name", program.name}, {"program.mode", mode}});
      declare(program_prefix, parameters_of(program_of(job)));
    }
  }
  for (const QueryKind& kind : registered_kinds()) {
    known.names["query.kind"].push_back(kind.name);
    declare(query_prefix, parameters_of(kind));
  }
  return known;
}

Words candidates(const Command& command, const Words& earlier, const std::string& typed) {
  auto names = vocabulary().names;
  const Words& programs = names[command.asks_queries ? "query.kind" : "program.name"];
  if (typed.starts_with('-')) {
    // Completing a word must not run a plugin's code, so a job file is not opened.
    const bool names_program = !earlier.empty() && std::ranges::count(programs, earlier[0]) > 0;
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

void print_schema(const Invocation& invocation) {
  const Words kinds{"job", "study"};
  if (invocation.operands.size() != 1 || std::ranges::count(kinds, invocation.operands[0]) == 0)
    throw UsageError{"name a kind of file: " + alternatives(kinds) + "."};
  Vocabulary known = vocabulary();
  if (invocation.operands[0] == "study") known.study_keys = study_keys();
  std::fputs(json_schema(known).c_str(), stdout);
}

const auto schema_command =
    add_command({90,
                 "schema",
                 print_schema,
                 "Print the JSON Schema of job or study files, for an editor",
                 "job or study",
                 "blockgraph schema job > job.schema.json",
                 {"program.plugin"}});

}  // namespace

std::string man_page() {
  std::string text = ".TH BLOCKGRAPH 1 \"\" \"blockgraph " BLOCKGRAPH_VERSION
                     "\"\n"
                     R"(.nh
.ad l
.SH NAME
blockgraph \- run graph algorithms block by block
.SH SYNOPSIS
.B blockgraph
.I COMMAND
.RI [ ARGUMENT ...]
.RI [ FLAG ...]
.br
.B blockgraph \-\-version
.SH DESCRIPTION
blockgraph splits a graph into blocks and runs a sequential algorithm inside each. Once a round,
the boundary values that changed travel between workers. A job is a YAML file, flags, or both:
flags override the file. Summaries and progress go to standard error.
.SH COMMANDS
)";
  std::map<std::string, std::string> described;
  for (const Command& command : commands()) text += command_section(command, described);
  text += ".SH PROGRAMS\n" + bold("blockgraph describe") + " shows the parameters of each.\n";
  for (const ProgramEntry& program : registered_programs())
    text += entry(bold(program.name), program.summary);
  text += ".SH EXIT STATUS\n";
  for (const auto& [code, meaning] : {std::pair{"0", "done"},
                                      {"1", "an answer failed its check"},
                                      {"2", "a bad flag or job file"},
                                      {"3", "bad input data"},
                                      {"4", "a program, a worker or the system failed"},
                                      {"130", "interrupted"}})
    text += entry(bold(code), meaning);
  return text + ".SH SEE ALSO\nThe manual is installed in\n.IR share/doc/blockgraph .\n";
}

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

#include "cli/manual.hpp"

#include "blockgraph/program/registry.hpp"
#include "cli/flags.hpp"

namespace blockgraph::cli {
namespace {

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

}  // namespace blockgraph::cli

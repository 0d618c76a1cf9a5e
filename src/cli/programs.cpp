// list, describe and check.
#include <fmt/format.h>

#include "blockgraph/job/check.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/query/oracle.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

std::string usage(const Parameter& parameter) {
  constexpr std::array placeholders{" ID", " ID[,ID...]", " N", " X", "", " TEXT"};
  return "--" + flag_of(parameter) + placeholders.at(std::to_underlying(parameter.kind));
}

std::uint64_t count_option(const Invocation& invocation, const std::string& name,
                           std::uint64_t fallback, std::int64_t least) {
  const auto given = invocation.options.find(name);
  if (given == invocation.options.end()) return fallback;
  const auto number = parse_integer(given->second);
  if (!number || *number < least) {
    throw UsageError{fmt::format("--{} must be a whole number of at least {}, not {}.", name, least,
                                 quote(given->second))};
  }
  return static_cast<std::uint64_t>(*number);
}

void print_entry(const std::string& name, const std::string& summary,
                 const std::vector<Parameter>& parameters) {
  std::vector<std::string> flags;
  for (const Parameter& parameter : parameters) flags.push_back("--" + flag_of(parameter));
  fmt::print("{:<15} {}{}\n", name, summary,
             flags.empty() ? "" : fmt::format(" ({})", fmt::join(flags, ", ")));
}

void list(const Invocation& /*invocation*/) {
  for (const ProgramEntry& entry : registered_programs())
    print_entry(entry.name, entry.summary, parameters_of(entry));
  fmt::print("\nKinds for `query` and `serve`:\n");
  for (const QueryKind& kind : registered_kinds())
    print_entry(kind.name, kind.summary, parameters_of(kind));
}

std::string parameter_lines(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    const std::string fallback = !parameter.fallback ? " (required)"
                                 : parameter.kind == Parameter::Kind::flag
                                     ? ""
                                     : fmt::format(" (default {})", *parameter.fallback);
    text += fmt::format("  {:<22} {}{}\n", usage(parameter), parameter.help, fallback);
  }
  return text;
}

void describe(const Invocation& invocation) {
  if (invocation.operands.size() != 1)
    throw UsageError{"name one program; `blockgraph list` shows them."};
  for (const QueryKind& kind : registered_kinds()) {
    if (kind.name != invocation.operands[0] ||
        std::ranges::contains(registered_programs(), kind.name, &ProgramEntry::name))
      continue;
    fmt::print(
        "{}: {}\n\n{}\n  It is a kind for `query` and `serve`. --queries FILE replaces the flags "
        "of one query.\n",
        kind.name, kind.summary, parameter_lines(parameters_of(kind)));
    return;
  }
  const ProgramEntry entry = find_program(invocation.operands[0], job_of(invocation, {}).mode);
  Params params;
  const auto program = entry.make(params);
  const Needs& needs = program->needs;
  std::string text =
      fmt::format("{}: {}\n\n", entry.name, entry.summary) + parameter_lines(params.declared());
  text += params.declared().empty() ? "  It takes no parameters.\n\n" : "\n";
  text += line("direction", needs.direction
                                ? "must be declared by the file, or by --directed or --undirected"
                                : "ignored");
  text += line("weights", !needs.weights           ? "ignored"
                          : needs.negative_weights ? "required"
                                                   : "required, and zero or more");
  if (!params.attributes().empty())
    text += line("attributes", fmt::format("{}", fmt::join(params.attributes(), ", ")));
  text += line("modes", fmt::format("{}", fmt::join(modes_of(entry.name), ", ")));
  text += line("schedules", program->order_free ? "eager, lockstep" : "lockstep");
  text += line("--verify", find_checker(entry.name)
                               ? "available"
                               : "not available: the program has no serial checker");
  fmt::print("{}", text);
}

void check(const Invocation& invocation) {
  const Job job = job_of(invocation, {});
  if (job.program.empty() || !invocation.operands.empty())
    throw UsageError{"name one program; check makes its own graphs."};
  CheckOptions options;
  options.trials = count_option(invocation, "trials", options.trials, 1);
  options.seed = count_option(invocation, "seed", options.seed, 0);
  if (job.run.max_rounds != 0) options.max_rounds = job.run.max_rounds;
  const auto example = check_program(program_of(job), job.arguments, options);
  say("");
  if (!example) {
    fmt::print(
        "{} gave the same answers as on one block, on {} with random partitions and schedules\n",
        job.program, counted(options.trials, "random graph"));
    return;
  }
  fmt::print("{}", example->describe(job.program));

  throw VerificationError{job.program + " failed its check."};
}

const auto list_command =
    add_command({50, "list", list, "List the programs", "", "blockgraph list", {"program.plugin"}});

const auto describe_command = add_command({51,
                                           "describe",
                                           describe,
                                           "Show a program's parameters and needs",
                                           "PROGRAM",
                                           "blockgraph describe sssp",
                                           {"program.plugin", "program.mode"}});

const auto check_command =
    add_command({52,
                 "check",
                 check,
                 "Test that a program's answer does not depend on the partition or the schedule",
                 "PROGRAM, or JOB.yaml",
                 "blockgraph check nearest --plugin build/nearest.so",
                 {"program.plugin", "program.mode", "max_rounds"},
                 {{"--trials", "how many random graphs to try (500)"},
                  {"--seed", "the same seed tries the same graphs (1)"}},
                 true});

}  // namespace
}  // namespace blockgraph::cli

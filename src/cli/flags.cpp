// Flags come from the job schema and from the program's declarations. CLI11 only splits them: every
// value stays text until the schema reads it, exactly as it would from a job file.
#include "cli/flags.hpp"

#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "blockgraph/job/job_file.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/registry.hpp"
#include "blockgraph/query/oracle.hpp"
#include "blockgraph/support/spelling.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/completions.hpp"
#include "cli/manual.hpp"

namespace blockgraph::cli {
namespace {

using Words = std::vector<std::string>;

std::vector<Command>& command_list() {
  static std::vector<Command> all;
  return all;
}

bool is_job_file(const std::string& word) {
  const std::string name = lowercase(word);
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

/// Only commands that name them take the keys of queries, whose flags a program may want for
/// itself.
bool takes(const Command& command, const Key& key) {
  const bool is_for_queries = key.name.starts_with(query_prefix) || key.name.starts_with("serve.");
  return std::ranges::any_of(command.keys, [&](const std::string& prefix) {
    return prefix.empty() ? !is_for_queries : key.name.starts_with(prefix);
  });
}

/// One command's flags. It is built twice: first only to find the job file, the plugin and the
/// program, whose parameters are flags too.
class Parser {
 public:
  Parser(const Command& command, const std::vector<Parameter>& parameters)
      : app_{command.summary, std::string{"blockgraph "} + command.name} {
    app_.footer(std::string{"Example:\n  "} + command.example);
    app_.allow_extras();
    app_.get_formatter()->column_width(32);
    if (*command.operands != '\0')
      app_.add_option("operands", invocation_.operands, command.operands)->type_name("");
    for (const auto& [flag, help] : command.options) {
      add_own(flag, help);
    }
    for (const Key& key : job_keys()) {
      if (!key.flag.empty() && takes(command, key)) add_key(key);
    }
    for (const Parameter& parameter : parameters)
      add_parameter(parameter, command.asks_queries ? query_prefix : program_prefix);
  }

  const CLI::App& app() const { return app_; }

  Invocation parse(Words words) {
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      throw UsageError{printable(error.what()) + ". See `" + app_.get_name() + " --help`."};
    }
    return invocation_;
  }

  void refuse_extras() const {
    for (const std::string& extra : app_.remaining()) {
      if (extra == "--") continue;
      const auto near = did_you_mean(extra.substr(0, extra.find('=')), flags_);
      throw UsageError{
          fmt::format("{} {}. {}", extra.starts_with('-') ? "unknown flag" : "unexpected argument",
                      quote(extra), near.value_or("See `" + app_.get_name() + " --help`."))};
    }
  }

 private:
  CLI::Option* add_value(const std::string& flag, const std::string& help, const std::string& type,
                         const std::function<void(const Words&)>& store) {
    flags_.push_back(flag.substr(flag.find("--")));
    return app_
        .add_option(
            flag, [store](const CLI::results_t& values) { return store(values), true; }, help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  void add_own(std::string flag, const std::string& help) {
    const bool is_switch = flag.ends_with('!');
    if (is_switch) flag.pop_back();
    const std::string name = flag.substr(flag.find("--") + 2);
    if (is_switch) {
      flags_.push_back(flag);
      app_.add_flag_callback(flag, [this, name] { invocation_.options[name] = "true"; }, help);
      return;
    }
    add_value(flag, help, "VALUE", [this, name](const Words& values) {
      invocation_.options[name] = values.back();
      invocation_.repeated[name] = values;
    });
  }

  /// A flag that is given again replaces its earlier value, unless its setting is a list.
  CLI::Option* add_setting(const std::string& key, const std::string& flag, const std::string& help,
                           const std::string& type, bool is_list) {
    return add_value(
        (flag == "output" ? "-o,--" : "--") + flag, help, type, [=, this](const Words& values) {
          invocation_.settings[key] = {is_list ? values : Words{values.back()}, "--" + flag};
        });
  }

  CLI::Option* add_switch(const std::string& key, const std::string& flag, const std::string& help,
                          bool meaning) {
    flags_.push_back("--" + flag);
    return app_.add_flag_function(
        "--" + flag,
        [=, this](std::int64_t count) {
          invocation_.settings[key] = {{(count > 0) == meaning ? "true" : "false"}, "--" + flag};
        },
        help);
  }

  void add_key(const Key& key) {
    const std::string section = key.name.substr(0, key.name.find('.'));
    const char* group = section == "graph"       ? "Graph"
                        : section == "partition" ? "Partition"
                                                 : "Options";
    if (key.kind == Key::Kind::boolean) {
      auto* on = add_switch(key.name, key.flag, key.help, true)->group(group);
      if (!key.negative_flag.empty())
        add_switch(key.name, key.negative_flag, "the opposite", false)->group(group)->excludes(on);
      return;
    }
    const char* type = key.kind == Key::Kind::path      ? "FILE"
                       : key.kind == Key::Kind::integer ? "N"
                                                        : "VALUE";
    add_setting(key.name, key.flag,
                key.choices.empty() ? key.help : key.help + ": " + alternatives(key.choices), type,
                key.kind == Key::Kind::texts)
        ->group(group);
  }

  void add_parameter(const Parameter& parameter, std::string_view prefix) {
    const std::string flag = flag_of(parameter);
    if (app_.get_option_no_throw("--" + flag) != nullptr) {
      throw UsageError{fmt::format(
          "the program's parameter {} has the name of one of blockgraph's own flags. Rename it.",
          quote(parameter.name))};
    }
    const std::string key = std::string{prefix} + parameter.name;
    (parameter.kind == Parameter::Kind::flag
         ? add_switch(key, flag, parameter.help, true)
         : add_setting(key, flag, parameter.help, "VALUE",
                       parameter.kind == Parameter::Kind::vertices))
        ->group("Program");
  }

  CLI::App app_;
  Invocation invocation_;
  Words flags_;
};

/// Puts the job file's settings under the flags', and takes the program from the operands.
void complete(Invocation& invocation, const Command& command) {
  auto& operands = invocation.operands;
  if (!command.takes_parameters || operands.empty()) return;
  if (is_job_file(operands[0])) {
    invocation.job_file = operands[0];
    Settings from_file = read_job_file(invocation.job_file);
    // --plugin is the flag of both keys.
    if (invocation.settings.contains("program.plugin")) from_file.erase("query.plugin");
    invocation.settings.merge(from_file);
  } else {
    invocation.settings[command.asks_queries ? "query.kind" : "program.name"] = operands[0];
  }
  operands.erase(operands.begin());
}

std::vector<Parameter> parameters_for(const Command& command, Words words) {
  std::erase_if(words, [](const std::string& word) { return word == "-h" || word == "--help"; });
  Invocation first = Parser{command, {}}.parse(words);
  if (const auto plugin = first.settings.find("program.plugin"); plugin != first.settings.end()) {
    load_plugin(plugin->second.values.back());
  }
  if (!command.takes_parameters) return {};
  // The values of flags that are not yet known look like operands, and may come first.
  const auto programs = registered_programs();
  const auto kinds = registered_kinds();
  const auto named = std::ranges::find_if(first.operands, [&](const std::string& word) {
    return is_job_file(word) || std::ranges::contains(kinds, word, &QueryKind::name) ||
           std::ranges::contains(programs, word, &ProgramEntry::name);
  });
  if (named != first.operands.end()) first.operands.erase(first.operands.begin(), named);
  complete(first, command);
  const Job job = make_job(first.settings);
  if (command.asks_queries && !job.query.kind.empty()) return parameters_of(kind_of(job));
  if (job.program.empty()) return {};
  return parameters_of(program_of(job));
}

void print_overview(std::ostream& out) {
  out << "blockgraph runs graph algorithms block by block.\n\nCommands:\n";
  for (const Command& command : commands())
    out << fmt::format("  {:<11}{}\n", command.name, command.summary);
  out << "\n`blockgraph COMMAND --help` shows a command's flags, and `blockgraph --version` the "
         "version.\n"
         "\nExample:\n  blockgraph run wcc edges.csv -o components.tsv\n";
}

}  // namespace

Registration add_command(Command command) {
  auto& all = command_list();
  all.insert(std::ranges::upper_bound(all, command.place, {}, &Command::place), std::move(command));
  return {};
}

std::string flag_of(const Parameter& parameter) {
  std::string flag = parameter.name;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

const std::vector<Command>& commands() { return command_list(); }

std::vector<Flag> flags_of(const Command& command, const Words& words) {
  const Parser parser{command, parameters_for(command, words)};
  std::vector<Flag> flags;
  for (const CLI::Option* option : parser.app().get_options()) {
    if (option->get_lnames().empty()) continue;
    flags.push_back({option->get_lnames()[0],
                     option->get_snames().empty() ? "" : option->get_snames()[0],
                     option->get_type_name(), option->get_description()});
  }
  return flags;
}

std::optional<Request> parse_arguments(const Words& arguments) {
  const std::string name = arguments.empty() ? "" : arguments[0];
  if (name == "--version") {
    std::cout << "blockgraph " BLOCKGRAPH_VERSION "\n";
    return std::nullopt;
  }
  if (name == "--man" || name == "--complete") {
    std::cout << (name == "--man" ? man_page()
                                  : completions({arguments.begin() + 1, arguments.end()}));
    return std::nullopt;
  }
  if (name == "help" && arguments.size() > 1) return parse_arguments({arguments[1], "--help"});
  if (name == "-h" || name == "--help" || name == "help") {
    print_overview(std::cout);
    return std::nullopt;
  }
  const auto command =
      std::ranges::find_if(commands(), [&](const Command& one) { return one.name == name; });
  if (command == commands().end()) {
    Words names;
    for (const Command& one : commands()) names.emplace_back(one.name);
    if (name.empty()) print_overview(std::cerr);
    throw UsageError{name.empty()
                         ? "name a command."
                         : "unknown command " + quote(name) + ". " + suggestion(name, names)};
  }
  const Words words{arguments.begin() + 1, arguments.end()};
  Parser parser{*command, parameters_for(*command, words)};
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    std::cout << parser.app().help();
    return std::nullopt;
  }
  Invocation invocation = parser.parse(words);
  parser.refuse_extras();
  complete(invocation, *command);
  return Request{command->action, std::move(invocation)};
}

}  // namespace blockgraph::cli

#include "blockgraph/study/study.hpp"

#include <numeric>
#include <set>

#include <fmt/format.h>

#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"
#include "partitioners/common/routing.hpp"

namespace blockgraph {
namespace {

using Words = std::set<std::string>;

/// A path replaces a recipe, and a recipe a path.
void overlay(Settings& settings, const Settings& more) {
  if (has_recipe(more)) settings.erase("graph.path");
  if (more.contains("graph.path")) drop_recipe(settings);
  for (const auto& [key, setting] : more) settings[key] = setting;
}

std::vector<Settings> combinations(const StudyFile& file, const Settings& overrides) {
  std::vector<Settings> all{
      {{"schedule", "lockstep"},
       {"workers", std::to_string(std::min(available_cores(), most_workers))}}};
  overlay(all[0], file.base);
  for (const Axis& axis : file.axes) {
    if (all.size() * axis.size() > most_cells) {
      throw UsageError{located(file.path.string(), "the sweep has over " +
                                                       counted(most_cells, "combination") +
                                                       ", which is the limit. Split the study.")};
    }
    for (const Settings& settings : std::exchange(all, {})) {
      for (const Settings& value : axis) overlay(all.emplace_back(settings), value);
    }
  }
  for (Settings& settings : all) overlay(settings, overrides);
  return all;
}

/// The keys of the parameters that the job's program declares.
Words declared_keys(const Job& job) {
  Words keys;
  for (const Parameter& parameter : parameters_of(program_of(job), job.arguments))
    keys.insert(std::string{program_prefix} + parameter.name);
  return keys;
}

bool is_parameter(const std::string& key) { return find_key(key) == nullptr; }

/// Makes the cells, and gives each program only the parameters that it declares.
class Planner {
 public:
  explicit Planner(Study& study) : study_{study} {}

  void add(Settings settings) {
    for (const char* key : {"output", "output_format", "report", "partition.assignment", "verify",
                            "checkpoint", "checkpoint_every", "resume"}) {
      if (settings.erase(key) > 0) unused_.insert(key);
    }
    drop_unread_inputs(settings);
    StudyCell cell{job_of(settings)};
    require_graph(cell.job);
    try {
      const Words declared = declared_keys(cell.job);
      accepted_.insert(declared.begin(), declared.end());
      std::erase_if(shared_.try_emplace(cell.job.program, declared).first->second,
                    [&](const std::string& key) { return !declared.contains(key); });
      std::erase_if(settings, [&](const auto& setting) {
        const bool is_foreign = is_parameter(setting.first) && !declared.contains(setting.first);
        if (is_foreign) foreign_.insert(setting);
        return is_foreign;
      });
      cell.job = job_of(settings);
      cell.attributes =
          bind_program(program_of(cell.job), cell.job.arguments, nullptr).params.attributes();
      if (!is_store(cell.job.graph)) {
        cell.attributes.append_range(for_partitioner({}, cell.job.partition).read.attributes);
        cell.job.partition = with_coordinates(cell.job.partition, cell.job.graph);
      }
    } catch (const UsageError& error) {
      cell.refusal = error.what();
    }
    if (cell.job.run.transport == Transport::tcp)
      cell.refusal = "a study runs on one machine. Use threads or processes.";
    if (seen_.insert(settings_text(settings)).second) study_.cells.push_back(std::move(cell));
  }

  void finish() {
    for (const StudyCell& cell : study_.cells) {
      if (!shared_.contains(cell.job.program)) throw UsageError{cell.refusal};
    }
    for (const auto& [key, setting] : foreign_) {
      if (accepted_.contains(key)) continue;
      throw UsageError{located(
          setting.place,
          fmt::format("no cell of the study takes {}. {}", quote(key),
                      accepted_.empty() ? "Remove it."
                                        : suggestion(key, {accepted_.begin(), accepted_.end()})))};
    }
    unused_.erase("verify");
    for (const std::string& key : unused_)
      study_.notes.push_back(
          fmt::format("A study writes only its own files, so {} is not used.", quote(key)));
    find_shared_work();
  }

 private:
  /// Likewise, a partitioner gets only the inputs that it reads.
  void drop_unread_inputs(Settings& settings) {
    const Job job = job_of(settings);
    if (!job.plugin.empty()) load_plugin(job.plugin);
    if (!std::ranges::contains(partitioner_names(), job.partition.method)) return;
    const Partitioner method = find_partitioner(job.partition.method);
    for (const auto& [key, is_read] :
         {std::pair{"partition.file", method.reads_file},
          {"partition.coordinates", method.reads_coordinates},
          {"partition.axes", method.reads_coordinates},
          {"partition.buckets", method.router != nullptr && method.router->uses_buckets}}) {
      if (!settings.contains(key)) continue;
      if (is_read) {
        accepted_.insert(key);
      } else {
        foreign_.insert(settings.extract(key));
      }
    }
  }

  Job job_of(const Settings& settings) const {
    Job job = make_job(settings);
    job.file = study_.path;
    return job;
  }

  void find_shared_work() {
    std::map<std::string, std::size_t> firsts;
    for (std::size_t index = 0; index < study_.cells.size(); ++index) {
      StudyCell& cell = study_.cells[index];
      const Job& job = cell.job;
      const auto first_with = [&](const std::string& text) {
        return firsts.emplace(text, index).first->second;
      };
      cell.graph = first_with("graph " + settings_text(job.settings, "graph."));
      Settings cut = job.settings;
      cut["partition.method"] = job.partition.method;
      cut["partition.blocks"] = std::to_string(job.partition.blocks);
      cell.partition =
          first_with(fmt::format("partition {} {}", cell.graph, settings_text(cut, "partition.")));
      // A parameter that only one mode has, tunes that mode. It does not change the question.
      Settings question = job.settings;
      std::erase_if(question, [&](const auto& setting) {
        return !shared_[job.program].contains(setting.first);
      });
      cell.problem = first_with(
          fmt::format("problem {} {} {}", cell.graph, job.program, settings_text(question)));
    }
  }

  Study& study_;
  Words seen_;
  Words unused_;
  Words accepted_;
  Settings foreign_;
  std::map<std::string, Words> shared_;  ///< By program: the parameters that all of its modes have.
};

/// One partition serves every worker count, so a chosen number of blocks should suit them all.
void share_worker_counts(std::vector<StudyCell>& cells) {
  unsigned most = 1;
  for (const StudyCell& cell : cells) most = std::max(most, cell.job.run.workers);
  unsigned common = most;
  for (const StudyCell& cell : cells) {
    const unsigned multiple = std::lcm(common, cell.job.run.workers);
    if (multiple <= std::min(4 * most, most_workers)) common = multiple;
  }
  for (StudyCell& cell : cells) cell.job.partition.workers = common;
}

std::string value_of(const Job& job, const std::string& key, const std::string& fallback = {}) {
  const auto found = job.settings.find(key);
  return found == job.settings.end() ? fallback
                                     : fmt::format("{}", fmt::join(found->second.values, " "));
}

std::string graph_label(const GraphSource& source) {
  if (const auto& recipe = source.recipe) {
    return fmt::format("{}:{}{}", recipe->family, recipe->scale,
                       recipe->seed == 1 ? "" : fmt::format(" seed {}", recipe->seed));
  }
  const auto& path = source.paths[0];
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

void label_cells(Study& study) {
  study.dimensions = {"graph",   "program",   "mode",    "partitioner",
                      "workers", "transport", "schedule"};
  Words keys;
  for (StudyCell& cell : study.cells) {
    const Job& job = cell.job;
    cell.labels = {graph_label(job.graph),
                   job.program,
                   value_of(job, "program.mode", "block"),
                   !job.partition.method.empty() ? job.partition.method
                   : is_store(job.graph)         ? "stored"
                                                 : partitioner_for(job.partition).name,
                   value_of(job, "workers"),
                   value_of(job, "transport", "threads"),
                   value_of(job, "schedule")};
    for (const auto& [key, setting] : job.settings) keys.insert(key);
  }
  for (const std::string& key : keys) {
    std::map<std::vector<std::string>, std::string> values;
    const bool tells_apart = std::ranges::any_of(study.cells, [&](const StudyCell& cell) {
      const std::string value = value_of(cell.job, key);
      return values.emplace(cell.labels, value).first->second != value;
    });
    if (!tells_apart) continue;
    study.dimensions.push_back(key);
    for (StudyCell& cell : study.cells) cell.labels.push_back(value_of(cell.job, key));
  }
}

}  // namespace

std::string settings_text(const Settings& settings, std::string_view prefix) {
  std::string text;
  for (const auto& [key, setting] : settings) {
    if (!key.starts_with(prefix)) continue;
    for (const std::string& value : setting.values)
      text += fmt::format("{}={}:{};", key, value.size(), value);
  }
  return text;
}

Study plan_study(const StudyFile& file, const Settings& overrides) {
  Study study{.path = file.path, .repeats = file.repeats, .time_limit = file.time_limit};
  Planner planner{study};
  for (Settings& settings : combinations(file, overrides)) planner.add(std::move(settings));
  planner.finish();
  share_worker_counts(study.cells);
  label_cells(study);
  return study;
}

}  // namespace blockgraph

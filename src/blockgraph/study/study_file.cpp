#include "blockgraph/study/study_file.hpp"

#include <fmt/core.h>

#include "blockgraph/job/job_file.hpp"
#include "blockgraph/support/spelling.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Kind = YamlNode::Kind;

constexpr std::int64_t most_repeats = 1000;

/// The swept key whose values are maps of any keys, which then vary together.
constexpr std::string_view free_axis = "case";

std::string place_of(const YamlNode& node, const StudyFile& study) {
  return fmt::format("{}:{}", study.path.string(), node.line);
}

Axis read_axis(const YamlNode& list, const std::string& name, const StudyFile& study) {
  Axis axis;
  for (YamlNode value : list.children) {
    if (name == free_axis && value.kind != Kind::map) {
      throw UsageError{located(place_of(value, study),
                               "each case must be a map, such as {schedule: eager, workers: 2}.")};
    }
    value.key = name;
    axis.push_back(settings_of(
        name == free_axis ? value : YamlNode{.kind = Kind::map, .children = {value}}, study.path));
  }
  return axis;
}

void read_sweep(const YamlNode& map, const std::string& prefix, StudyFile& study) {
  if (map.kind != Kind::map) {
    throw UsageError{located(place_of(map, study),
                             "sweep must be a map from keys to lists, such as {workers: [1, 2]}.")};
  }
  for (const YamlNode& node : map.children) {
    const std::string name = prefix + node.key;
    if (node.kind == Kind::map) {
      read_sweep(node, name + ".", study);
    } else if (node.kind == Kind::list && !node.children.empty()) {
      study.axes.push_back(read_axis(node, name, study));
    } else {
      throw UsageError{
          located(place_of(node, study),
                  fmt::format("the sweep of {} needs a list of one value or more, in brackets.",
                              quote(name)))};
    }
  }
}

/// A key in two lists would take only the values of the later.
void refuse_overlap(const std::vector<Axis>& axes) {
  std::map<std::string, const Axis*> owners;
  for (const Axis& axis : axes) {
    for (const Settings& value : axis) {
      for (const auto& [key, setting] : value) {
        if (owners.emplace(key, &axis).first->second != &axis)
          throw UsageError{located(setting.place, quote(key) + " is swept twice. Keep one list.")};
      }
    }
  }
}

}  // namespace

std::vector<Key> study_keys() {
  return {{.name = "sweep", .help = "lists of values, of which every combination is run"},
          {.name = "repeats",
           .kind = Key::Kind::integer,
           .help = "runs of each cell",
           .bounds = {1, most_repeats}},
          {.name = "time_limit", .help = "seconds for each partitioning, run and check"}};
}

unsigned parse_repeats(const std::string& text, const std::string& name) {
  const auto count = parse_integer(text);
  if (count < 1 || count > most_repeats) {
    throw UsageError{fmt::format("{} must be a whole number from 1 to {}, not {}.", name,
                                 most_repeats, quote(text))};
  }
  return static_cast<unsigned>(*count);
}

double parse_time_limit(const std::string& text, const std::string& name) {
  const auto seconds = parse_real(text);
  if (seconds <= 0)
    throw UsageError{
        fmt::format("{} must be a number of seconds above 0, not {}.", name, quote(text))};
  return *seconds;
}

StudyFile parse_study(const std::string& text, const std::filesystem::path& path) {
  StudyFile study{path};
  YamlNode job = parse_yaml(text, path.string());
  for (YamlNode& node : std::exchange(job.children, {})) {
    const std::string name = located(place_of(node, study), node.key);
    if (node.key == "sweep") {
      read_sweep(node, "", study);
    } else if (node.key == "repeats") {
      study.repeats = parse_repeats(node.text, name);
    } else if (node.key == "time_limit") {
      study.time_limit = parse_time_limit(node.text, name);
    } else if (const auto near = did_you_mean(node.key, {"sweep", "repeats", "time_limit"});
               near && find_key(node.key) == nullptr) {
      throw UsageError{
          located(place_of(node, study), "unknown key " + quote(node.key) + ". " + *near)};
    } else {
      job.children.push_back(std::move(node));
    }
  }
  study.base = settings_of(job, path);
  refuse_overlap(study.axes);
  return study;
}

void replace_graphs(StudyFile& study, const std::vector<std::string>& paths) {
  for (Axis& axis : study.axes) {
    for (Settings& value : axis) {
      // Options that came with a graph go with it. Those that are swept by themselves stay.
      if (value.contains("graph.path") || has_recipe(value))
        std::erase_if(value,
                      [](const auto& setting) { return setting.first.starts_with("graph."); });
    }
  }
  Axis graphs;
  for (const std::string& path : paths) graphs.push_back({{"graph.path", path}});
  study.axes.insert(study.axes.begin(), std::move(graphs));
}

}  // namespace blockgraph

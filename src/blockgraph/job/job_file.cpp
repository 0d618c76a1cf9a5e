#include "blockgraph/job/job_file.hpp"

#include <fstream>

#include <fmt/core.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;
using Kind = YamlNode::Kind;

constexpr std::size_t largest_job_file = 1 << 20;

/// The words that can follow `prefix`.
std::vector<std::string> keys_under(const std::string& prefix) {
  std::vector<std::string> words;
  for (const Key& key : job_keys()) {
    if (!key.name.starts_with(prefix)) continue;
    const std::string word =
        key.name.substr(prefix.size(), key.name.find('.', prefix.size()) - prefix.size());
    if (!std::ranges::contains(words, word)) words.push_back(word);
  }
  return words;
}

class JobReader {
 public:
  explicit JobReader(fs::path path) : path_{std::move(path)} {}

  Settings read(const YamlNode& root) {
    if (root.kind != Kind::map) {
      refuse(root,
             "a job needs keys such as `graph:` and `program:`, with a space after each colon.");
    }
    read_map(root, "");
    return std::move(settings_);
  }

 private:
  std::string place(const YamlNode& node) const {
    return fmt::format("{}:{}", path_.string(), node.line);
  }
  [[noreturn]] void refuse(const YamlNode& node, const std::string& problem) const {
    throw UsageError{located(place(node), problem)};
  }

  void read_map(const YamlNode& map, const std::string& prefix) {
    for (const YamlNode& node : map.children) {
      const std::string name = prefix + node.key;
      const bool is_section = !keys_under(name + ".").empty();
      if (is_section && node.kind == Kind::map) {
        read_map(node, name + ".");
      } else if (short_forms().contains(name)) {
        read_value(node, short_forms().at(name));
      } else if (is_section) {
        refuse(node, fmt::format("{} must be a map, with {}.", name,
                                 alternatives(keys_under(name + "."))));
      } else if (find_key(name) != nullptr || name.starts_with(program_prefix) ||
                 name.starts_with(query_prefix)) {
        read_value(node, name);
      } else {
        refuse_unknown(node, prefix);
      }
    }
  }

  [[noreturn]] void refuse_unknown(const YamlNode& node, const std::string& prefix) const {
    std::string advice = suggestion(node.key, keys_under(prefix));
    if (prefix.empty() && (node.key == "sweep" || node.key == "repeats"))
      advice = "It belongs at the top level of a study, which `blockgraph compare` runs.";
    for (const Key& key : job_keys()) {
      if (key.name == node.key || key.name.ends_with("." + node.key) || key.flag == node.key ||
          key.negative_flag == node.key) {
        if (!node.key.empty()) advice = fmt::format("Did you mean {}?", quote(key.name));
      }
    }
    refuse(node, fmt::format("unknown key {}. {}", quote(prefix + node.key), advice));
  }

  void read_value(const YamlNode& node, const std::string& name) {
    const bool is_path = names_files(find_key(name));
    Argument setting{{}, place(node)};
    for (const YamlNode& item :
         node.kind == Kind::list ? std::span{node.children} : std::span{&node, 1}) {
      if (item.kind != Kind::scalar) {
        refuse(node, fmt::format("{} needs a plain value, but has {}.", printable(name),
                                 item.kind == Kind::null  ? "none"
                                 : item.kind == Kind::map ? "a map"
                                                          : "nested lists"));
      }
      if (item.text.find_first_of(std::string_view{"\n\0", 2}) != std::string::npos) {
        refuse(node,
               fmt::format("{} runs over several lines. Keep it on one, and close its quotes.",
                           printable(name)));
      }
      const bool is_relative = is_path && item.text != "-" && !item.text.empty();
      setting.values.push_back(is_relative ? (path_.parent_path() / item.text).string()
                                           : item.text);
    }
    if (!settings_.emplace(name, std::move(setting)).second)
      refuse(node, quote(name) + " is given twice. Keep one.");
  }

  fs::path path_;
  Settings settings_;
};

}  // namespace

const std::map<std::string, std::string>& short_forms() {
  static const std::map<std::string, std::string> forms{
      {"graph", "graph.path"}, {"program", "program.name"}, {"partition", "partition.method"}};
  return forms;
}

Settings settings_of(const YamlNode& root, const fs::path& path) {
  return JobReader{path}.read(root);
}

Settings parse_job(const std::string& text, const fs::path& path) {
  return settings_of(parse_yaml(text, path.string()), path);
}

Settings read_job_file(const fs::path& path) { return parse_job(job_file_text(path), path); }

std::string job_file_text(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  std::string text(largest_job_file + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw UsageError{fmt::format("cannot read the job file {}: {}. Check the path.", path.string(),
                                 system_message())};
  }
  if (!file.eof())
    throw UsageError{path.string() + " is over the limit of 1 MiB for a job file. Is it a graph?"};
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace blockgraph

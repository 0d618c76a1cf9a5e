#include "blockgraph/job/yaml_tree.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t deepest = 16;

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string name) : name_{std::move(name)} {}

  YamlNode root;

  [[noreturn]] void refuse(int line, const std::string& problem) const {
    throw UsageError{fmt::format("{}:{}: {}", name_, line, problem)};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override { ended_ = true; }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    if (!ended_) add({.line = mark.line + 1});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    refuse(mark.line + 1, "aliases are not supported. Write the value in full.");
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t /*anchor*/,
                const std::string& value) override {
    check_tag(tag, mark);
    add({.kind = YamlNode::Kind::scalar, .line = mark.line + 1, .text = value});
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t /*anchor*/,
                       YAML::EmitterStyle::value /*style*/) override {
    check_tag(tag, mark);
    open(YamlNode::Kind::list, mark);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    check_tag(tag, mark);
    open(YamlNode::Kind::map, mark);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    YamlNode node;
    std::optional<YamlNode> key;  ///< That waits for its value.
    std::map<std::string, int> lines;
  };

  /// yaml-cpp reports `?` or `!` where there is none. Any other would be dropped from the value.
  void check_tag(const std::string& tag, const YAML::Mark& mark) const {
    if (tag == "?" || tag == "!" || tag == "tag:yaml.org,2002:str") return;
    refuse(mark.line + 1,
           fmt::format("the tag {} is not supported. Remove it, or put the value in quotes.",
                       quote(tag)));
  }

  void open(YamlNode::Kind kind, const YAML::Mark& mark) {
    if (open_.size() == deepest)
      refuse(mark.line + 1, fmt::format("values nest deeper than the limit of {}.", deepest));
    open_.push_back({{.kind = kind, .line = mark.line + 1}});
  }

  void close() {
    YamlNode node = std::move(open_.back().node);
    open_.pop_back();
    add(std::move(node));
  }

  void add(YamlNode node) {
    if (ended_)
      refuse(
          node.line,
          "more follows the end of the job. Keep one job in each file, and check the indentation.");
    if (open_.empty()) {
      root = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.kind == YamlNode::Kind::map && !parent.key) {
      if (node.kind != YamlNode::Kind::scalar)
        refuse(node.line, "expected a key. Write `key: value`.");
      if (const auto [first, is_new] = parent.lines.emplace(node.text, node.line); !is_new) {
        refuse(node.line, fmt::format("the key {} is repeated from line {}. Keep one.",
                                      quote(node.text), first->second));
      }
      parent.key = std::move(node);
      return;
    }
    if (parent.key) {
      node.key = parent.key->text;
      node.line = parent.key->line;
      parent.key.reset();
    }
    parent.node.children.push_back(std::move(node));
  }

  std::string name_;
  std::vector<Open> open_;
  bool ended_ = false;
};

/// yaml-cpp knows neither a bare CR as a line end, nor a quote that the file ends inside.
std::string made_plain(std::string text) {
  if (text.contains('\0')) return text;  // UTF-16, which yaml-cpp decodes.
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  return text + "\n...\n";
}

}  // namespace

YamlNode parse_yaml(const std::string& text, const std::string& name) {
  TreeBuilder builder{name};
  for (const char* misplaced : {":\xc2\xa0", "\n\xc2\xa0"}) {
    if (const std::size_t at = text.find(misplaced); at != std::string::npos) {
      builder.refuse(1 + static_cast<int>(std::ranges::count(text.substr(0, at + 1), '\n')),
                     "a no-break space stands where YAML needs a plain one. Type it again.");
    }
  }
  std::istringstream stream{made_plain(text)};
  try {
    YAML::Parser parser{stream};
    // On some input yaml-cpp 0.7 finds empty documents for ever. Real ones take a line each.
    for (auto left = std::ranges::count(stream.view(), '\n') + 1;
         left > 0 && parser.HandleNextDocument(builder);)
      --left;
  } catch (const YAML::Exception& error) {
    const auto lines =
        static_cast<int>(std::ranges::count_if(text, [](char c) { return c == '\n'; }));
    const bool unclosed = error.msg == YAML::ErrorMsg::DOC_IN_SCALAR;
    builder.refuse(
        std::clamp(error.mark.line + 1, 1, std::max(lines, 1)),
        unclosed
            ? "a quote on or above this line is never closed. Close it."
            : fmt::format("this is not valid YAML ({}). Check the brackets, the quotes, and that "
                          "indentation uses spaces.",
                          printable(error.msg)));
  }
  return std::move(builder.root);
}

}  // namespace blockgraph

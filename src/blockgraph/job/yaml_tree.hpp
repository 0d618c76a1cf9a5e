// A YAML document as plain text values with their lines. Repeated keys, aliases and second
// documents, which yaml-cpp would let pass, are errors here.
#pragma once

#include <string>
#include <vector>

namespace blockgraph {

struct YamlNode {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  int line = 1;      ///< Of its key, if it has one.
  std::string key;   ///< Inside a map.
  std::string text;  ///< Of a scalar, exactly as written.
  std::vector<YamlNode> children;
};

/// `name` starts each message.
YamlNode parse_yaml(const std::string& text, const std::string& name);

}  // namespace blockgraph

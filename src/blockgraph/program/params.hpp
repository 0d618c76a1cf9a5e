// A program declares each parameter by asking for it in its constructor. That one call feeds the
// flags, the job file's checks, `list` and `describe`: the constructor also runs without a graph,
// only to be listened to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

/// A parameter's value, as the user wrote it.
struct Argument {
  std::vector<std::string> values;
  std::string place;  ///< Such as "job.yaml:4", for messages.

  Argument() = default;
  Argument(const char* value) : values{value} {}
  Argument(std::string value) : values{std::move(value)} {}
  Argument(std::vector<std::string> list, std::string where = {})
      : values{std::move(list)}, place{std::move(where)} {}
};

using Arguments = std::map<std::string, Argument>;

struct Parameter {
  enum class Kind { vertex, vertices, integer, real, flag, text };

  std::string name;
  std::string help;
  Kind kind = Kind::text;
  std::optional<std::string> fallback;  ///< None if the parameter is required.
  std::vector<std::string> values;      ///< As given, or else the fallback.

  bool names_vertices() const { return kind == Kind::vertex || kind == Kind::vertices; }
};

template <class T>
struct Bounds {
  T least = std::numeric_limits<T>::lowest();
  T most = std::numeric_limits<T>::max();
};

class Params {
 public:
  /// Without a graph, vertices and attributes come back empty and nothing is required.
  explicit Params(Arguments arguments = {}, const BlockGraph* graph = nullptr)
      : arguments_{std::move(arguments)}, graph_{graph} {}

  /// A parameter with no fallback is required.
  Address vertex(const std::string& name, const std::string& help);
  std::vector<Address> vertices(const std::string& name, const std::string& help);
  std::int64_t integer(const std::string& name, const std::string& help,
                       std::optional<std::int64_t> fallback = {}, Bounds<std::int64_t> bounds = {});
  double real(const std::string& name, const std::string& help, std::optional<double> fallback = {},
              Bounds<double> bounds = {});
  bool flag(const std::string& name, const std::string& help);
  std::string text(const std::string& name, const std::string& help,
                   std::optional<std::string> fallback = {});

  /// The first choice is the fallback.
  std::string choice(const std::string& name, const std::string& help,
                     const std::vector<std::string>& choices);

  /// Only attributes that are asked for here are loaded.
  Attribute vertex_attribute(const std::string& name);
  Attribute edge_attribute(const std::string& name);

  /// Null while the parameters are only being listed.
  const BlockGraph* graph() const { return graph_; }

  const std::vector<Parameter>& declared() const { return declared_; }
  const std::vector<std::string>& attributes() const { return attributes_; }
  bool reads_edge_attributes() const { return reads_edge_attributes_; }

  /// Throws for an argument that was not declared, or a required one that was not given.
  void check_complete(const std::string& program, const std::string& section = "program") const;

 private:
  const Parameter& declare(Parameter parameter);
  Attribute attribute(const std::string& name, bool of_edges);
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;

  Arguments arguments_;
  const BlockGraph* graph_;
  std::vector<Parameter> declared_;
  std::vector<std::string> attributes_;
  bool reads_edge_attributes_ = false;
};

/// The ids that a vertex parameter names. `1,2` is a list unless a vertex has that very name.
std::vector<Id> named_vertices(const Parameter& parameter, const Graph& graph);

}  // namespace blockgraph

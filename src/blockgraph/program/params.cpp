#include "blockgraph/program/params.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Kind = Parameter::Kind;

template <class T>
std::optional<std::string> as_text(const std::optional<T>& value) {
  return value ? std::optional{fmt::format("{}", *value)} : std::nullopt;
}

template <class T>
std::string describe(const Bounds<T>& bounds) {
  const bool below = bounds.least != Bounds<T>{}.least;
  const bool above = bounds.most != Bounds<T>{}.most;
  if (below && above) return fmt::format(" from {} to {}", bounds.least, bounds.most);
  if (below) return fmt::format(" of at least {}", bounds.least);
  return above ? fmt::format(" of at most {}", bounds.most) : "";
}

}  // namespace

std::vector<Id> named_vertices(const Parameter& parameter, const Graph& graph) {
  std::vector<Id> ids;
  for (const std::string& value : parameter.values) {
    std::vector<std::string> names{value};
    if (parameter.kind == Kind::vertices && !graph.ids.find(value)) {
      boost::split(names, value, [](char c) { return c == ','; });
    }
    for (const std::string& name : names) {
      const auto found = graph.ids.find(names.size() > 1 ? trimmed(name) : name);
      if (!found) {
        const std::uint32_t count = graph.vertex_count();
        throw InputError{fmt::format(
            "the {} {} is not a vertex of {}. {}", parameter.name, quote(name), graph.origin.name,
            count == 0 ? "The graph is empty."
                       : fmt::format("Its ids run from {} to {}, and must match letter for letter.",
                                     quote(graph.ids.text(0)), quote(graph.ids.text(count - 1))))};
      }
      ids.push_back(id_at(*found));
    }
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

const Parameter& Params::declare(Parameter parameter) {
  if (const auto given = arguments_.find(parameter.name); given != arguments_.end()) {
    parameter.values = given->second.values;
    if (parameter.values.empty()) refuse(parameter.name, "needs a value");
    if (parameter.kind != Kind::vertices && parameter.values.size() > 1) {
      refuse(parameter.name, "takes one value, not a list");
    }
  } else if (parameter.fallback) {
    parameter.values = {*parameter.fallback};
  }
  const auto earlier = std::ranges::find(declared_, parameter.name, &Parameter::name);
  return earlier != declared_.end() ? *earlier : declared_.emplace_back(std::move(parameter));
}

void Params::refuse(const std::string& name, const std::string& problem) const {
  const auto given = arguments_.find(name);
  throw UsageError{located(given == arguments_.end() ? "" : given->second.place,
                           fmt::format("{} {}.", name, problem))};
}

Address Params::vertex(const std::string& name, const std::string& help) {
  const Parameter& parameter = declare({name, help, Kind::vertex});
  if (graph_ == nullptr || parameter.values.empty()) return {};
  return graph_->address(named_vertices(parameter, graph_->graph).front());
}

std::vector<Address> Params::vertices(const std::string& name, const std::string& help) {
  const Parameter& parameter = declare({name, help, Kind::vertices});
  std::vector<Address> addresses;
  if (graph_ == nullptr) return addresses;
  for (const Id id : named_vertices(parameter, graph_->graph))
    addresses.push_back(graph_->address(id));
  return addresses;
}

std::int64_t Params::integer(const std::string& name, const std::string& help,
                             std::optional<std::int64_t> fallback, Bounds<std::int64_t> bounds) {
  const auto& values = declare({name, help, Kind::integer, as_text(fallback)}).values;
  if (values.empty()) return std::clamp<std::int64_t>(1, bounds.least, bounds.most);
  const auto value = parse_integer(values[0]);
  if (!value || *value < bounds.least || *value > bounds.most) {
    refuse(name,
           fmt::format("must be a whole number{}, not {}", describe(bounds), quote(values[0])));
  }
  return *value;
}

double Params::real(const std::string& name, const std::string& help,
                    std::optional<double> fallback, Bounds<double> bounds) {
  const auto& values = declare({name, help, Kind::real, as_text(fallback)}).values;
  if (values.empty()) return std::clamp(1.0, bounds.least, bounds.most);
  const auto value = parse_real(values[0]);
  if (!value || *value < bounds.least || *value > bounds.most) {
    refuse(name, fmt::format("must be a number{}, not {}", describe(bounds), quote(values[0])));
  }
  return *value;
}

bool Params::flag(const std::string& name, const std::string& help) {
  const std::string& given = declare({name, help, Kind::flag, "false"}).values[0];
  const auto value = parse_boolean(given);
  if (!value) refuse(name, "must be true or false, not " + quote(given));
  return *value;
}

std::string Params::text(const std::string& name, const std::string& help,
                         std::optional<std::string> fallback) {
  const auto& values = declare({name, help, Kind::text, std::move(fallback)}).values;
  return values.empty() ? std::string{} : values[0];
}

std::string Params::choice(const std::string& name, const std::string& help,
                           const std::vector<std::string>& choices) {
  std::string chosen = text(name, help + ": " + alternatives(choices), choices.front());
  if (!std::ranges::contains(choices, chosen)) {
    refuse(name, fmt::format("must be {}, not {}", alternatives(choices), quote(chosen)));
  }
  return chosen;
}

Attribute Params::vertex_attribute(const std::string& name) { return attribute(name, false); }

Attribute Params::edge_attribute(const std::string& name) {
  reads_edge_attributes_ = true;
  return attribute(name, true);
}

Attribute Params::attribute(const std::string& name, bool of_edges) {
  attributes_.push_back(name);
  if (graph_ == nullptr) return {};
  const Graph& graph = graph_->graph;
  const auto* found =
      find_attribute(of_edges ? graph.edge_attributes : graph.vertex_attributes, name);
  if (found == nullptr) {
    throw InputError{fmt::format(
        "the program reads the {} attribute {}, which {} does not have. {}",
        of_edges ? "edge" : "vertex", quote(name), graph.origin.name,
        suggestion(name, of_edges ? graph.origin.edge_columns : graph.origin.vertex_columns))};
  }
  if (graph_->integrity) graph_->integrity->check_attribute(*found);
  return *found;
}

void Params::check_complete(const std::string& program, const std::string& section) const {
  std::vector<std::string> names;
  for (const Parameter& parameter : declared_) names.push_back(parameter.name);
  for (const auto& [name, argument] : arguments_) {
    if (std::ranges::contains(names, name)) continue;
    throw UsageError{located(
        argument.place, fmt::format("{} has no parameter {}. {}", program, quote(name),
                                    names.empty() ? "It takes none." : suggestion(name, names)))};
  }
  for (const Parameter& parameter : declared_) {
    if (!parameter.values.empty()) continue;
    std::string flag = parameter.name;
    std::ranges::replace(flag, '_', '-');
    throw UsageError{fmt::format("{0} needs {1}: {2}. Give --{3}, or `{1}:` under `{4}`.", program,
                                 parameter.name, parameter.help, flag, section)};
  }
}

}  // namespace blockgraph

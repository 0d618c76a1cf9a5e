#include "blockgraph/job/check.hpp"

#include <fmt/format.h>

#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

/// Digits from 1 to 9 that depend on the vertices' names alone, so that shrinking keeps them.
void invent_attributes(Graph& graph, const std::vector<std::string>& names) {
  const auto number = [&](Id id) { return std::uint64_t{plain_number(graph.ids.text(rank(id)))}; };
  const auto invent = [&](const std::string& name, std::size_t rows, const auto& key_of) {
    Buffer<std::uint32_t> codes;
    for (std::size_t row = 0; row < rows; ++row)
      codes.push_back(Random{key_of(row), name.size()}.below(9));
    return Attribute{name, {.count = 9, .first = 1}, std::move(codes)};
  };
  for (const std::string& name : names) {
    graph.vertex_attributes.push_back(
        invent(name, graph.vertex_count(), [&](std::size_t v) { return number(id_at(v)); }));
    graph.edge_attributes.push_back(invent(name, graph.sources.size(), [&](std::size_t row) {
      return scramble(number(graph.sources[row])) + scramble(number(graph.targets[row]));
    }));
  }
}

class Examiner {
 public:
  Examiner(const ProgramEntry& program, Arguments arguments, const CheckOptions& options)
      : program_{program},
        arguments_{std::move(arguments)},
        options_{options},
        listed_{arguments_} {
    weighted_ = program.make(listed_)->needs.weights;
    Random random{0};
    bind_program(program, random_case(random, 0).arguments, nullptr);
  }

  /// Graphs grow with `progress`, from 0 to 1.
  Counterexample random_case(Random& random, double progress) const {
    const std::uint32_t vertices = 4 + random.below(5 + static_cast<std::uint64_t>(60 * progress));
    Counterexample example{
        .graph = {.directed = random.chance(0.5)}, .arguments = arguments_, .mode = program_.mode};
    const std::uint32_t weights = !weighted_ ? 0 : 1 + random.below(3);
    // Short edges make long paths and real interiors; long ones make small worlds.
    const std::uint32_t span = random.chance(0.5) ? vertices : 4;
    for (std::uint32_t left = random.below(1 + vertices * (1 + random.below(4))); left > 0;
         --left) {
      const std::uint32_t u = random.below(vertices);
      const std::uint32_t v = (u + random.below(span)) % vertices;
      const double weight = std::array{1.0, 1.0 * random.below(4), 1.0 + random.below(100),
                                       random.below(40) / 10.0}[weights];
      example.graph.edges.push_back(random.chance(0.7) ? TestEdge{u, v, weight}
                                                       : TestEdge{v, u, weight});
    }
    auto& blocks = example.graph.blocks;
    blocks.resize(2 + random.below(random.chance(0.8) ? 4 : vertices));
    const double scatter = random.chance(0.5) ? 1 : 0.1;
    std::vector<std::string> names;
    for (std::uint32_t v = 0; v < vertices; ++v) {
      blocks[random.chance(scatter) ? random.below(blocks.size()) : v * blocks.size() / vertices]
          .emplace_back(v);
      names.push_back(std::to_string(v));
    }
    random.shuffle(names);
    std::size_t used = 0;
    for (const Parameter& parameter : listed_.declared()) {
      if (!parameter.names_vertices()) continue;
      std::vector<std::string> chosen{names[used++ % vertices]};
      if (parameter.kind == Parameter::Kind::vertices && random.chance(0.2))
        chosen.push_back(names[used++ % vertices]);
      example.arguments[parameter.name] = chosen;
    }
    example.run = {.workers = 1 + random.below(3),
                   .schedule = random.chance(0.5) ? Schedule::eager : Schedule::lockstep,
                   .max_rounds = options_.max_rounds};
    return example;
  }

  /// Sets the example's problem, and returns whether it has one.
  bool fails(Counterexample& example) const {
    TestGraph whole = example.graph;
    whole.blocks = {{}};
    for (const auto& block : example.graph.blocks) whole.blocks[0].append_range(block);
    try {
      const Result expected = result_of(
          whole, example.arguments,
          {.workers = 1, .schedule = Schedule::lockstep, .max_rounds = options_.max_rounds});
      const auto difference =
          first_difference(expected, result_of(example.graph, example.arguments, example.run));
      if (difference) example.problem = *difference + ", which it has on one block";
      return difference.has_value();
    } catch (const RunError& error) {
      example.problem = error.what();
      return true;
    }
  }

  void shrink(Counterexample& example) const {
    for (bool smaller = true; smaller;) {
      smaller = false;
      const auto attempt = [&](const auto& edit) {
        Counterexample candidate = example;
        edit(candidate);
        if (!fails(candidate)) return;
        example = std::move(candidate);
        smaller = true;
      };
      if (example.run.workers > 1) attempt([](Counterexample& c) { c.run.workers = 1; });
      if (example.run.schedule == Schedule::eager)
        attempt([](Counterexample& c) { c.run.schedule = Schedule::lockstep; });
      for (std::size_t i = example.graph.edges.size(); i-- > 0;) {
        if (example.graph.edges[i].weight != 1)
          attempt([&](Counterexample& c) { c.graph.edges[i].weight = 1; });
        attempt([&](Counterexample& c) {
          c.graph.edges.erase(c.graph.edges.begin() + static_cast<std::ptrdiff_t>(i));
        });
      }
      for (const TestEdge& edge : std::vector{example.graph.edges}) {
        if (is_argument(example, edge.target) || edge.source == edge.target) continue;
        const auto is_present = [&](const auto& block) {
          return std::ranges::contains(block, edge.source);
        };
        const auto is_used = [&](const TestEdge& other) {
          return other.source == edge.source && other.target == edge.target;
        };
        if (std::ranges::any_of(example.graph.blocks, is_present) &&
            std::ranges::any_of(example.graph.edges, is_used)) {
          attempt([&](Counterexample& c) { merge_vertex(c.graph, edge.target, edge.source); });
        }
      }
      for (std::size_t b = example.graph.blocks.size(); b-- > 0;) {
        for (const Name& name : std::vector{example.graph.blocks[b]}) {
          const auto touches = [&](const TestEdge& edge) {
            return edge.source == name || edge.target == name;
          };
          if (is_argument(example, name) || std::ranges::any_of(example.graph.edges, touches))
            continue;
          attempt([&](Counterexample& c) { std::erase(c.graph.blocks[b], name); });
        }
        for (std::size_t into = 0; into < b && b < example.graph.blocks.size(); ++into) {
          attempt([&](Counterexample& c) { merge_block(c.graph, b, into); });
        }
      }
    }
  }

 private:
  Result result_of(const TestGraph& graph, const Arguments& arguments,
                   const RunOptions& options) const {
    BlockGraph blocks = cut_as_listed(graph);
    invent_attributes(blocks.graph, listed_.attributes());
    return run(blocks, program_, arguments, options);
  }

  bool is_argument(const Counterexample& example, const Name& name) const {
    return std::ranges::any_of(listed_.declared(), [&](const Parameter& parameter) {
      return parameter.names_vertices() &&
             std::ranges::contains(example.arguments.at(parameter.name).values, name.text);
    });
  }

  static void merge_vertex(TestGraph& graph, const Name& gone, const Name& into) {
    for (TestEdge& edge : graph.edges) {
      for (Name* end : {&edge.source, &edge.target}) *end = *end == gone ? into : *end;
    }
    for (auto& block : graph.blocks) std::erase(block, gone);
  }

  static void merge_block(TestGraph& graph, std::size_t gone, std::size_t into) {
    graph.blocks[into].append_range(graph.blocks[gone]);
    graph.blocks.erase(graph.blocks.begin() + static_cast<std::ptrdiff_t>(gone));
  }

  const ProgramEntry& program_;
  Arguments arguments_;
  CheckOptions options_;
  Params listed_;
  bool weighted_ = false;
};

template <class Items, class Show>
std::string braced(const Items& items, const Show& show) {
  std::vector<std::string> shown;
  for (const auto& item : items) shown.push_back(show(item));
  return fmt::format("{{{}}}", fmt::join(shown, ", "));
}

}  // namespace

std::string Counterexample::describe(const std::string& program) const {
  const auto show_edge = [](const TestEdge& edge) {
    return fmt::format("{{{}, {}{}}}", edge.source.text, edge.target.text,
                       edge.weight == 1 ? "" : fmt::format(", {}", edge.weight));
  };
  const auto show_block = [](const auto& block) {
    return braced(block, [](const Name& name) { return name.text; });
  };
  const auto show_argument = [](const auto& argument) {
    return fmt::format(R"({{"{}", "{}"}})", argument.first, fmt::join(argument.second.values, ","));
  };
  return fmt::format(
      "{}.\nThis small graph shows it{}:\n\n"
      "  run_test({},\n"
      "           {{.edges = {},\n"
      "            .blocks = {},\n"
      "            .directed = {}}},\n"
      "           {}, Schedule::{});\n",
      problem.substr(0, problem.find_last_not_of('.') + 1),
      run.workers > 1 ? fmt::format(", on {} workers", run.workers) : "",
      mode == Mode::block ? fmt::format(R"("{}")", program)
                          : fmt::format(R"(find_program("{}", Mode::{}))", program, name_of(mode)),
      braced(graph.edges, show_edge), braced(graph.blocks, show_block), graph.directed,
      braced(arguments, show_argument), run.schedule == Schedule::eager ? "eager" : "lockstep");
}

std::optional<Counterexample> check_program(const ProgramEntry& program, const Arguments& arguments,
                                            const CheckOptions& options) {
  const Examiner examiner{program, arguments, options};
  for (std::uint64_t trial = 0; trial < options.trials; ++trial) {
    Random random{options.seed, trial};
    Counterexample example = examiner.random_case(
        random, static_cast<double>(trial) / static_cast<double>(options.trials));
    if (!examiner.fails(example)) continue;
    examiner.shrink(example);
    return example;
  }
  return std::nullopt;
}

}  // namespace blockgraph

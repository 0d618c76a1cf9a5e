// Makes a vertex program into something that the engine runs and that jobs can name.
#pragma once

#include "blockgraph/program/pregel/mutation.hpp"
#include "blockgraph/program/pregel/supersteps.hpp"

namespace blockgraph {

namespace pregel {

/// Declares the layer's own parameter, and adds to `needs` what the layer reads.
Manner choose_manner(Params& params, Mode mode, Needs& needs, bool mutates);

template <class P>
std::unique_ptr<AnyProgram> over_blocks(P program, Params& params, Mode mode, bool mutates) {
  Needs needs = P::needs;
  const Manner manner = choose_manner(params, mode, needs, mutates);
  auto made = std::make_unique<TypedProgram<Supersteps<P>>>(Supersteps{std::move(program), manner});
  made->needs = needs;
  return made;
}

}  // namespace pregel

/// Null if the program does not allow the mode.
template <class P>
std::unique_ptr<AnyProgram> make_vertex_program(Params& params, Mode mode = Mode::vertex) {
  if constexpr (!requires { typename P::Messages; }) {
    static_assert(false, "blockgraph: a vertex program must derive from VertexProgram<Value>");
  } else if constexpr (!Encodable<typename P::Value> || !Encodable<typename P::Message> ||
                       std::is_same_v<typename P::Value, bool>) {
    static_assert(false,
                  "blockgraph: values and messages must be plain data other than bool, strings, "
                  "vectors, or structs of up to ten of those");
  } else if constexpr (!requires(const P& p, pregel::Context<P>& vertex, P::Messages all) {
                         p.compute(vertex, all);
                       }) {
    static_assert(
        false, "blockgraph: a vertex program needs `void compute(auto& vertex, Messages) const`");
  } else if (mode == Mode::hybrid && (!P::order_free || P::mutates || pregel::Responds<P>)) {
    return nullptr;
  } else if constexpr (P::mutates) {
    const Names ids = params.graph() != nullptr ? params.graph()->graph.ids : Names{};
    return pregel::over_blocks(pregel::Mutating<P>{construct<P>(params), ids}, params, mode, true);
  } else {
    return pregel::over_blocks(construct<P>(params), params, mode, false);
  }
}

using VertexFactory = std::function<std::unique_ptr<AnyProgram>(Params&, Mode)>;

/// Registers the `vertex` mode, and `hybrid` too if `make` allows it.
Registration register_vertex_program(const char* name, const char* summary,
                                     const VertexFactory& make);

/// Call it from a constant at namespace scope.
template <class P>
Registration register_vertex_program(const char* name, const char* summary) {
  return register_vertex_program(name, summary, make_vertex_program<P>);
}

/// For `run` and `run_test`: a vertex program that need not be registered.
template <class P>
ProgramEntry vertex_entry_for(Mode mode = Mode::vertex) {
  return {"the program", "",
          [mode](Params& params) {
            auto made = make_vertex_program<P>(params, mode);
            if (!made) throw UsageError{"hybrid mode needs a program that is order-free"};
            return made;
          },
          mode};
}

}  // namespace blockgraph

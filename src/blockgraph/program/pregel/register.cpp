#include "blockgraph/program/pregel/register.hpp"

namespace blockgraph {

pregel::Manner pregel::choose_manner(Params& params, Mode mode, Needs& needs, bool mutates) {
  const bool directed = params.graph() != nullptr && params.graph()->graph.directed();
  needs.simple |= directed && !needs.direction;
  if (needs.simple && needs.weights) {
    throw UsageError{
        "a vertex program that reads weights cannot also ignore direction or parallel edges. "
        "Let the job do that, with --undirected or --simplify."};
  }
  Manner manner{.hybrid = mode == Mode::hybrid, .simple = needs.simple};
  const auto degree =
      mutates ? 0
              : params.integer("mirror", "mirror vertices of at least this degree; 0 for none", 0,
                               {0, INT32_MAX});
  if (degree > 0) {
    manner.mirror_degree = static_cast<std::uint32_t>(degree);
    needs.in_edges = true;
  }
  return manner;
}

Registration register_vertex_program(const char* name, const char* summary,
                                     const VertexFactory& make) {
  for (const Mode mode : {Mode::vertex, Mode::hybrid}) {
    if (Params listed; !make(listed, mode)) continue;
    register_program({name, summary, [=](Params& params) { return make(params, mode); }, mode});
  }
  return {};
}

}  // namespace blockgraph

// libFuzzer targets for every parser, and for the store. FUZZ_TARGET names the one to run.
// An input may be refused with one of blockgraph's errors; anything else is a fault.
#include <cstdlib>

#include "blockgraph/graph/filter.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/job/job_file.hpp"
#include "blockgraph/job/run.hpp"
#include "blockgraph/program/mail_codec.hpp"
#include "blockgraph/transport/frames.hpp"

namespace blockgraph {
namespace {

constexpr double memory_limit = 2e6;

void use(BlockGraph& graph) {
  const RunOptions options{.workers = 1, .max_rounds = 100};
  const Result result = run(graph, "wcc", {}, options);
  for (std::size_t row = 0; row < result.row_count(); ++row)
    cell_text(result.column().cell(result.row(row)), result.ids);
  run(graph, "kcore", {}, options);
  if (graph.graph.vertex_count() > 0)
    run(graph, "bfs", {{"source", graph.graph.ids.text(0)}}, options);
}

void fuzz(const std::string& target, const std::string& text) {
  const ReadOptions options{.format = target == "detect" ? "" : target,
                            .all_attributes = true,
                            .skip_bad_rows = text.size() % 4 == 0,
                            .memory_limit = memory_limit};
  if (target == "job") {
    make_job(parse_job(text, "job.yaml"));
  } else if (target == "filter") {
    Graph graph = parse_graph("g.csv", "from,to,label,weight,age\na,b,x,1,3\nb,c,,2,\n",
                              {.all_attributes = true});
    apply_filter(graph, parse_conditions(text));
  } else if (target == "mail") {
    Decoder in{text};
    Letters<std::string> letters;
    decode_letters<std::string>(in, 1000, letters);
  } else if (target == "frames") {
    Reassembly frames{0, 3, 0};
    std::vector<Bytes> batches(3);
    for (Decoder in{text}; !in.done(); frames.accept(in.take(in.read<std::uint8_t>()), batches)) {
      if (frames.is_complete()) frames.begin(batches);
    }
  } else if (target == "store") {
    Buffer<char> bytes;
    bytes.append(text);
    BlockGraph graph = open_store(std::move(bytes), "g.blocks");
    use(graph);
    check_whole_store(graph);
  } else if (target == "vertices") {
    EdgeSink sink{options};
    Input input{"v.csv", text};
    read_vertex_table(input, sink);
    sink.finish("v.csv");
  } else {
    BlockGraph graph = partition(parse_graph("g", text, options), {.method = "hash", .blocks = 2});
    use(graph);
  }
}

}  // namespace
}  // namespace blockgraph

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  try {
    blockgraph::fuzz(target != nullptr ? target : "detect", {data, size});
  } catch (const blockgraph::Error&) {
    return 0;
  }
  return 0;
}

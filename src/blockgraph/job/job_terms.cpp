#include "blockgraph/job/job_terms.hpp"

#include <fstream>

#include <fmt/format.h>
#include <sys/stat.h>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

std::string in_hex(std::uint64_t number) { return fmt::format("{:016x}", number); }

/// Of the file from `offset` on.
std::string file_checksum(const fs::path& path, std::uint64_t offset = 0) {
  std::ifstream file{path, std::ios::binary};
  file.seekg(static_cast<std::streamoff>(offset));
  std::uint64_t sum = 0;
  for (std::string chunk(1 << 20, '\0');
       file.read(chunk.data(), std::ssize(chunk)) || file.gcount() > 0;)
    sum = scramble(sum + checksum(std::span{chunk}.first(static_cast<std::size_t>(file.gcount()))));
  return in_hex(sum);
}

/// Files that are one and the same on shared storage need not be read. Nor need a store, whose end
/// has a checksum of its checksums.
void add_inputs(Terms& terms, const Paths& files, Ranks& ranks) {
  constexpr std::uint64_t end_bytes = 4096;
  std::vector<std::array<std::uint64_t, 3>> identities;
  for (const fs::path& file : files) {
    struct stat status{};
    if (file == "-" || (stat(file.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) {
      throw UsageError{fmt::format("ranks cannot share {}, which is a stream. Save it as a file.",
                                   file == "-" ? "standard input" : printable(file.string()))};
    }
    if (status.st_nlink == 0) {
      throw InputError{fmt::format("cannot open {}: {}. Check the path.", printable(file.string()),
                                   system_message())};
    }
    identities.push_back({static_cast<std::uint64_t>(status.st_size), status.st_ino,
                          static_cast<std::uint64_t>(status.st_ctim.tv_sec * 1'000'000'000 +
                                                     status.st_ctim.tv_nsec)});
  }
  const auto all = ranks.gather(identities);
  if (std::ranges::count(all, identities) == std::ssize(all)) return;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::uint64_t size = identities[i][0];
    terms[fmt::format("the graph's file {}", i + 1)] = fmt::format(
        "{}, checksum {}", counted(size, "byte"),
        file_checksum(files[i], is_store(files[i]) ? size - std::min(size, end_bytes) : 0));
  }
}

class Digest {
 public:
  explicit Digest(const BlockGraph& graph, std::uint64_t start = 0) : graph_{graph}, sum_{start} {}

  template <class T>
  void add(const Array<T>& items) {
    const auto bytes = bytes_of<T>(items);
    const auto recorded =
        graph_.integrity ? graph_.integrity->recorded_checksum(bytes) : std::nullopt;
    sum_ = scramble(sum_ + (recorded ? *recorded : checksum(bytes)));
  }

  void add(const Names& names) {
    sum_ += names.first;
    add(names.numbers);
    add(names.offsets);
    add(names.bytes);
  }

  void add(const Adjacency& arcs, const BoundProgram& bound) {
    add(arcs.offsets);
    add(arcs.targets);
    if (bound.program->needs.weights) std::visit([&](const auto& all) { add(all); }, arcs.weights);
    for (const std::string& name : bound.params.attributes()) {
      const Attribute* attribute = find_attribute(graph_.graph.edge_attributes, name);
      for (std::size_t arc = 0; attribute != nullptr && arc < arcs.rows.size(); ++arc)
        sum_ = scramble(sum_ + attribute->codes[arcs.rows[arc]]);
    }
  }

  std::uint64_t sum() const { return sum_; }

 private:
  const BlockGraph& graph_;
  std::uint64_t sum_;
};

}  // namespace

Terms program_terms(const Job& job, const ProgramEntry& entry, const Params& params) {
  Terms terms{{"program.name", entry.name}, {"program.mode", name_of(entry.mode)}};
  for (const Parameter& parameter : params.declared())
    terms["program." + parameter.name] = fmt::format("{}", fmt::join(parameter.values, ", "));
  if (!job.plugin.empty()) terms["the plugin's checksum"] = file_checksum(job.plugin);
  return terms;
}

Terms cluster_terms(const Job& job, Ranks& ranks) {
  constexpr std::array own_affairs{"rank",     "size",    "rendezvous",
                                   "key_file", "address", "meeting_timeout",
                                   "workers",  "report",  "graph.memory_limit"};
  Terms terms;
  Paths files = job.graph.recipe ? Paths{} : files_to_read(job.graph.paths, job.graph.options.read);
  for (const auto& [name, setting] : job.settings) {
    if (name.starts_with(program_prefix) || std::ranges::contains(own_affairs, name)) continue;
    terms[name] =
        names_files(find_key(name)) ? "given" : fmt::format("{}", fmt::join(setting.values, ", "));
  }
  if (!job.output.empty()) terms["output"] = "a file" + job.output.extension().string();
  for (const auto& input : {job.partition.inputs.file, job.partition.inputs.coordinates}) {
    if (!input.empty()) files.push_back(input);
  }
  add_inputs(terms, files, ranks);
  return terms;
}

Terms graph_terms(const BlockGraph& graph, const BoundProgram& program, Ranks& ranks) {
  const Graph& table = graph.graph;
  Digest of_vertices{graph};
  of_vertices.add(table.ids);
  for (const std::string& name : program.params.attributes()) {
    if (const Attribute* attribute = find_attribute(table.vertex_attributes, name)) {
      of_vertices.add(attribute->values);
      of_vertices.add(attribute->codes);
    }
    if (const Attribute* attribute = find_attribute(table.edge_attributes, name))
      of_vertices.add(attribute->values);
  }
  const Needs& needs = program.program->needs;
  std::uint64_t of_blocks = 0;
  for (const Block& block : graph.blocks) {
    if (!ranks.holds(block.index)) continue;
    Digest digest{graph, block.index};
    digest.add(block.ids);
    digest.add(block.out, program);
    if (table.directed() && (needs.in_edges || needs.simple)) digest.add(block.in, program);
    of_blocks += digest.sum();
  }
  return {{"the number of vertices", with_commas(table.vertex_count())},
          {"the number of edges", with_commas(table.edge_count())},
          {"the direction", table.directed() ? "directed" : "undirected"},
          {"the checksum of ids and attributes", in_hex(of_vertices.sum())},
          {"the checksum of the blocks", in_hex(ranks.sum(of_blocks))}};
}

void agree(const Terms& own, Ranks& ranks) {
  const std::vector<Terms> all = ranks.gather(own);
  for (unsigned rank = 1; rank < ranks.size; ++rank) {
    if (const auto difference =
            disagreement(all[rank], fmt::format("on rank {}", rank), all[0], "on rank 0"))
      throw UsageError{"the ranks differ: " + *difference +
                       ". Give all of them the same job and files."};
  }
}

}  // namespace blockgraph

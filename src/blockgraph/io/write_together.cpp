#include "blockgraph/io/write_together.hpp"

#include <numeric>

#include <fcntl.h>
#include <unistd.h>

namespace blockgraph {

namespace {

RunOfRows run_of(const Table& table, const Ranks& ranks, unsigned of) {
  return {ranks.start_of(of, table.row_count()), ranks.start_of(of + 1, table.row_count()),
          of == 0};
}

/// Ranks take turns to send their text to rank 0, a little at a time.
void write_through_first(const Table& table, TableFormat format, OutputFile* file, Ranks& ranks) {
  constexpr std::size_t rows_at_once = 1 << 16;
  for (unsigned from = 0; from < ranks.size; ++from) {
    auto [first, last, with_header] = run_of(table, ranks, from);
    for (; first < last || with_header; with_header = false) {
      const RunOfRows some{first, std::min(last, first + rows_at_once), with_header};
      std::vector<Bytes> batches(ranks.size);
      if (from == ranks.rank)
        format_rows(table, format, some, [&](auto text) { batches[0].append(text); });
      ranks.exchange(batches);
      if (file != nullptr) file->write(batches[from]);
      first = some.last;
    }
  }
}

}  // namespace

// Rows are formatted once to learn their length and again to be written, so no rank keeps its text.
SharedWrite::SharedWrite(const Table& table, TableFormat format, const std::filesystem::path& path,
                         OutputFile* file, Ranks& ranks) {
  const RunOfRows run = run_of(table, ranks, ranks.rank);
  std::uint64_t length = 0;
  guarded_cells =
      ranks.sum(format_rows(table, format, run, [&](auto text) { length += text.size(); }));
  auto starts = ranks.gather(length);
  starts.push_back(0);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
  // Only a number travels. Each rank finds the draft from its own job's path.
  const std::uint64_t tag =
      ranks.broadcast(0, file != nullptr ? file->open_to_others(starts.back()) : 0);
  const std::filesystem::path draft = draft_path(path, tag);
  Descriptor part{tag == 0 ? -1 : open(draft.c_str(), O_WRONLY | O_CLOEXEC)};
  if (part) removal_.emplace([&] { return [draft] { unlink(draft.c_str()); }; });
  if (ranks.sum(part ? 0 : 1) > 0) {
    write_through_first(table, format, file, ranks);
    return;
  }
  const auto require = [&](bool done) {
    if (!done) throw RunError{"cannot write " + path.string() + ": " + system_message() + "."};
  };
  require(lseek(part.number(), static_cast<off_t>(starts[ranks.rank]), SEEK_SET) >= 0);
  format_rows(table, format, run, [&](auto text) { require(part.write_all(text)); });
  require(part.close());
  ranks.wait_for_all();
}

}  // namespace blockgraph

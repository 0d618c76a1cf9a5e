#include "blockgraph/io/write_together.hpp"

#include <numeric>

#include <fcntl.h>
#include <unistd.h>

namespace blockgraph {

SharedWrite::SharedWrite(const Table& table, TableFormat format, const std::filesystem::path& path,
                         OutputFile* file, Ranks& ranks) {
  Buffer<char> text;
  const RunOfRows run{ranks.start_of(ranks.rank, table.row_count()),
                      ranks.start_of(ranks.rank + 1, table.row_count()), ranks.rank == 0};
  const std::uint64_t guarded =
      format_rows(table, format, run, [&](auto more) { text.append(more); });
  auto starts = ranks.gather(std::uint64_t{text.size()});
  starts.push_back(0);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
  // Only a number travels. Each rank finds the draft from its own job's path.
  const std::uint64_t tag =
      ranks.broadcast(0, file != nullptr ? file->open_to_others(starts.back()) : 0);
  const std::filesystem::path draft = draft_path(path, tag);
  Descriptor part{tag == 0 ? -1 : open(draft.c_str(), O_WRONLY | O_CLOEXEC)};
  if (part) removal_.emplace([&] { return [draft] { unlink(draft.c_str()); }; });
  if (ranks.sum(part ? 0 : 1) > 0) {
    if (file != nullptr) guarded_cells = write_table(table, format, *file);
    return;
  }
  if (lseek(part.number(), static_cast<off_t>(starts[ranks.rank]), SEEK_SET) < 0 ||
      !part.write_all(text) || !part.close()) {
    throw RunError{"cannot write " + path.string() + ": " + system_message() + "."};
  }
  guarded_cells = ranks.sum(guarded);
}

}  // namespace blockgraph

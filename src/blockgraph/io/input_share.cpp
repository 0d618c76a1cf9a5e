#include "blockgraph/io/input_share.hpp"

namespace blockgraph {
namespace {

/// The first start of a line at or after `offset`.
std::uint64_t line_start(const Input& input, std::uint64_t offset, std::uint64_t size) {
  Input rest = input.part(offset - 1, size, 1);
  for (std::string bytes; !(bytes = rest.take_bytes(4096)).empty(); offset += bytes.size()) {
    if (const std::size_t end = bytes.find('\n'); end != std::string::npos) return offset + end;
  }
  return size;
}

bool has_spanning_row(std::string_view lines, const Dialect& dialect) {
  for (std::size_t at = 0; (at = lines.find('"', at)) != std::string_view::npos;) {
    const std::string_view rest = lines.substr(lines.find_last_of("\r\n", at) + 1);
    const std::string line = std::string{rest.substr(0, rest.find_first_of("\r\n"))} + '\n';
    if (length_of_whole_rows(line, dialect) != line.size()) return true;
    at = lines.size() - rest.size() + line.size();
  }
  return false;
}

/// None unless every line is a row of its own.
std::optional<std::uint64_t> count_rows(Input part, const Dialect& dialect) try {
  for (Buffer<char> lines; part.take_rows({}, lines);) {
    if (dialect.is_delimited() && has_spanning_row({lines.data(), lines.size()}, dialect))
      return std::nullopt;
  }
  return part.line() - 1;
} catch (const InputError&) {
  return std::nullopt;  // Reading from the start meets the fault again, and knows its line.
}

bool seek_share(Input& input, const Dialect& dialect, FileShare share, Ranks& ranks) {
  const auto rest = input.plain_rest();
  if (!rest) return false;
  const auto [start, size] = *rest;
  const auto boundary = [&, start = start, size = size](double fraction) {
    const auto offset = static_cast<std::uint64_t>(fraction * static_cast<double>(size));
    return offset <= start ? start : line_start(input, offset, size);
  };
  const std::uint64_t first = boundary(share.from);
  const std::uint64_t last = boundary(share.to);
  const auto counts =
      ranks.gather(count_rows(input.part(first, last, 1), dialect).value_or(UINT64_MAX));
  if (std::ranges::contains(counts, UINT64_MAX)) return false;
  std::uint64_t line = input.line();
  for (unsigned before = 0; before < ranks.rank; ++before) line += counts[before];
  input = input.part(first, last, line);
  return true;
}

}  // namespace

std::vector<FileShare> shares_of(const std::vector<std::filesystem::path>& files,
                                 const Ranks& ranks) {
  std::vector<std::uint64_t> starts{0};
  // The extra byte gives an empty file a reader too.
  for (const auto& file : files)
    starts.push_back(starts.back() + std::filesystem::file_size(file) + 1);
  std::vector<FileShare> shares;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto fraction = [&](unsigned rank) {
      const auto offset = std::clamp(ranks.start_of(rank, starts.back()), starts[i], starts[i + 1]);
      return static_cast<double>(offset - starts[i]) /
             static_cast<double>(starts[i + 1] - starts[i]);
    };
    shares.push_back({fraction(ranks.rank), fraction(ranks.rank + 1)});
  }
  return shares;
}

void keep_share(Input& input, const Dialect& dialect, FileShare share, Ranks& ranks) {
  if (seek_share(input, dialect, share, ranks)) return;
  // A chunk of rows is in the share where it starts. Every rank sees the same chunks.
  if (share.from == share.to) return input.end_at(0);
  for (Buffer<char> rows; input.position() < share.from && input.take_rows(dialect, rows);) {
  }
  input.end_at(share.to);
}

}  // namespace blockgraph

#include "blockgraph/engine/checkpoint_files.hpp"

#include <fmt/core.h>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/io/output_file.hpp"
#include "blockgraph/support/mapped_file.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "checkpoint-";
constexpr std::array<char, 12> magic{'\x89', 'R',  'O',  'U',  'N',    'D',
                                     'S',    '\0', '\r', '\n', '\x1a', '\n'};

struct Seal {
  std::array<char, 12> magic;
  std::uint32_t version;
  std::uint64_t checksum;  ///< Of the body, plus the version: a damaged version is not a newer one.
};

/// The files of that kind in the folder, with their rounds.
std::vector<std::pair<std::uint64_t, fs::path>> listed(const fs::path& folder,
                                                       std::string_view extension) {
  std::vector<std::pair<std::uint64_t, fs::path>> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator{folder, error}) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(extension)) continue;
    const std::size_t end = name.find_first_of("-.", prefix.size());
    if (const auto round = parse_integer(name.substr(prefix.size(), end - prefix.size())))
      files.emplace_back(*round, entry.path());
  }
  return files;
}

}  // namespace

fs::path CheckpointFiles::manifest(std::uint64_t round) const {
  return folder_ / fmt::format("{}{}.manifest", prefix, round);
}

fs::path CheckpointFiles::state(const Manifest& of, unsigned worker) const {
  return folder_ / fmt::format("{}{}-{:016x}-{}.state", prefix, of.round, of.attempt, worker);
}

std::vector<std::uint64_t> CheckpointFiles::rounds() const {
  std::vector<std::uint64_t> rounds;
  for (const auto& [round, path] : listed(folder_, ".manifest")) rounds.push_back(round);
  std::ranges::sort(rounds, std::greater{});
  return rounds;
}

void CheckpointFiles::remove(const std::function<bool(std::uint64_t)>& is_spent) const {
  for (const char* extension : {".manifest", ".state"}) {
    for (const auto& [round, path] : listed(folder_, extension)) {
      if (std::error_code ignored; is_spent(round)) fs::remove(path, ignored);
    }
  }
}

void write_sealed(const fs::path& path, std::span<const char> body) {
  Bytes seal;
  encode(seal, Seal{magic, checkpoint_version, checksum(body) + checkpoint_version});
  OutputFile file{path};
  file.write_uncached(seal, body);
  file.commit(true);
}

std::optional<Array<char>> read_sealed(const fs::path& path, bool checks) {
  const auto file = map_file(path);
  if (!file || file->size() < sizeof(Seal)) return std::nullopt;
  const auto seal = Decoder{*file}.read<Seal>();
  Array<char> body = file->slice(sizeof seal, file->size() - sizeof seal);
  if (seal.magic != magic || (checks && seal.checksum != checksum(body) + seal.version))
    return std::nullopt;
  if (seal.version <= checkpoint_version) return body;
  throw InputError{fmt::format(
      "the checkpoint {} has format version {}, which is newer than the version {} that this "
      "blockgraph reads. Upgrade blockgraph.",
      printable(path.string()), seal.version, checkpoint_version)};
}

}  // namespace blockgraph

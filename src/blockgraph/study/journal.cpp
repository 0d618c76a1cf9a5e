#include "blockgraph/study/journal.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include "blockgraph/io/output_file.hpp"
#include "blockgraph/support/fresh_tag.hpp"
#include "blockgraph/support/mapped_file.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/version.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 32;

std::string digest(std::span<const char> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path library_path() {
  Dl_info library{};
  return dladdr(reinterpret_cast<void*>(&digest), &library) != 0 ? library.dli_fname : "";
}

}  // namespace

Paths inputs_of(const Job& job, std::string_view prefix) {
  Paths inputs;
  try {
    inputs = files_to_read(job.graph.paths, job.graph.options.read);
  } catch (const Error&) {
    inputs = job.graph.paths;  // Loading will fail too, and its cells will say why.
  }
  for (const auto& [key, setting] : job.settings) {
    if (key.starts_with(prefix) && key != "graph.path" && names_files(find_key(key)))
      inputs.append_range(setting.values);
  }
  const fs::path& coordinates =
      job.partition.inputs.coordinates;  // It may have been found, not named.
  if (prefix.empty() && !coordinates.empty()) inputs.push_back(coordinates);
  return inputs;
}

Journal::Journal(fs::path folder) : folder_{std::move(folder)} {
  std::error_code error;
  fs::create_directory(folder_, error);
  if (error)
    throw UsageError{fmt::format("cannot make {}: {}.", folder_.string(), error.message())};
  lock_ = Descriptor{open(folder_.c_str(), O_RDONLY | O_CLOEXEC)};
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw UsageError{
        fmt::format("another study is running in {}. Wait for it, or choose another folder.",
                    folder_.parent_path().string())};
  }
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  surroundings_ = fmt::format("{} {} {} {}", BLOCKGRAPH_VERSION, contents(library_path()),
                              host.data(), available_cores());
}

const std::string& Journal::contents(const fs::path& path) {
  const auto [entry, is_new] = contents_.try_emplace(path);
  if (!is_new) return entry->second;
  std::error_code error;
  const auto bytes =
      path != "-" && fs::is_regular_file(path, error) ? map_file(path) : std::nullopt;
  // A pipe cannot be read twice, so it is never taken to be the same.
  return entry->second = bytes ? digest(*bytes) : std::to_string(fresh_tag());
}

/// Files count by name and contents, not by folder, so a study may be resumed from anywhere.
std::string Journal::fingerprint(const Job& job, std::string_view prefix) {
  Settings settings = job.settings;
  std::erase_if(settings, [](const auto& setting) { return names_files(find_key(setting.first)); });
  std::string text = surroundings_ + settings_text(settings, prefix);
  for (const fs::path& path : inputs_of(job, prefix))
    text += path.filename().string() + contents(path);
  return text;
}

std::string Journal::cell_entry(const Job& job, unsigned repeats) {
  const unsigned suited_workers = job.partition.blocks == 0 ? job.partition.workers : 0;
  return digest(fmt::format("{} {} {}", fingerprint(job, ""), repeats, suited_workers)) + ".cell";
}

std::string Journal::graph_entry(const Job& job) {
  return digest(fingerprint(job, "graph.")) + ".graph";
}

std::optional<Bytes> Journal::read(const std::string& entry) const {
  const auto file = map_file(folder_ / entry);
  if (!file || file->size() < digest_length) return std::nullopt;
  const auto body = file->subspan(digest_length);
  if (digest(body) != std::string_view{file->data(), digest_length}) return std::nullopt;
  Bytes bytes;
  bytes.append(body);
  return bytes;
}

void Journal::write(const std::string& entry, std::span<const char> bytes) const {
  OutputFile file{folder_ / entry};
  file.write(digest(bytes));
  file.write(bytes);
  file.commit();
}

}  // namespace blockgraph

// What a study has finished, kept in its folder so that an interrupted study goes on from there.
#pragma once

#include "blockgraph/study/study.hpp"
#include "blockgraph/support/bytes.hpp"
#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

/// An entry is named by a hash of all that it depends on: the cell's settings, the contents of its
/// files, this very build of the library, and the machine. So a changed study never finds a stale
/// entry, and no other build has to read one.
class Journal {
 public:
  /// Creates the folder, and refuses it while another study has it.
  explicit Journal(std::filesystem::path folder);

  std::string cell_entry(const Job& job, unsigned repeats);
  std::string graph_entry(const Job& job);

  /// None if the entry is missing or damaged.
  std::optional<Bytes> read(const std::string& entry) const;
  void write(const std::string& entry, std::span<const char> bytes) const;

 private:
  std::string fingerprint(const Job& job, std::string_view prefix);
  const std::string& contents(const std::filesystem::path& path);

  std::filesystem::path folder_;
  Descriptor lock_;
  std::map<std::filesystem::path, std::string> contents_;
  std::string surroundings_;
};

/// Every file that the job reads, as far as they can be found.
Paths inputs_of(const Job& job, std::string_view prefix = {});

}  // namespace blockgraph

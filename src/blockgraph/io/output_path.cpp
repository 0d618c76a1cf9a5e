#include "blockgraph/io/output_path.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::equivalent(a, b == "-" ? "/dev/stdin" : b, error)) return true;
  return fs::weakly_canonical(fs::absolute(a), error) ==
             fs::weakly_canonical(fs::absolute(b), error) &&
         !error;
}

}  // namespace

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool is_stream(const fs::path& path) {
  std::error_code error;
  return path == "-" || path == "/dev/stdout" || fs::is_other(path, error);
}

void check_output_path(const fs::path& path, const std::vector<fs::path>& inputs) {
  if (is_stream(path)) return;
  const auto refuse = [&](const std::string& problem) {
    throw UsageError{fmt::format("cannot write {}: {}", path.string(), problem)};
  };
  std::error_code error;
  if (fs::is_directory(path, error)) refuse("it is a folder. Name a file.");
  const fs::path folder = folder_of(path);
  if (!fs::is_directory(folder, error))
    refuse(fmt::format("there is no folder {}. Create it first.", folder.string()));
  if (access(folder.c_str(), W_OK | X_OK) != 0 ||
      (fs::exists(path, error) && access(path.c_str(), W_OK) != 0)) {
    refuse(system_message() + ". Choose another place.");
  }
  for (const fs::path& input : inputs) {
    if (same_file(path, input))
      refuse(fmt::format("the job also uses {}, which it would replace. Choose another name.",
                         input.string()));
  }
}

void check_outside(const fs::path& path, const fs::path& folder) {
  if (std::error_code error; is_stream(path) || !fs::equivalent(folder_of(path), folder, error))
    return;
  throw UsageError{
      fmt::format("cannot write {}: the next run would read it as a part of the graph. Choose "
                  "another folder.",
                  path.string())};
}

}  // namespace blockgraph

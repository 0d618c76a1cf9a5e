#include "blockgraph/job/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "blockgraph/program/registry.hpp"
#include "blockgraph/support/mapped_file.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

namespace fs = std::filesystem;

void load_plugin(const fs::path& path) {
  const auto refuse = [&](const std::string& problem) {
    throw UsageError{fmt::format("cannot load the plugin {}: {}", path.string(), problem)};
  };
  const auto file = map_file(path);
  if (!file) refuse(system_message() + ". Build it first, or check the path.");
  const std::string_view bytes{file->data(), file->size()};
  const std::string_view ours{built_for.data()};
  const std::string_view mark = ours.substr(0, ours.rfind(' ') + 1);
  const std::size_t at = bytes.find(mark);
  if (!bytes.starts_with("\177ELF") || at == std::string_view::npos) {
    refuse("it is not a blockgraph plugin. Name the .so file that your project builds.");
  }
  const std::string_view theirs =
      bytes.substr(at, std::min<std::size_t>(64, bytes.find('\0', at) - at));
  if (theirs != ours) {
    refuse(fmt::format("it was {}, but this is version {}. Rebuild it against this version.",
                       printable(theirs), BLOCKGRAPH_VERSION));
  }
  // It is never unloaded: results and the registry point into its code.
  if (dlopen(fs::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    refuse(fmt::format("{}. Rebuild it against this version.", dlerror()));
  }
}

fs::path package_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&package_folder), &library);
  const fs::path folder = fs::weakly_canonical(library.dli_fname).parent_path();
  const fs::path installed = folder / "cmake" / "blockgraph";
  return fs::exists(installed) ? installed : folder;
}

}  // namespace blockgraph

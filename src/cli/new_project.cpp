#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "blockgraph/job/plugin.hpp"
#include "blockgraph/support/words.hpp"
#include "blockgraph/version.hpp"
#include "cli/commands.hpp"

namespace blockgraph::cli {
namespace {

namespace fs = std::filesystem;

const std::vector<std::pair<const char*, const char*>> starter_files{
#include "starter_files.inc"
};

/// It becomes a file's name, a CMake target and a string in C++ and in YAML.
bool is_usable(const std::string& name) {
  const auto is_plain = [](char c) { return std::isalnum(c & 0xff) != 0 || c == '_' || c == '-'; };
  return !name.empty() && std::isalpha(name[0] & 0xff) != 0 && std::ranges::all_of(name, is_plain);
}

std::string for_shell(const fs::path& path) {
  std::string text = path.string();
  if (std::ranges::all_of(text, [](char c) {
        return std::isalnum(c & 0xff) != 0 || std::string_view{"/._-"}.contains(c);
      }))
    return text;
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

void create_project(const Invocation& invocation) {
  if (invocation.operands.size() != 1)
    throw UsageError{"give the new program one name: `blockgraph new nearest`."};
  fs::path folder = invocation.operands[0];
  if (!folder.has_filename()) folder = folder.parent_path();
  const std::string name = folder.filename();
  if (!is_usable(name)) {
    throw UsageError{
        quote(name) +
        " cannot name a program. Start with a letter, and use only letters, digits, - and _."};
  }
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw UsageError{folder.string() + " exists already. Choose another name, or remove it."};
  }
  fs::create_directories(folder / "test");
  const auto filled = [&](std::string text) {
    boost::replace_all(text, "@NAME@", name);
    boost::replace_all(text, "@VERSION@", BLOCKGRAPH_VERSION);
    boost::replace_all(text, "@PACKAGE@", package_folder().string());
    return text;
  };
  for (const auto& [file_name, text] : starter_files) {
    const fs::path path =
        folder / (file_name == std::string_view{"test.cpp"} ? "test" : "") / filled(file_name);
    if (!(std::ofstream{path} << filled(text) << std::flush))
      throw RunError{"cannot write " + path.string() + ": " + system_message()};
  }
  fmt::print(
      "Wrote a project, whose program is {0}.cpp. To build, run and test it:\n\n"
      "  cd {1}\n  cmake -B build && cmake --build build -j\n  blockgraph run job.yaml\n  ctest "
      "--test-dir build\n",
      name, for_shell(folder));
}

const auto new_command = add_command({53,
                                      "new",
                                      create_project,
                                      "Start a project for a program of your own",
                                      "NAME",
                                      "blockgraph new nearest",
                                      {}});

}  // namespace
}  // namespace blockgraph::cli

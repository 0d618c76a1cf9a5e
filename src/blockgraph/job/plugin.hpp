#pragma once

#include <filesystem>

namespace blockgraph {

/// Loads a library whose programs then stand beside the built-in ones, or replace those of the same
/// name. One that was built for another version is refused before any of its code runs.
void load_plugin(const std::filesystem::path& path);

/// The folder in which CMake finds the package of the library that is running.
std::filesystem::path package_folder();

}  // namespace blockgraph

#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include <doctest/doctest.h>

#include "blockgraph/graph/table.hpp"
#include "blockgraph/job/prepare.hpp"
#include "blockgraph/support/leftovers.hpp"

namespace blockgraph::tests {

/// The folder of public data that BLOCKGRAPH_DATA names. Empty if it is not set.
std::filesystem::path data_folder();

/// A folder for one test's files.
class Sandbox {
 public:
  std::filesystem::path operator/(const std::string& name) const { return folder_.path() / name; }
  std::filesystem::path write(const std::string& name, const std::string& text) const;
  /// Runs a shell command in the folder.
  void shell(const std::string& command) const;

 private:
  TemporaryFolder folder_;
};

std::string read_file(const std::filesystem::path& path);

/// The edges in order, as "a>b:3 b>c:4", with weights if there are any.
std::string edges_text(const Graph& graph);
std::string ids_text(const Names& ids);

/// Every cell, row by row, as "a=1,x b=2,y".
std::string table_text(const Table& table);

/// The message of the `E` that `action` must throw.
template <class E>
std::string message_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const E& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace blockgraph::tests

/// Checks that the expression throws an `E` whose message has the text.
#define CHECK_REFUSED(E, expression, text)                                                        \
  CHECK(doctest::String{blockgraph::tests::message_of<E>([&] { (void)(expression); }).c_str()} == \
        doctest::Contains{std::string{text}.c_str()})

#define TEST_ON_DATA(name) \
  TEST_CASE((name) * doctest::skip(blockgraph::tests::data_folder().empty()))

find_package(doctest REQUIRED)

function(blockgraph_tool name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE blockgraph fmt::fmt)
endfunction()

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
blockgraph_tool(blockgraph_tests main.cpp helpers.cpp ${unit_sources})
target_link_libraries(blockgraph_tests PRIVATE doctest::doctest nlohmann_json::nlohmann_json
                      dependency::zeromq)
blockgraph_unite(blockgraph_tests)
target_compile_definitions(blockgraph_tests PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(blockgraph_tests PRIVATE -O0)  # They compile in half the time.

# A test for each file. Those on public data report themselves skipped without BLOCKGRAPH_DATA.
foreach(source IN LISTS unit_sources)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  add_test(NAME ${name} COMMAND blockgraph_tests --source-file=*/${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.sh)
foreach(script IN LISTS scripts)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${script})
  add_test(NAME ${name} COMMAND ${script} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

# The examples are projects of their own. This shows them to the compiler's warnings and the linter.
file(GLOB example_sources CONFIGURE_DEPENDS ../examples/*/*.cpp)
add_library(blockgraph_examples OBJECT EXCLUDE_FROM_ALL ${example_sources})
target_link_libraries(blockgraph_examples PRIVATE blockgraph::plugin)
add_dependencies(blockgraph_tests blockgraph_examples)

blockgraph_tool(blockgraph_documents benchmark/documents.cpp)

blockgraph_tool(blockgraph_benchmark benchmark/main.cpp benchmark/peers.cpp)
target_link_libraries(blockgraph_benchmark PRIVATE CLI11::CLI11)
target_compile_definitions(blockgraph_benchmark PRIVATE
  BLOCKGRAPH_COMMAND="$<TARGET_FILE:blockgraph_cli>")
add_dependencies(blockgraph_benchmark blockgraph_cli)

blockgraph_tool(blockgraph_clients benchmark/clients.cpp)

blockgraph_tool(blockgraph_fuzzer fuzz/fuzzer.cpp)
target_link_options(blockgraph_fuzzer PRIVATE -fsanitize=fuzzer)

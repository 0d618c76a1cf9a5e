file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(blockgraph_cli ${sources})
blockgraph_unite(blockgraph_cli)
add_executable(blockgraph::cli ALIAS blockgraph_cli)
file(GLOB starter_files CONFIGURE_DEPENDS starter/*)
blockgraph_embed(blockgraph_cli starter_files ${starter_files})
target_link_libraries(blockgraph_cli PRIVATE blockgraph CLI11::CLI11 fmt::fmt)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(blockgraph_cli PROPERTIES
  OUTPUT_NAME blockgraph
  EXPORT_NAME cli
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  # CMake would pad a path of the build's own with empty entries, which mean the current folder.
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN;$ORIGIN/${library_folder};$ORIGIN/${library_folder}/blockgraph")

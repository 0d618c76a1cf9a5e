# `blockgraph new` writes the files of starter/, which are compiled in as text.
file(GLOB starter_files CONFIGURE_DEPENDS starter/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${starter_files})
set(entries "")
foreach(file IN LISTS starter_files)
  file(READ ${file} text)
  cmake_path(GET file STEM LAST_ONLY name)
  string(APPEND entries "{\"${name}\", R\"starter(${text})starter\"},\n")
endforeach()
file(CONFIGURE OUTPUT starter_files.inc CONTENT "@entries@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(blockgraph_cli ${sources})
add_executable(blockgraph::cli ALIAS blockgraph_cli)
target_include_directories(blockgraph_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blockgraph_cli PRIVATE blockgraph CLI11::CLI11 fmt::fmt)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(blockgraph_cli PROPERTIES
  OUTPUT_NAME blockgraph
  EXPORT_NAME cli
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH "$ORIGIN/${library_folder}")

configure_file(blockgraph/version.hpp.in include/blockgraph/version.hpp)

# The headers alone. A plugin needs no more: the process that loads it has the code.
add_library(blockgraph_headers INTERFACE)
add_library(blockgraph::plugin ALIAS blockgraph_headers)
set_target_properties(blockgraph_headers PROPERTIES EXPORT_NAME plugin)
target_compile_features(blockgraph_headers INTERFACE cxx_std_23)
target_link_libraries(blockgraph_headers INTERFACE Boost::headers)
target_include_directories(blockgraph_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Shared, so that plugins and their host see one registry of programs.
add_library(blockgraph SHARED)
add_library(blockgraph::blockgraph ALIAS blockgraph)
target_link_libraries(blockgraph PUBLIC blockgraph_headers Threads::Threads)
target_link_options(blockgraph PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(blockgraph PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A layer is every source under one folder. It may include only the layers above it here.
function(blockgraph_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(blockgraph_${name} OBJECT ${sources})
  blockgraph_unite(blockgraph_${name})
  target_include_directories(blockgraph_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(blockgraph_${name} PRIVATE blockgraph_headers fmt::fmt ${ARGN})
  target_link_libraries(blockgraph PRIVATE $<BUILD_INTERFACE:blockgraph_${name}>)
endfunction()

# Compiles files in as text: NAME.inc has a {"file name", text} entry for each, less any `.in`.
function(blockgraph_embed target name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    cmake_path(GET file FILENAME file_name)
    string(REGEX REPLACE "[.]in$" "" file_name ${file_name})
    string(APPEND entries "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

blockgraph_layer(support src/blockgraph/support)
blockgraph_layer(graph src/blockgraph/graph dependency::xxhash)
blockgraph_layer(io src/blockgraph/io dependency::xxhash ZLIB::ZLIB LibArchive::LibArchive
                 EXPAT::EXPAT dependency::serd nlohmann_json::nlohmann_json tsl::robin_map)
blockgraph_layer(transport src/blockgraph/transport dependency::zeromq)
blockgraph_layer(program src/blockgraph/program)
blockgraph_layer(engine src/blockgraph/engine)
blockgraph_layer(partitioners partitioners dependency::metis dependency::xxhash)
blockgraph_layer(blocks blocks tsl::robin_map ICU::uc PNG::PNG)
blockgraph_layer(job src/blockgraph/job yaml-cpp nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

blockgraph_layer(study src/blockgraph/study dependency::xxhash nlohmann_json::nlohmann_json
                 ${CMAKE_DL_LIBS})
file(GLOB page_files CONFIGURE_DEPENDS blockgraph/study/page/report.* blockgraph/study/page/*.js)
blockgraph_embed(blockgraph_study page_files ${page_files} ${CHART_JS} ${CHART_JS_LICENCE})

blockgraph_layer(query src/blockgraph/query nlohmann_json::nlohmann_json)
blockgraph_embed(blockgraph_query service_page
                 ${CMAKE_CURRENT_SOURCE_DIR}/blockgraph/query/service/page.html)

add_subdirectory(cli)

# Everything comes from the system. `./dev` lists the Debian packages.
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibArchive REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ICU REQUIRED uc)
find_package(PNG REQUIRED)

# Debian ships no CMake package for these.
function(blockgraph_find name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN} REQUIRED)
  add_library(dependency::${name} INTERFACE IMPORTED)
  target_include_directories(dependency::${name} INTERFACE ${${name}_INCLUDE_DIR})
  if(ARGN)
    find_library(${name}_LIBRARY ${ARGN} REQUIRED)
    target_link_libraries(dependency::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()
blockgraph_find(metis metis.h metis)
blockgraph_find(serd serd/serd.h serd-0)
blockgraph_find(zeromq zmq.hpp zmq)
blockgraph_find(xxhash xxhash.h xxhash)

# A study's report works offline, so it carries Chart.js 3 and that library's licence.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
find_file(CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED)

include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES dependency::xxhash)
check_cxx_symbol_exists(XXH3_64bits_dispatch xxh_x86dispatch.h BLOCKGRAPH_XXH_DISPATCH)
target_compile_definitions(dependency::xxhash INTERFACE
  $<$<BOOL:${BLOCKGRAPH_XXH_DISPATCH}>:BLOCKGRAPH_XXH_DISPATCH>)

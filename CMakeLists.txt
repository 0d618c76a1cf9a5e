cmake_minimum_required(VERSION 4.4)
project(blockgraph VERSION 0.1.0 LANGUAGES CXX)

option(BLOCKGRAPH_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKGRAPH_UNITY "Compile the files of a folder as one: quicker whole, slower after an edit" ON)
option(BLOCKGRAPH_INSTALL "Make the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKGRAPH_WERROR "Treat warnings as errors" OFF)
option(BLOCKGRAPH_FUZZ "Instrument for libFuzzer, ASan and UBSan (Clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "blockgraph needs GCC 16, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX, and configure afresh.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
include(src/cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition
                    $<$<BOOL:${BLOCKGRAPH_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-bitwise-instead-of-logical)  # Inner loops use & to avoid a branch.
endif()

if(BLOCKGRAPH_FUZZ)
  add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                      -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  add_link_options(-fsanitize=address,undefined)
endif()

include(src/cmake/unity.cmake)
add_subdirectory(src)
if(BLOCKGRAPH_INSTALL)
  include(src/cmake/package.cmake)
endif()

if(BLOCKGRAPH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

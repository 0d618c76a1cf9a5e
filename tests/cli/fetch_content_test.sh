#!/usr/bin/env bash
# A project that takes blockgraph from a git repository, by FetchContent.
source "$(dirname "$0")/common.sh"
mkdir repository app
cp -r "$root"/{CMakeLists.txt,src,blocks,partitioners} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.org commit -q -m sources

cat >app/CMakeLists.txt <<TEXT
cmake_minimum_required(VERSION 4.4)
project(app CXX)
include(FetchContent)
FetchContent_Declare(blockgraph GIT_REPOSITORY file://$PWD/repository GIT_TAG main)
FetchContent_MakeAvailable(blockgraph)
add_executable(app $root/examples/embedded/embedded.cpp)
target_link_libraries(app PRIVATE blockgraph::blockgraph)
TEXT
export BUILT_OBJECTS=$build
unity=$(grep ^BLOCKGRAPH_UNITY: "$build/CMakeCache.txt")
(cmake -S app -B app/build -D"$unity" \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$root/tests/cli/reuse_object.sh" &&
  cmake --build app/build -j 2) >log 2>&1 || fail "$(<log)"
expect 0 'home to work: 7' app/build/app
expect 0 verified app/build/_deps/blockgraph-build/blockgraph run "$root/configs/bfs.yaml"  \
  --verify -o hops.tsv

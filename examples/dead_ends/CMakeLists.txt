cmake_minimum_required(VERSION 4.4)
project(dead_ends CXX)
find_package(blockgraph 0.1 REQUIRED)

add_library(dead_ends MODULE dead_ends.cpp)
set_target_properties(dead_ends PROPERTIES PREFIX "")
target_link_libraries(dead_ends PRIVATE blockgraph::plugin)

cmake_minimum_required(VERSION 4.4)
project(fennel CXX)
find_package(blockgraph 0.1 REQUIRED)

add_library(fennel MODULE fennel.cpp)
set_target_properties(fennel PROPERTIES PREFIX "")
target_link_libraries(fennel PRIVATE blockgraph::plugin)

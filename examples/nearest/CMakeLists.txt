cmake_minimum_required(VERSION 4.4)
project(nearest CXX)
find_package(blockgraph 0.1 REQUIRED)

add_library(nearest MODULE nearest.cpp)
set_target_properties(nearest PROPERTIES PREFIX "")
target_link_libraries(nearest PRIVATE blockgraph::plugin)

cmake_minimum_required(VERSION 4.4)
project(closest CXX)
find_package(blockgraph 0.1 REQUIRED)

add_library(closest MODULE closest.cpp)
set_target_properties(closest PROPERTIES PREFIX "")
target_link_libraries(closest PRIVATE blockgraph::plugin)

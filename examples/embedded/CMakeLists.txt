cmake_minimum_required(VERSION 4.4)
project(embedded CXX)
find_package(blockgraph 0.1 REQUIRED)

add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE blockgraph::blockgraph)

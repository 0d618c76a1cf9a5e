# blockgraph::blockgraph  the library, for applications and tests
# blockgraph::plugin      the headers alone, for a MODULE that the command loads
# blockgraph::cli         the command
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Boost 1.74)
include(${CMAKE_CURRENT_LIST_DIR}/blockgraphTargets.cmake)

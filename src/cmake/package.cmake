# find_package(blockgraph) works on an installed copy, and on the build folder as it is.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/blockgraph)

install(TARGETS blockgraph blockgraph_headers blockgraph_cli EXPORT blockgraphTargets)
install(DIRECTORY src/blockgraph ${PROJECT_BINARY_DIR}/src/include/blockgraph
        TYPE INCLUDE FILES_MATCHING PATTERN *.hpp PATTERN formats EXCLUDE)
install(EXPORT blockgraphTargets NAMESPACE blockgraph:: DESTINATION ${package_folder})
export(EXPORT blockgraphTargets NAMESPACE blockgraph::)

configure_file(src/cmake/blockgraphConfig.cmake blockgraphConfig.cmake COPYONLY)
write_basic_package_version_file(blockgraphConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/blockgraphConfig.cmake
              ${PROJECT_BINARY_DIR}/blockgraphConfigVersion.cmake DESTINATION ${package_folder})

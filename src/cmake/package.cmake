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

# The command writes its own man page and schemas, so they cannot fall behind it.
set(shared ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${shared})
add_custom_command(OUTPUT ${shared}/blockgraph.1.gz ${shared}/job.schema.json ${shared}/study.schema.json
  COMMAND blockgraph_cli --man | gzip -9n > blockgraph.1.gz
  COMMAND blockgraph_cli schema job > job.schema.json
  COMMAND blockgraph_cli schema study > study.schema.json
  WORKING_DIRECTORY ${shared}
  DEPENDS blockgraph_cli blockgraph)
add_custom_target(blockgraph_manual ALL DEPENDS ${shared}/blockgraph.1.gz)

install(FILES ${shared}/blockgraph.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${shared}/job.schema.json ${shared}/study.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/blockgraph)
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/blockgraph
        REGEX "[.](tsv|csv|json|geojson|svg)$" EXCLUDE)
install(FILES src/cli/completion.sh RENAME blockgraph
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)

# Debian 12's C++ library is older than GCC 16's, so the command takes the compiler's along.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${runtime} runtime)
install(FILES ${runtime} RENAME libstdc++.so.6 DESTINATION ${CMAKE_INSTALL_LIBDIR}/blockgraph)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The blockgraph developers" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "block-centric graph engine")
set(CPACK_PACKAGE_DESCRIPTION "Splits a graph into blocks and runs sequential algorithms inside them.
This package has the command, the library and its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the project that `blockgraph new` writes is built with.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= 1.74)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "make")
include(CPack)

# Reading headers is most of what compiling or linting a file costs, so the files of a folder are
# read as one. Names in their unnamed namespaces must therefore differ, except for `registered`.
#
# Programs are compiled alone, so that what is inlined in one does not depend on the others.
# BLOCKGRAPH_UNITY=ALL joins those too, for builds whose speed does not matter.
function(blockgraph_unite target)
  if(NOT BLOCKGRAPH_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID registered)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    if(BLOCKGRAPH_UNITY STREQUAL ALL OR NOT folder MATCHES "^blocks(/vertex|/queries)?$")
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

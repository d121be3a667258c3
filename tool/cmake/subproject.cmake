# The package, as FetchContent or add_subdirectory gives it. The translator is built as a project of its own, so
# that the user's compiler, flags and target names do not reach it, nor ours the user.
include("${CMAKE_CURRENT_LIST_DIR}/functions.cmake")
set(HYBRIDC_CMAKE_ARGUMENTS "" CACHE STRING "For the translator's own build, such as -DLLVM_DIR=...")

set(folder "${PROJECT_BINARY_DIR}/translator")
_hybridc_locate("${PROJECT_SOURCE_DIR}/runtime" "${folder}/bin/hybridc")
if(NOT HYBRIDC_EXECUTABLE)
    include(ExternalProject)
    ExternalProject_Add(hybridc.translator
        SOURCE_DIR "${PROJECT_SOURCE_DIR}"
        BINARY_DIR "${folder}"
        CMAKE_ARGS --log-level=WARNING -DCMAKE_BUILD_TYPE=Release ${HYBRIDC_CMAKE_ARGUMENTS}
        BUILD_ALWAYS ON # a new tag changes the sources
        BUILD_BYPRODUCTS "${folder}/bin/hybridc"
        INSTALL_COMMAND ""
        EXCLUDE_FROM_ALL ON)
    add_dependencies(HybridC::hybridc hybridc.translator)
endif()

# The package, as used from the repository without installation.
include("${CMAKE_CURRENT_LIST_DIR}/functions.cmake")
block()
    cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
    find_program(HYBRIDC_EXECUTABLE hybridc HINTS "${root}build/bin" DOC "The Hybrid C translator")
    _hybridc_locate("${root}runtime" "${HYBRIDC_EXECUTABLE}")
endblock()

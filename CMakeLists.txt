cmake_minimum_required(VERSION 3.25)
project(HybridC VERSION 0.1.0 LANGUAGES NONE)

if(NOT PROJECT_IS_TOP_LEVEL)
    include(tool/cmake/subproject.cmake)
    return()
endif()

enable_language(C CXX)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0)
pkg_check_modules(ISL REQUIRED IMPORTED_TARGET isl)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
include(tool/cmake/find_llvm.cmake)

# The passes call many small functions in other files, and gain an eighth. One GCC must compile and link them.
if(CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND "GNU ${CMAKE_C_COMPILER_VERSION}" STREQUAL "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()

add_subdirectory(passes)
add_subdirectory(runtime)
add_subdirectory(tool/frontend)
add_subdirectory(tool)
add_subdirectory(tool/install)

option(HYBRIDC_FUZZERS "Add the fuzz targets, as test/fuzz/run does" OFF)
if(HYBRIDC_FUZZERS)
    add_subdirectory(test/fuzz)
endif()

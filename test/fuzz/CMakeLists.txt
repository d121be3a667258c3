# The fuzz targets, over an instrumented copy of the translator. `run` configures this.
cmake_minimum_required(VERSION 3.25)
project(HybridCFuzzers LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_compile_options(-g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_compile_definitions(__SANITIZE_ADDRESS__) # which GCC defines and Clang does not
add_link_options(-fsanitize=fuzzer,address,undefined)
set(HYBRIDC_SHARES_BUILD ON)
add_subdirectory(${root} hybridc EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS ${root}/tool/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(command STATIC ${sources} harness.c)
target_compile_definitions(command PRIVATE $<TARGET_PROPERTY:hybridc,COMPILE_DEFINITIONS>)
target_link_libraries(command PUBLIC frontend passes)

foreach(name pragmas tuning options)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE command)
    target_link_options(${name} PRIVATE -Wl,--wrap=exit)
endforeach()

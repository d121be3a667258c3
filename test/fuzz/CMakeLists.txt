# The fuzz targets. `run` configures a build for them, with Clang and its instrumentation.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tool/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(command STATIC ${sources} harness.c)
target_compile_definitions(command PRIVATE $<TARGET_PROPERTY:hybridc,COMPILE_DEFINITIONS>)
target_link_libraries(command PUBLIC frontend passes)

foreach(name pragmas tuning options)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE command)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=exit)
endforeach()

# Each translation builds the runtime with its own Makefile. This target is never built: it puts the
# runtime and its tests in compile_commands.json, for clang-tidy and editors.
set(tests ${PROJECT_SOURCE_DIR}/test/runtime)
file(GLOB sources CONFIGURE_DEPENDS *.c verify/*.c ${tests}/*.c)
file(GLOB kernels CONFIGURE_DEPENDS ${tests}/Inputs/*.c)
add_library(runtime OBJECT EXCLUDE_FROM_ALL ${sources} ${kernels})
target_include_directories(runtime PRIVATE .)
set_source_files_properties(${kernels} PROPERTIES COMPILE_DEFINITIONS HYBRIDC_EMULATE)

find_package(MPI QUIET COMPONENTS C)
target_include_directories(runtime SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})

# Clang has no openacc.h.
execute_process(COMMAND gcc -print-file-name=include OUTPUT_VARIABLE gcc_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set_source_files_properties(device_openacc.c PROPERTIES COMPILE_OPTIONS -idirafter${gcc_headers})
target_compile_options(runtime PRIVATE -Wno-unknown-pragmas)

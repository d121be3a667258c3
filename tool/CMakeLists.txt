# Compiles files into the command, so that it works wherever it is copied.
function(embed name folder)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
    list(TRANSFORM files PREPEND ${folder}/ OUTPUT_VARIABLE paths)
    add_custom_command(
        OUTPUT ${name}.c
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} "-DFILES=${files}" -DOUTPUT=${name}.c
                -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
        DEPENDS ${paths} embed.cmake
        VERBATIM)
    target_sources(hybridc PRIVATE ${name}.c)
endfunction()

find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(hybridc ${sources})
embed(runtime_files ${PROJECT_SOURCE_DIR}/runtime *.c *.h *.cu *.cuh include/*)
embed(verify_files ${PROJECT_SOURCE_DIR}/runtime/verify *.c *.h)
embed(makefile_parts ${CMAKE_CURRENT_SOURCE_DIR}/make *.mk)
embed(script_files ${CMAKE_CURRENT_SOURCE_DIR}/scripts *.sh *.awk)
target_include_directories(hybridc PRIVATE .)
target_compile_definitions(hybridc PRIVATE HYBRIDC_VERSION="${PROJECT_VERSION}")
# An LLVM in /opt or in a home folder must still be found after installation.
set_target_properties(hybridc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(hybridc PRIVATE frontend passes Threads::Threads)

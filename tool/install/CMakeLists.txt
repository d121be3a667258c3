# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
set(CMAKE_INSTALL_DOCDIR share/doc/hybridc CACHE PATH "The manual")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/hybridc)

install(TARGETS hybridc)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime DESTINATION ${data_folder}
        PATTERN CMakeLists.txt EXCLUDE PATTERN .clang-tidy EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
foreach(example heat plume column_physics weather)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/${example} DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples
            USE_SOURCE_PERMISSIONS)
endforeach()
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hybridc)
install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _hybridc)

# Not beside the sources of this build, where find_package would take it for an installed one.
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
configure_package_config_file(HybridCConfig.cmake.in ${package}/HybridCConfig.cmake
    INSTALL_DESTINATION ${data_folder}/cmake PATH_VARS data_folder CMAKE_INSTALL_BINDIR
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${package}/HybridCConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${package}/HybridCConfig.cmake ${package}/HybridCConfigVersion.cmake
              ../cmake/functions.cmake ../cmake/translate.cmake
        DESTINATION ${data_folder}/cmake)
install(DIRECTORY ../cmake/generated_code DESTINATION ${data_folder}/cmake)

add_custom_command(
    OUTPUT hybridc.1
    COMMAND hybridc --help > help.txt
    COMMAND awk -v version=${PROJECT_VERSION} -f ${CMAKE_CURRENT_SOURCE_DIR}/manual.awk
            help.txt ${CMAKE_CURRENT_SOURCE_DIR}/hybridc.1.in > hybridc.1
    DEPENDS hybridc manual.awk hybridc.1.in
    VERBATIM)
add_custom_target(manual ALL DEPENDS hybridc.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hybridc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME hybridc)
set(CPACK_PACKAGE_CONTACT "The Hybrid C developers" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "translator from annotated C to OpenMP, OpenACC and CUDA")
set(CPACK_PACKAGE_DESCRIPTION "Hybrid C turns loops marked with '#pragma hybrid' into threaded loops or GPU
kernels, and derives the order of arrays on the device and their transfers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps adds the libraries, but may miss LLVM's behind a link of another package. The rest hold the headers
# that the parser reads, and the tools that `build` runs.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm${llvm}, libclang-common-${llvm}-dev, libomp-${llvm}-dev, libc6-dev, gcc, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.25), gcc-offload-nvptx, nvidia-cuda-toolkit")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
include(CPack)

# One unit, so that the compiler and clang-tidy read Clang's headers once. Clang's analyser follows included
# sources only from a file of this name, which rules out CMake's own unity build.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(TRANSFORM sources REPLACE ".+" "#include \"\\0\" // NOLINT(bugprone-suspicious-include)\n")
list(JOIN sources "" includes)
file(CONFIGURE OUTPUT UnifiedSource.cpp CONTENT "@includes@" @ONLY)
add_library(frontend STATIC ${CMAKE_CURRENT_BINARY_DIR}/UnifiedSource.cpp)
target_include_directories(frontend PUBLIC ..)
target_include_directories(frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_definitions(frontend PRIVATE RESOURCE_DIRECTORY="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
# Clang's headers are most of the project's build time. Their inline functions need -O1, and gain little beyond.
target_compile_options(frontend PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1> -g1 -fno-exceptions -fno-rtti)
target_link_libraries(frontend PUBLIC passes PRIVATE clang-cpp LLVM)
set_target_properties(frontend PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)

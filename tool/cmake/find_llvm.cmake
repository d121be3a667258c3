# Finds LLVM and the Clang that belongs to it. Debian keeps each version in a folder of its own, and LLVM's package
# accepts no range of versions.
set(oldest_llvm 19)
set(newest_llvm 22)
set(debian_folders "")
foreach(version RANGE ${oldest_llvm} ${newest_llvm})
    list(APPEND debian_folders /usr/lib/llvm-${version})
endforeach()
find_package(LLVM REQUIRED CONFIG HINTS ${debian_folders})
if(LLVM_VERSION_MAJOR LESS oldest_llvm)
    message(FATAL_ERROR "${LLVM_DIR} is LLVM ${LLVM_VERSION}, and Hybrid C needs ${oldest_llvm} or later. "
                        "Run tool/set-up, or name another with -DLLVM_DIR=PREFIX/lib/cmake/llvm.")
elseif(LLVM_VERSION_MAJOR GREATER newest_llvm)
    message(WARNING "Hybrid C is untried with an LLVM later than ${newest_llvm}.")
endif()
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)

# shellcheck shell=bash
# Sourced by the scripts that run the translator's code under sanitizers.

harness=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# GCC defines that macro, and Clang does not.
# shellcheck disable=SC2034
memory_sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all -D__SANITIZE_ADDRESS__"

# Usage: build_instrumented FOLDER FLAGS FLAGS_FOR_C_ALONE TARGET...
build_instrumented() {
    "$harness/../../tool/set-up" --no-build libclang-rt-19-dev
    CC=clang-19 CXX=clang++-19 cmake -S "$harness/../.." -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=None --log-level=WARNING \
        -DCMAKE_C_FLAGS="-O1 -g1 $2 $3" -DCMAKE_CXX_FLAGS="-O1 -g1 $2" -DHYBRIDC_FUZZERS=ON
    cmake --build "$1" --target "${@:4}"
}

# The translator keeps most memory until it exits. Clang's library is not instrumented, and would trip over what
# its inline allocators poison.
export ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0
# The locks inside those libraries are invisible.
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:report_signal_unsafe=0

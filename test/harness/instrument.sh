# shellcheck shell=bash
# Sourced by the scripts that run the translator's code under the address and undefined-behaviour sanitizers.

# Usage: build_instrumented FOLDER FLAGS TARGET...
build_instrumented() {
    local root flags
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    # GCC defines that macro, and Clang does not.
    flags="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D__SANITIZE_ADDRESS__ $2"
    "$root/tool/set-up" --no-build libclang-rt-19-dev
    CC=clang-19 CXX=clang++-19 cmake -S "$root" -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=None --log-level=WARNING \
        -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" -DHYBRIDC_FUZZERS=ON
    cmake --build "$1" --target "${@:3}"
}

# The translator keeps most memory until it exits. Clang's library is not instrumented, and would trip over what
# its inline allocators poison.
export ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0

// The `openmp` target links a few files of the runtime, and its profile has a kernel for each region.
// EACH-TARGET: openmp
// RUN: %build %target
// RUN: env HYBRIDC_PROFILE=%t.json %run | FileCheck %s --check-prefix=STATUS
// RUN: %python -m json.tool --compact %t.json | FileCheck %s
// STATUS: {{^}}status 0
// CHECK: "on_gpu":false,{{.*}}"name":"heat_1","launches":3,{{.*}}"name":"heat_2","launches":2,{{.*}}"arrays":[]
//
// The header comes before the user's first line, in the user's dialect, from where the Makefile finds it.
// RUN: echo '#include "hybridc.h"' > %t.c
// RUN: gcc -std=c89 -pedantic -Wall -Wextra -Werror -idirafter %runtime -fsyntax-only %t.c
#include "hybridc.h"

int main(void) {
    for (int turn = 0; turn < 5; turn++)
        hybridc_cpu_stop(turn % 2 ? "heat_2" : "heat_1", hybridc_cpu_start());
}

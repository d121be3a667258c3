// The profile must be valid JSON whatever the names, and must say where the kernels really ran.
// EACH-TARGET: emulate openacc
// RUN: %build %target
// RUN: export ACC_DEVICE_TYPE=host
// RUN: env HYBRIDC_PROFILE=%t.json HYBRIDC_FORM=general %run | FileCheck %s --check-prefix=QUIET
// RUN: %python -m json.tool --compact %t.json | FileCheck %s --check-prefixes=CHECK,%target
// QUIET-NOT: {{.}}
// QUIET:     status 0
// CHECK:        "on_gpu":false,
// emulate-SAME: "device":"an emulated GPU"
// openacc-SAME: "device":"the host, since OpenACC found no GPU"
// CHECK-SAME:   "kernels":[{"name":"increment","launches":3,"ms":{{[0-9.]+}},
// CHECK-SAME:   "arrays":[{"name":"\"\u03b8\"\u00e9","reordered":true,"uploads":1,"downloads":1,
// CHECK-SAME:   "general_forms":[{"region":"step","file":"model.c","line":10,"runs":3,"reason":"HYBRIDC_FORM asks
//
// RUN: env HYBRIDC_PROFILE=%t.absent/profile.json %run | FileCheck %s --check-prefix=UNWRITABLE
// UNWRITABLE:      error: cannot write the profile '{{.*}}profile.json': No such file or directory
// UNWRITABLE-NEXT: status 1
#include "Inputs/driver.h"

static double *array;

// The profile includes what exit handlers do.
static void read_at_exit(void) {
    EXPECT(is_numbered(array, 0, 1000, 3));
}

int main(void) {
    hybridc_wait();
    atexit(read_at_exit);
    array = new_numbered(1000);
    for (int turn = 0; turn < 3; turn++)
        step_in_place("\"θ\"\xe9", array, 5, 0, 1000);
}

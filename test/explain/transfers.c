// Each host line that may move data must be listed by how often it runs, and no line that cannot.
// RUN: hybridc explain %s | FileCheck %s
// The run must blame only lines that are listed.
// RUN: %compare --targets=emulate %s
// RUN: hybridc explain --format=json %s | %python %S/Inputs/foreseen %t.compare/emulate/profile.json
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 5000 };
static double t[N], forcing[N], saved[N], host_only[N];

static double at(const double *field, int n) {
    return field[n];
}

static void step(void) {
#pragma hybrid parallelRegion
    for (int n = 0; n < N; n++)
        t[n] += at(forcing, n);
}

static void set_up(void) {
    for (int n = 0; n < N; n++) {
        forcing[n] = n;
        t[n] = t[n] + forcing[n] + host_only[n];
    }
}

static void clip(double *field) {
    for (int n = 1; n < N; n++)
        if (field[n - 1] > 100)
            field[n] = 100;
}

int main(void) {
    set_up();
    for (int n = 0; n < 3; n++) {
        step();
        clip(t);
        host_only[n] = forcing[n];
        forcing[n] = 0;
        memcpy(saved, t, sizeof t);
    }
    double sum = 0;
    for (int n = 0; n < N; n++)
        sum = 0.5 * sum + t[n] + at(saved, n);
    printf("%.12e\n", sum);
    return 0;
}

// CHECK: == Host code that fills arrays before any region
// CHECK-NEXT: transfers.c:25: set_up writes forcing, t{{$}}
// CHECK-EMPTY:
// CHECK-NEXT: == Host lines that may move data once or a few times
// CHECK-NEXT: transfers.c:47: main reads t{{$}}
// CHECK-NEXT: a download, for step_1
// CHECK-EMPTY:
// CHECK-NEXT: == Host lines that may move data again and again
// CHECK-NEXT: transfers.c:32: clip reads field, within the loop at {{.*}}transfers.c:38
// CHECK-NEXT: a download, for step_1
// CHECK-NEXT: transfers.c:33: clip writes field, within the loop at {{.*}}transfers.c:38
// CHECK-NEXT: a download and an upload, for step_1
// CHECK-NEXT: transfers.c:43: main calls 'memcpy' with t, within
// CHECK-NEXT: a download, for step_1
// CHECK-NEXT: transfers.c:42: main writes forcing, within
// CHECK-NEXT: an upload of single elements, for step_1
// CHECK-EMPTY:

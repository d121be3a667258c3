// The profile must count each element that a kernel moves once, and blame each transfer on the line that causes it.
// RUN: %compare --targets=emulate --options=--keep-regions %s
// RUN: %python -m json.tool --compact %t.compare/emulate/profile.json | FileCheck %s
// RUN: env HYBRIDC_PROFILE=1 %t.compare/emulate/program 2>&1 | FileCheck %s --check-prefix=TABLE
#include <stdio.h>
#include <string.h>

enum { NX = 40, NY = 30, NZ = 10, STEPS = 5 };

static double t[NY][NX][NZ], next[NY][NX][NZ], area[NY][NX], kept[NY][NX][NZ];

// It writes 38 x 28 columns, and reads an element of `area` for each. Of `t` it reads three faces more.
// CHECK: "name":"diffuse","launches":5,{{[^}]*}}"line":[[@LINE+3]],"least_bytes":931360,"bandwidth_share":null,
// TABLE: diffuse 5 {{.*}} 0.1863
static void diffuse(int is_forced) {
#pragma hybrid parallelRegion domName(i, j) template(diffuse)
    for (int j = 1; j < NY - 1; j++)
        for (int i = 1; i < NX - 1; i++)
            for (int k = 0; k < NZ; k++) {
                next[j][i][k] = (t[j][i - 1][k] + t[j][i + 1][k] + t[j - 1][i][k]) / (3 + area[j][i]);
                if (is_forced)
                    next[j][i][k] += kept[j][i][k];
            }
}

// Two faces are read, and two written.
// CHECK-SAME: "name":"wrap","launches":6,{{[^}]*}}"least_bytes":57600,
static void wrap(void) {
#pragma hybrid parallelRegion domName(j, k) template(wrap)
    for (int j = 0; j < NY; j++)
        for (int k = 0; k < NZ; k++) {
            next[j][0][k] = next[j][NX - 2][k];
            next[j][NX - 1][k] = next[j][1][k];
        }
}

int main(int count, char **words) {
    (void)words;
    t[3][4][5] = 1;
    for (int step = 0; step < STEPS; step++) {
        diffuse(count > 1);
        wrap();
        // CHECK-DAG: "array":"next","direction":"download","copies":5,"bytes":480000,{{[^}]*}}"line":[[@LINE+3]]}
        // CHECK-DAG: "t","direction":"upload","copies":4,{{[^}]*}}"cause":"host",{{[^}]*}}"line":[[@LINE+2]]}
        // TABLE: 1. {{.*}}:[[@LINE+1]]: {{.*}} to line [[@LINE+2]] moves {{.*}} 13 copies, 1248 kB in all; make its loop
        memcpy(t, next, sizeof t);
        memset(kept, step, sizeof kept);
        // TABLE-NEXT: 2. {{.*}}profile.c:[[@LINE+1]]: host code here moves 'area' in 4 copies{{.*}} each copy costs
        area[2][3] = step;
    }
    // The checks of a loop run ahead of it, and must keep the lines of its accesses. This one makes many
    // copies, but runs once, so it needs no mending.
    // TABLE-NEXT: 3. {{.*}} wrap ran its general form in 6 of 6 launches: {{.*}} another order
    wrap();
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            t[j][i][0] = area[j][i];
            // CHECK-DAG: "array":"next","direction":"download","copies":16,{{[^}]*}}"line":[[@LINE+1]]}
            kept[j][i][0] = next[j][i][0];
        }
    printf("%.12e\n", t[3][5][5]);
}

// What the passes did to each region must show under its name, with the reason and the user's line.
// RUN: hybridc explain --keep-regions --block=smoothing=32x8 %s | FileCheck %s
// RUN: hybridc explain %s | FileCheck %s --check-prefix=MERGED
// RUN: hybridc explain --target=openmp %s | FileCheck %s --check-prefix=CPU --implicit-check-not='Host lines'
#include <stdio.h>
#include <stdlib.h>

enum { NX = 40, NY = 30, NZ = 20 };
typedef struct {
    int nz;
    double *t, *next;
} Model;

static double rain[NY][NX], q[NY][NX][NZ], work[NZ];

// CHECK: == Regions, for cuda
// CHECK-NEXT: regions.c:[[@LINE+9]]: region smoothing, in smooth
// CHECK-NEXT: reads m->t{{$}}
// CHECK-NEXT: writes m->next{{$}}
// CHECK-NEXT: reordered m->t, m->next, since on the host neighbouring threads would be m->nz elements apart
// CHECK-NEXT: kernel smoothing: threads over (i, j, k), with i along a warp, in blocks of 32x8
// CHECK-NEXT: thread the iterations of this loop become threads ({{.*}}regions.c:[[@LINE+7]])
// CPU: region smoothing, in smooth
// CPU-NEXT: kernel smoothing: the threads divide (i, j)
static void smooth(Model *m) {
#pragma hybrid parallelRegion domName(i, j) template(smoothing)
    for (int j = 0; j < NY; j++)
        for (int i = 1; i < NX; i++)
            for (int k = 0; k < m->nz; k++)
                m->next[(j * NX + i) * m->nz + k] = m->t[(j * NX + i - 1) * m->nz + k];
}

static void fall(double *column, double *fallen) {
#pragma hybrid parallelRegion appliesTo(GPU) domName(i, j)
    {
        *fallen = column[0];
    }
}

static void mix(double *column) {
#pragma hybrid parallelRegion appliesTo(GPU) domName(i, j)
    for (int k = 1; k < NZ; k++)
        column[k] += column[k - 1];
}

// CHECK-LABEL: region physics_1, in physics
// CHECK: extended 'fallen' has a copy for each column in device memory, since it lives from one kernel to the next
// CHECK: inlined the region in 'fall' runs as a part of this one ({{.*}}regions.c:34)
// CHECK-COUNT-2: kernel physics_1{{.*}}: threads over (i, j)
// CPU-LABEL: region physics_1, in physics
// CPU: inlined the region in 'mix'
static void physics(void) {
#pragma hybrid parallelRegion appliesTo(CPU) domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            double fallen;
            fall(q[j][i], &fallen);
            mix(q[j][i]);
            rain[j][i] += fallen;
        }
}

// CHECK-LABEL: region turn_1, in turn
// CHECK-NEXT: reads q{{$}}
// CHECK: privatized 'work' has a copy in each iteration, since all write it
// CHECK: reduced 'total' with +
// CHECK: fuse this loop is not fused with that at line [[@LINE+9]]: {{.+}} ({{.*}}regions.c:[[@LINE+11]])
// CPU-LABEL: region turn_1, in turn
// CPU-NEXT: privatized 'work' has a copy in each thread
// CPU-NEXT: reduced 'total' with +
static double turn(void) {
    double total = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(+: total)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            for (int k = 0; k < NZ; k++)
                work[k] = q[j][i][k] + (k ? work[k - 1] : 0);
            for (int k = NZ - 1; k >= 0; k--)
                total += q[j][i][k] = work[k] + (k < NZ - 1 ? q[j][i][k + 1] : 0);
        }
    return total;
}

// CHECK-LABEL: region gather_1, in gather
// CHECK: refused the loop over '{{[ij]}}' runs on one thread, since its iterations all write 'scratch', which
// CPU-LABEL: region gather_1, in gather
// CPU-NEXT: refused the loop over 'j' runs on one thread
// CPU: kernel gather_1: one thread
static void gather(double *scratch, const int *where) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            for (int k = 0; k < NZ; k++)
                scratch[where[k]] = q[j][i][k];
            rain[j][i] = scratch[where[0]];
        }
}

// MERGED-LABEL: region pair_1, in pair
// MERGED: fused runs as a part of pair_2_merged when main launches it
// MERGED-LABEL: region pair_2, in pair
// MERGED: merge this region is joined with 'pair_1'
// MERGED-LABEL: region pair_2_merged, in main
// MERGED: fused does the work of pair_1
// MERGED: fused does the work of pair_2
static void pair(void) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            rain[j][i] *= 0.5;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            rain[j][i] += 1;
}

// CHECK: == Pragmas without effect
// CHECK-NEXT: regions.c:[[@LINE+3]]: it is column code, and no region calls it
// CHECK-EMPTY:
static void forgotten(double *column) {
#pragma hybrid parallelRegion appliesTo(GPU) domName(i, j)
    for (int k = 0; k < NZ; k++)
        column[k] = 0;
}

int main(int count, char **words) {
    Model m = {count, calloc(NX * NY * count, sizeof(double)), calloc(NX * NY * count, sizeof(double))};
    smooth(&m);
    physics();
    printf("%s %f\n", words[0], turn());
    gather(m.t, &count);
    pair();
    forgotten(q[0][0]);
    return 0;
}

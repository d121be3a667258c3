// A wrong kernel must be blamed by its region, launch and element, and must not spoil the regions after it.
// RUN: %compare --targets=emulate --options='--verify --disable=tile,unroll,carry,prefetch,peel' %s
//
// RUN: %status %folder/program collide | FileCheck %s --check-prefix=RACE
// RACE:      differences.c:[[#]]:1: error: region 'scatter' has a race in launch 3: 'load[13][1]' is used by two
// RACE-NEXT: note: race on 'load'
// RACE:      note: the serial code stores it as 'load[owner[j][i]][1]', with j = 1, i = 7
// RACE:      scatter 4 {{.*}} has a race in 2
// RACE:      status 1
//
// RUN: %plant 's/0\.375/0.376/'
// RUN: %status %folder/program | FileCheck %s --check-prefix=VALUE
// VALUE:      error: region 'heat' differs in launch 2: 'column[2]' is 1.376 on emulate and 1.375 in the serial
// VALUE-SAME: code: an error of 8.4e-05, where the tolerance is 1e-09
// VALUE-NEXT: note: the serial code stores it as 'column[c]', with j = 3, i = 1, k = 2, c = 2
// VALUE-NEXT: note: that is element 102 of the memory that regions first used as 't'
// VALUE-NOT:  error:
// VALUE:      heat 4 {{.*}} differs in 1
// VALUE-NEXT: slope 4 0 {{.*}} agrees
// VALUE:      status 1
// RUN: %status env HYBRIDC_TOLERANCE=1e-2 %folder/program | FileCheck %s --check-prefix=AGREES
// RUN: %status env HYBRIDC_TOLERANCE=0,1e-2 %folder/program | FileCheck %s --check-prefix=AGREES
// AGREES: status 0
//
// RUN: %plant '/void update_merged_fast/,/^}/s/0\.25/0.5/'
// RUN: %status %folder/program | FileCheck %s --check-prefix=MERGED
// MERGED:      error: region 'update' differs in launch 1: 'next[0][1][0]' is
// MERGED:      note: the region agrees by itself, but not as a part of 'update_merged'
// MERGED:      update 4 0 {{.*}} agrees
// MERGED-NEXT: update_merged 4 {{.*}} differs in 4
//
// RUN: %plant '/void scatter_fast/,/^}/s/!= 44/!= 45/'
// RUN: %status %folder/program | FileCheck %s --check-prefix=STRAY
// STRAY: error: region 'scatter' differs in launch 1: 'load[44][1]' is {{.*}} and 0 in the serial code, which does not write it
//
// A field that is all rounding agrees, unless a tolerance is given.
// RUN: %plant 's/\/ 3\.0/* (1 \/ 3.0)/'
// RUN: %status %folder/program | FileCheck %s --check-prefix=ROUNDING
// ROUNDING: residue 1 {{.*}} agrees; in 1, other rounding moves the serial result as far
// ROUNDING: status 0
// RUN: %status env HYBRIDC_TOLERANCE=1e-9 %folder/program | FileCheck %s --check-prefix=STRICT
// STRICT: error: region 'residue' differs
#include <stdio.h>

enum { NX = 8, NY = 6, NZ = 4 };

static double t[NY][NX][NZ], slope[NY][NX][NZ], next[NY][NX][NZ], load[NY * NX][2], residue[NY][NX];
static int owner[NY][NX];

static void heat_column(double *column, int is_source) {
    for (int k = 0; k < NZ; k++) {
        int c = k;
        column[c] = is_source && k == 2 ? 1 + 0.375 * is_source : column[k] + 1;
    }
}

static void smooth(void) {
#pragma hybrid parallelRegion domName(i, j) template(slope)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX - 1; i++)
            for (int k = 0; k < NZ; k++)
                slope[j][i][k] = t[j][i + 1][k] - t[j][i][k];
#pragma hybrid parallelRegion domName(i, j) template(update)
    for (int j = 0; j < NY; j++)
        for (int i = 1; i < NX - 1; i++)
            for (int k = 0; k < NZ; k++)
                next[j][i][k] = t[j][i][k] + 0.25 * (slope[j][i][k] - slope[j][i - 1][k]);
}

int main(int count, char **words) {
    (void)words;
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            owner[j][i] = j * NX + i;
            t[j][i][0] = 0.1 * i * i + j;
        }
    for (int step = 0; step < 4; step++) {
#pragma hybrid parallelRegion domName(i, j) template(heat)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++)
                heat_column(t[j][i], step == 1 && j == 3 && i == 1);
        if (count > 1 && step == 2)
            owner[1][7] = 13;
        smooth();
        printf("%.12e\n", next[3][2][2]);
#pragma hybrid parallelRegion domName(i, j) template(scatter)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++)
                if (owner[j][i] != 44 && owner[j][i] != 45)
                    load[owner[j][i]][1] += next[j][i][1] + 1;
    }
#pragma hybrid parallelRegion domName(i, j) template(residue)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            residue[j][i] = t[j][i][0] / 3.0 * 3 - t[j][i][0];
    printf("%.12e %.12e\n", load[13][1], 1 + residue[2][3]);
}

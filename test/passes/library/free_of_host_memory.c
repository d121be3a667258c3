// A kernel that frees what the host allocated must not take it for a block of its own arena, and write before it.
// RUN: %compare --targets=emulate %s
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { N = 50 };
    double *columns[N], sum = 0;
    for (int n = 0; n < N; n++) {
        columns[n] = malloc(3 * sizeof(double));
        columns[n][0] = columns[n][1] = columns[n][2] = n;
    }
#pragma hybrid parallelRegion reduction(+: sum)
    for (int n = 0; n < N; n++) {
        double *own = malloc(sizeof *own);
        *own = columns[n][2];
        if (n % 2)
            free(columns[n]);
        sum += *own;
        free(own);
    }
    for (int n = 0; n < N; n += 2)
        free(columns[n]);
    printf("%.12e\n", sum);
    return 0;
}

// The updates of a member or an element need not spell it as the clause does. None may miss the thread's copy.
// RUN: %compare --targets=openmp %s
#include <stdio.h>

typedef struct {
    long mass, count;
} Budget;

int main(void) {
    Budget budget = {1, 2};
    long sums[3] = {3, 4, 5};
#pragma hybrid parallelRegion reduction(+: budget.mass, sums[2])
    for (int i = 0; i < 1000; i++) {
        Budget *own = &budget;
        int last = 2;
        own->mass += i;
        sums[last] += 2 * i;
    }
    printf("%ld %ld\n", budget.mass, sums[2]);
    return 0;
}

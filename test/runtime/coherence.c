// Data must move only when the other side needs it, and then only what it needs.
// EACH-TARGET: emulate openacc
// RUN: %build %target
// RUN: %profile | FileCheck %s
// CHECK: array bytes reordered uploads downloads puts gets relayouts
#include "Inputs/driver.h"

#include <pthread.h>

enum { NZ = 6, N = 500 * NZ };

// CHECK-NEXT: next 24000 yes 0 0 0 0 0
// CHECK-NEXT: now 24000 yes 1 1 0 0 0
static void swapped_pointers(void) {
    double *now = new_numbered(N), *next = hybridc_malloc(2, N * sizeof *next);
    for (int turn = 0; turn < 20; turn++) {
        HybridcView views[] = {view("next", next, WRITES, NZ, 0, N), view("now", now, READS, NZ, 0, N)};
        EXPECT(step(views, 2, 0, N));
        double *kept = now;
        now = next;
        next = kept;
    }
    hybridc_acquire(now, 0);
    EXPECT(is_numbered(now, 0, N, 20));
    hybridc_free(now);
    hybridc_free(next);
}

// CHECK-NEXT: probed 24000 yes 1 0 99 200 0
static void isolated_elements(void) {
    double *probed = new_numbered(N);
    for (int turn = 1; turn <= 100; turn++) {
        step_in_place("probed", probed, NZ, 0, N);
        EXPECT(get(&probed[77]) == 77 + turn && get(&probed[77]) == 77 + turn);
        put(&probed[1000], 2 * get(&probed[1000]) - 1001);
        EXPECT(get(&probed[1000]) == 1001);
        put(&probed[1000], 1000);
    }
    hybridc_free(probed);
}

// CHECK-NEXT: swept 24000 yes 2 2 0 {{[0-9][0-9]}} 0
static void host_loops(void) {
    double *swept = new_numbered(N);
    step_in_place("swept", swept, NZ, 0, N);
    for (long n = 0; n < N; n++)
        put(&swept[n], get(&swept[n]) + 1);
    step_in_place("swept", swept, NZ, 0, N);
    EXPECT(is_numbered(swept, 0, N, 3));
    hybridc_free(swept);
}

// CHECK-NEXT: small 256 no 0 0 2 2 0
static void small_arrays(void) {
    double small[32];
    char guard = hybridc_enter_unset(&guard, small, sizeof small, 3, "small");
    for (int turn = 0; turn < 2; turn++) {
        step_in_place("alias", numbered(small, 32), 1, 0, 32);
        EXPECT(is_numbered(small, 0, 32, 1));
    }
    hybridc_leave(&guard);
}

// CHECK-NEXT: zeroed 24000 yes 0 1 0 0 0
static void partial_write_of_new_memory(void) {
    double *zeroed = hybridc_calloc(4, N, sizeof *zeroed);
    step_in_place("zeroed", zeroed, NZ, 100, 200);
    hybridc_acquire_object(4, 0);
    for (long n = 0; n < N; n++)
        EXPECT(zeroed[n] == (n >= 100 && n < 200));
    hybridc_free(zeroed);
}

// CHECK-NEXT: grown 48000 yes 2 2
static void reallocation(void) {
    double *grown = new_numbered(N);
    step_in_place("grown", grown, NZ, 0, N);
    grown = hybridc_realloc(1, grown, 2 * N * sizeof *grown);
    for (long n = N; n < 2 * N; n++)
        put(&grown[n], (double)n + 1);
    step_in_place("grown", grown, NZ, 0, 2 * N);
    EXPECT(is_numbered(grown, 0, 2 * N, 2));
    hybridc_free(grown);
}

// A library fills the halo while a kernel works on the rest, and the host then fetches all.
// CHECK-NEXT: received 24000 yes 1 1
static void loan(void) {
    double *received = new_numbered(N);
    step_in_place("received", received, NZ, 0, N);
    hybridc_lend(7, received + 60, 12 * sizeof *received, 1);
    for (long n = 60; n < 72; n++)
        received[n] = (double)n + 2;
    HybridcView views[] = {view("received", received, BOTH, NZ, 0, N)};
    step(views, 1, 0, 60);
    step(views, 1, 72, N);
    hybridc_acquire(received, 0);
    hybridc_reclaim(7);
    step(views, 1, 0, N);
    EXPECT(is_numbered(received, 55, 75, 3));
    hybridc_free(received);
}

// CHECK-NEXT: large 20800000 yes 1 1 0 0 1
static void many_chunks(void) {
    const long count = 13 * 200000;
    double *large = new_numbered(count);
    EXPECT(step_in_place("large", large, 13, count - 1000, count));
    HybridcView views[] = {view("large", large, BOTH, 40, 0, count)};
    BEGIN();
    HybridcBinding binding = {.views = views, .view_count = 1, .work = (double)count};
    EXPECT(hybridc_bind(&binding));
    run_increment(&binding, true, 0, 1000);
    hybridc_end();
    hybridc_acquire(large + count, 0);
    EXPECT(is_numbered(large, 0, 1000, 1) && is_numbered(large, 1000, count - 1000, 0) &&
           is_numbered(large, count - 1000, count, 1));
    hybridc_free(large);
}

static void *read_all(void *shared) {
    EXPECT(is_numbered(shared, 0, N, 1));
    return NULL;
}

// CHECK-NEXT: shared 24000 yes 1 1
static void host_threads(void) {
    double *shared = new_numbered(N);
    step_in_place("shared", shared, NZ, 0, N);
    pthread_t threads[4];
    for (size_t n = 0; n < COUNT(threads); n++)
        EXPECT(pthread_create(&threads[n], NULL, read_all, shared) == 0);
    for (size_t n = 0; n < COUNT(threads); n++)
        pthread_join(threads[n], NULL);
    hybridc_free(shared);
}

// CHECK-NEXT: peeked 24000 yes 1 0 0 1 0
static void loads_moved_out_of_kernels(void) {
    double *peeked = new_numbered(N), value;
    step_in_place("peeked", peeked, NZ, 0, N);
    hybridc_peek(&value, &peeked[9], sizeof value, true);
    EXPECT(value == 10);
    hybridc_peek(&value, (void *)24, sizeof value, false);
    EXPECT(value == 0);
    value = 1;
    hybridc_peek(&value, (void *)0x10000, sizeof value, true);
    EXPECT(value == 0);
    hybridc_free(peeked);
}

// CHECK-NEXT: transfer copies bytes ms cause
// CHECK:      status 0
MAIN(SCENARIO(swapped_pointers), SCENARIO(isolated_elements), SCENARIO(host_loops), SCENARIO(small_arrays),
     SCENARIO(partial_write_of_new_memory), SCENARIO(reallocation), SCENARIO(loan), SCENARIO(many_chunks),
     SCENARIO(host_threads), SCENARIO(loads_moved_out_of_kernels))

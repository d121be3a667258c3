// Random regions, host accesses, loans and lifetimes, in every order and layout, must leave each byte as a
// serial program would.
// EACH-TARGET: emulate openacc
// RUN: %build %target
// RUN: for seed in 1 2 3; do %run $seed | FileCheck %s; done
// RUN: export HYBRIDC_FORM=general && %run 4 | FileCheck %s
// CHECK: {{^}}status 0
#include "Inputs/driver.h"

enum { ARRAYS = 5, STEPS = 6000, LARGEST = 6000 };

typedef struct {
    unsigned char *host; // NULL if it is not allocated
    long size;
    long loan_start, loan_end;
    unsigned char expected[LARGEST];
} Array;

static Array arrays[ARRAYS];
static uint64_t state;
static long fast_runs, general_runs;

// The last two arrays are neighbours in this. The one before them is foreign.
enum { FOREIGN = ARRAYS - 3 };
static _Alignas(16) unsigned char neighbours[2 * LARGEST];

static long below(long limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (long)(state >> 33) % limit;
}

static void scribble(Array *array, long start, long end) {
    for (long n = start; n < end; n++)
        array->host[n] = array->expected[n] = (unsigned char)below(256);
}

static void create(int number) {
    Array *array = &arrays[number];
    array->size = number > FOREIGN ? LARGEST : 48 + below(below(3) ? LARGEST - 48 : 300);
    size_t size = (size_t)array->size;
    memset(array->expected, 0, size);
    if (number > FOREIGN) {
        array->host = neighbours + (number - FOREIGN - 1) * LARGEST;
        hybridc_register(array->host, size, number, "neighbour");
    } else if (number == FOREIGN) {
        array->host = malloc(size);
    } else if (below(2)) {
        array->host = hybridc_calloc(number, size, 1);
        return;
    } else {
        array->host = hybridc_malloc(number, size);
    }
    hybridc_write(array->host, size);
    scribble(array, 0, array->size);
}

static void finish_loan(Array *array) {
    scribble(array, array->loan_start, array->loan_end);
    hybridc_reclaim((size_t)array);
    array->loan_start = array->loan_end = 0;
}

static void verify(Array *array) {
    finish_loan(array);
    hybridc_acquire(array->host, 0);
    EXPECT(memcmp(array->host, array->expected, (size_t)array->size) == 0);
}

static void renew(int number) {
    Array *array = &arrays[number];
    finish_loan(array);
    if (number < FOREIGN && below(2)) {
        long old_size = array->size;
        array->size = 48 + below(LARGEST - 48);
        array->host = hybridc_realloc(number, array->host, (size_t)array->size);
        scribble(array, old_size, array->size);
        return;
    }
    if (number <= FOREIGN)
        hybridc_free(array->host);
    create(number);
}

static bool is_lent(const Array *array, long start, long end) {
    return start < array->loan_end && array->loan_start < end;
}

static void touch(Array *array) {
    long start = below(array->size), room = array->size - start;
    long end = start + 1 + below(below(4) && room > 8 ? 8 : room);
    size_t size = (size_t)(end - start);
    if (is_lent(array, start, end))
        finish_loan(array);
    if (below(2)) {
        hybridc_before_read(array->host + start, size);
        EXPECT(memcmp(array->host + start, array->expected + start, size) == 0);
    } else if (array->loan_end == 0 && below(8) == 0) {
        hybridc_write(array->host + start, size);
        hybridc_lend((size_t)array, array->host + start, size, 1);
        array->loan_start = start;
        array->loan_end = end;
        memset(array->host + start, 0xee, size);
    } else {
        hybridc_before_write(array->host + start, size);
        EXPECT(memcmp(array->host + start, array->expected + start, size) == 0);
        scribble(array, start, end);
    }
}

// A view whose elements from `first` on are `bytes` bytes from `start`. Its reach may overhang them.
static HybridcView view_of(Array *array, unsigned access, long start, long bytes, long element, long first) {
    static const long columns[] = {0, 1, 2, 5, 5, 5, 33};
    if (is_lent(array, start, start + bytes))
        finish_loan(array);
    long overhang = below(4) ? 0 : element;
    bool starts_inside = start - first * element >= 0 && start - first * element < array->size - element;
    return (HybridcView){.name = "array",
                         .pointer = (void *)((uintptr_t)array->host + (uintptr_t)(start - first * element)),
                         .access = access,
                         .element = (size_t)element,
                         .column = columns[below(COUNT(columns))],
                         .has_reach = array == &arrays[FOREIGN] || !starts_inside || below(6),
                         .low = first * element - overhang,
                         .high = first * element + bytes + overhang};
}

static void run_region(Array *out, Array *in) {
    static const long elements[] = {1, 2, 3, 4, 8, 8, 8, 12, 16};
    long element = elements[below(COUNT(elements))];
    long room = (out->size < in->size ? out->size : in->size) / element;
    long count = below(2) ? room - below(2) : 1 + below(room), bytes = count * element;
    long to = below(out->size - bytes + 1), from = below(in->size - bytes + 1), first = below(5) - 2;
    if (below(4)) {
        to -= to % element;
        from -= from % element;
    }
    if (out == in && labs(to - from) < bytes)
        from = to;
    HybridcView views[] = {view_of(out, WRITES, to, bytes, element, first),
                           view_of(in, READS, from, bytes, element, first)};
    if (views[0].column == views[1].column && below(2))
        views[0].pitch_group = views[1].pitch_group = 1;
    HybridcBinding binding = {.views = views, .view_count = 2, .work = (double)count};
    BEGIN();
    bool is_fast = hybridc_bind(&binding);
    ++*(is_fast ? &fast_runs : &general_runs);
    for (long launches = 1 + below(2); launches > 0; launches--) {
        run_mix(&binding, is_fast, first, first + count);
        for (long n = 0; n < bytes; n++)
            out->expected[to + n] = (unsigned char)(3 * in->expected[from + n] + 1);
        if (below(4) == 0 && out->loan_end == 0) { // host code between two kernels
            hybridc_before_write(out->host + to, 1);
            EXPECT(out->host[to] == out->expected[to]);
            scribble(out, to, to + 1);
        }
    }
    hybridc_end();
}

int main(int count, char **arguments) {
    state = count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    for (int number = 0; number < ARRAYS; number++)
        create(number);
    for (int turn = 0; turn < STEPS; turn++) {
        int number = (int)below(ARRAYS);
        long choice = below(100);
        if (choice < 40)
            run_region(&arrays[number], &arrays[below(ARRAYS)]);
        else if (choice < 94)
            touch(&arrays[number]);
        else if (choice < 97)
            verify(&arrays[number]);
        else
            renew(number);
    }
    for (int number = 0; number < ARRAYS; number++)
        verify(&arrays[number]);
    EXPECT(general_runs > STEPS / 50 && (fast_runs > STEPS / 50 || getenv("HYBRIDC_FORM")));
}

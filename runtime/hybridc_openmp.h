// What the `openmp` target adds around a loop where OpenMP's clauses do not reach: copies, one for each
// thread, of sections, of members, of arrays too large for a stack, and of what a callee names.
#ifndef HYBRIDC_OPENMP_H
#define HYBRIDC_OPENMP_H

#include "hybridc.h"

HYBRIDC_TRANSLATED_FOR("openmp")

// How many steps of that length it takes to cover a distance.
static __inline__ long hybridc_trips(long distance, long step) {
    return distance > 0 && step > 0 ? (distance - 1) / step + 1 : 0;
}

// How many iterations of uneven cost a thread takes at a time.
int hybridc_chunk(long iterations);

// A clause may name memory behind a null pointer, which the loop then never touches.
enum { HYBRIDC_NULL_PAGE = 4096 };
#define HYBRIDC_EXISTS(...) ((HybridcSize)(&(__VA_ARGS__)) >= HYBRIDC_NULL_PAGE)

// Keeps the compiler from warning that `firstprivate` copies a variable that has no value yet.
#define HYBRIDC_MAY_BE_UNSET(variable) __asm__("" : : "r"(&(variable)) : "memory")

// The value, by way of a temporary of the variable's type.
#define HYBRIDC_VALUE_FOR(variable, ...)                                                                     \
    __extension__({                                                                                          \
        __typeof__(variable) hybridc_value = (__VA_ARGS__);                                                  \
        hybridc_value;                                                                                       \
    })

typedef enum { HYBRIDC_UNSET, HYBRIDC_ZEROED, HYBRIDC_COPIED } HybridcContents;

typedef struct HybridcCopy {
    char *shared, *own;
    HybridcSize size;
    int is_last; // this thread ran the last iteration, whose values stay
    struct HybridcCopy *next;
} HybridcCopy;

// The calling thread's, latest first.
extern __thread HybridcCopy *hybridc_copies;

// Copies the `size` bytes that start `offset` bytes after an address, and returns what stands for that
// address. Copies end in the opposite order.
void *hybridc_start_copy(HybridcCopy *copy, const char *name, HybridcSize address, long offset, long size,
                         HybridcContents contents);
void hybridc_end_copy(HybridcCopy *copy);

// These declare hybridc_copy_TAG, and hybridc_own_TAG, which stands for `pointer` or points to `whole`.
#define HYBRIDC_COPY_SECTION(tag, pointer, start, length, contents)                                          \
    HybridcCopy hybridc_copy_##tag;                                                                          \
    __typeof__(&(pointer)[0]) hybridc_own_##tag __attribute__((unused)) = hybridc_start_copy(                \
        &hybridc_copy_##tag, #tag, (HybridcSize)(pointer), (long)(start) * (long)sizeof(pointer)[0],         \
        (long)(length) * (long)sizeof(pointer)[0], contents)
#define HYBRIDC_COPY(tag, whole, contents) HYBRIDC_COPY_SECTION(tag, &(whole), 0, 1, contents)

static __inline__ void *hybridc_redirect(HybridcSize address) {
    const HybridcCopy *copy;
    for (copy = hybridc_copies; copy; copy = copy->next)
        if (address - (HybridcSize)copy->shared < copy->size)
            return copy->own + (address - (HybridcSize)copy->shared);
    return (void *)address;
}

// A pointer or an lvalue, moved into the calling thread's copy if it lies in something that has one.
#define HYBRIDC_OWN_POINTER(...)                                                                             \
    __extension__({                                                                                          \
        __auto_type hybridc_pointer = (__VA_ARGS__);                                                         \
        (__typeof__(hybridc_pointer))hybridc_redirect((HybridcSize)hybridc_pointer);                         \
    })
#define HYBRIDC_OWN(...) (*HYBRIDC_OWN_POINTER(&(__VA_ARGS__)))

void hybridc_lock_totals(void);
void hybridc_unlock_totals(void);

// Runs a statement on each element: `*hybridc_total` is the shared one, and `*hybridc_part` the copy's.
#define HYBRIDC_FOR_ELEMENTS(type, copy, statement)                                                          \
    do {                                                                                                     \
        type *hybridc_total = (type *)(copy).shared, *hybridc_part = (type *)(copy).own;                     \
        HybridcSize hybridc_left = (copy).size / sizeof(type);                                               \
        hybridc_lock_totals();                                                                               \
        for (; hybridc_left > 0; hybridc_left--, hybridc_total++, hybridc_part++)                            \
            statement;                                                                                       \
        hybridc_unlock_totals();                                                                             \
    } while (0)

#define HYBRIDC_START_PRODUCT(type, copy) HYBRIDC_FOR_ELEMENTS(type, copy, *hybridc_part = 1)
#define HYBRIDC_MERGE(type, copy, op)                                                                        \
    HYBRIDC_FOR_ELEMENTS(type, copy, *hybridc_total = *hybridc_total op(*hybridc_part))
// A total that is not a number gives way, as in fmin and fmax.
#define HYBRIDC_MERGE_EXTREME(type, copy, relation)                                                          \
    HYBRIDC_FOR_ELEMENTS(type, copy,                                                                         \
                         if (*hybridc_part relation(*hybridc_total) || *hybridc_total != *hybridc_total)     \
                             hybridc_total[0] = *hybridc_part)

#endif

// What kernels use. A generated file defines HYBRIDC_CUDA, HYBRIDC_OPENACC or HYBRIDC_EMULATE, and includes
// only this. The target's own header supplies the prefixes of device functions, and
//
//     void hybridc_atomic_OP_TYPE(void *target, T value);
//
// for each operation and type in the tables below. The rest is the same on every target.
#ifndef HYBRIDC_KERNEL_H
#define HYBRIDC_KERNEL_H

#include "hybridc_records.h"
#include "hybridc_region.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each type: its name, itself, and the type in which its sums and products cannot overflow.
#define HYBRIDC_EACH_FLOATING(X) X(f64, double, double) X(f32, float, float)
#define HYBRIDC_EACH_WIDE_INTEGER(X)                                                                         \
    X(i64, long long, unsigned long long)                                                                    \
    X(u64, unsigned long long, unsigned long long)                                                           \
    X(i32, int, unsigned)                                                                                    \
    X(u32, unsigned, unsigned)
#define HYBRIDC_EACH_NARROW_INTEGER(X)                                                                       \
    X(i16, short, unsigned)                                                                                  \
    X(u16, unsigned short, unsigned)                                                                         \
    X(i8, signed char, unsigned)                                                                             \
    X(u8, unsigned char, unsigned)

// Each operation: its name, and how it combines `a` and `b`. As in fmin and fmax, a number beats a NaN.
#define HYBRIDC_EACH_ARITHMETIC(X, name, T, Wide)                                                            \
    X(add, name, T, ((Wide)a + (Wide)b))                                                                     \
    X(multiply, name, T, ((Wide)a * (Wide)b))
#define HYBRIDC_EACH_CHOICE(X, name, T)                                                                      \
    X(min, name, T, (b < a || HYBRIDC_IS_NAN(a) ? b : a))                                                    \
    X(max, name, T, (b > a || HYBRIDC_IS_NAN(a) ? b : a))                                                    \
    X(and, name, T, (a != 0 && b != 0))                                                                      \
    X(or, name, T, (a != 0 || b != 0))
#define HYBRIDC_EACH_BITWISE(X, name, T)                                                                     \
    X(bit_and, name, T, (a & b))                                                                             \
    X(bit_or, name, T, (a | b))                                                                              \
    X(bit_xor, name, T, (a ^ b))
#define HYBRIDC_IS_NAN(x) ((x) != (x))

#if defined(HYBRIDC_CUDA)
#include "hybridc_kernel_cuda.h"
#elif defined(HYBRIDC_OPENACC)
#include "hybridc_kernel_openacc.h"
#elif defined(HYBRIDC_EMULATE)
#include "hybridc_kernel_emulate.h"
#else
#error "define HYBRIDC_CUDA, HYBRIDC_OPENACC or HYBRIDC_EMULATE"
#endif

// Addresses.

HYBRIDC_INLINE uint64_t hybridc_multiply_high(uint64_t a, uint64_t b) {
#ifdef HYBRIDC_CUDA
    return __umul64hi(a, b);
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
#endif
}

// The device address of a host address in one mirror, or in one of a view's few candidates.
HYBRIDC_INLINE void *hybridc_at(const HybridcMap *map, const void *host) {
    while (map->next && (uintptr_t)host - map->start >= map->size)
        map = (const HybridcMap *)map->next;
    uint64_t offset = (uintptr_t)host - map->origin;
    if (map->row_bytes == 0)
        return (void *)(map->data + offset);
    // The reciprocals are rounded down, so each quotient may be one short.
    uint64_t row = hybridc_multiply_high(offset, map->row_reciprocal);
    uint64_t in_row = offset - row * map->row_bytes;
    if (in_row >= map->row_bytes) {
        in_row -= map->row_bytes;
        row++;
    }
    uint32_t level = (uint32_t)((uint64_t)(uint32_t)in_row * (uint32_t)map->element_reciprocal >> 32);
    uint32_t byte = (uint32_t)in_row - level * map->element;
    if (byte >= map->element) {
        byte -= map->element;
        level++;
    }
    return (void *)(map->data + level * map->level_bytes + row * map->element + byte);
}

// The same in whichever bound mirror holds the address. Any other is thread-local or on the device already.
HYBRIDC_INLINE void *hybridc_find(const HybridcMap *maps, const void *address) {
    uintptr_t count = maps[-1].size;
    const HybridcMap *map = maps - 1 - count;
    while (count > 1) {
        uintptr_t half = count / 2;
        if (map[half].start <= (uintptr_t)address)
            map += half;
        count -= half;
    }
    return (uintptr_t)address - map->start < map->size ? hybridc_at(map, address) : (void *)address;
}

// The index of a level that may have run off its column into a neighbour.
HYBRIDC_INLINE int hybridc_carry(int row, int level, int column, int pitch) {
    if ((unsigned)level >= (unsigned)column) {
        row += level / column;
        level %= column;
        if (level < 0) {
            level += column;
            row--;
        }
    }
    return level * pitch + row;
}

// Offers the written bytes of an iteration's private copy to the cells of hybridc_last_values, where the
// latest iteration wins. A null `is_written` means all bytes.
HYBRIDC_INLINE void hybridc_offer(unsigned long long *cells, long iteration, const void *value,
                                  const unsigned char *is_written, long size) {
    for (long n = 0; n < size; n++) {
        if (is_written && !is_written[n])
            continue;
        unsigned long long offer =
            ((unsigned long long)iteration + 1) << 8 | ((const unsigned char *)value)[n];
        if (((volatile unsigned long long *)cells)[n] < offer)
            hybridc_atomic_max_u64(&cells[n], offer);
    }
}

// The log. None of these ends the thread, but the host acts on nothing that follows a stop.

HYBRIDC_INLINE void hybridc_note_earliest(HybridcEarliest *earliest, const HybridcRecord *record) {
    volatile HybridcEarliest *seen = earliest;
    unsigned long long iteration = (unsigned long long)record->iteration;
    if (seen->launch < record->launch || seen->key >> HYBRIDC_ITERATION_SHIFT <= iteration)
        return;
    seen->launch = record->launch;
    hybridc_atomic_min_u64(&earliest->key, iteration << HYBRIDC_ITERATION_SHIFT |
                                               (unsigned)record->kind << HYBRIDC_KIND_SHIFT |
                                               (unsigned)record->detail);
}

HYBRIDC_INLINE void hybridc_append(HybridcLog *log, int kind, int detail, long iteration, int count,
                                   const HybridcValue *values) {
    HybridcRecord record = {iteration, (int)log->launch, kind, detail, count};
    if (kind >= HYBRIDC_EXITS)
        hybridc_note_earliest(&log->stop, &record);
    unsigned long long size = sizeof record + (unsigned)count * sizeof *values;
    unsigned long long start = hybridc_claim(&log->used, size);
    if (start + size > log->capacity) {
        if (start <= log->capacity)
            log->end = start;
        if (kind < HYBRIDC_EXITS)
            hybridc_note_earliest(&log->loss, &record);
        return;
    }
    HybridcRecord *entry = (HybridcRecord *)((char *)(log + 1) + start);
    *entry = record;
    for (int n = 0; n < count; n++)
        ((HybridcValue *)(entry + 1))[n] = values[n];
}

// The site's text is a printf format. The value of a %s is a host pointer.
HYBRIDC_INLINE void hybridc_print(HybridcLog *log, int site, long iteration, int count,
                                  const HybridcValue *values) {
    hybridc_append(log, HYBRIDC_PRINTS, site, iteration, count, values);
}

HYBRIDC_INLINE void hybridc_print_error(HybridcLog *log, int site, long iteration, int count,
                                        const HybridcValue *values) {
    hybridc_append(log, HYBRIDC_PRINTS_ERROR, site, iteration, count, values);
}

HYBRIDC_INLINE void hybridc_exit(HybridcLog *log, long iteration, int status) {
    hybridc_append(log, HYBRIDC_EXITS, status & 0xff, iteration, 0, NULL);
}

HYBRIDC_INLINE void hybridc_abort(HybridcLog *log, long iteration) {
    hybridc_append(log, HYBRIDC_ABORTS, 0, iteration, 0, NULL);
}

// The site's text is the condition.
HYBRIDC_INLINE void hybridc_fail_assertion(HybridcLog *log, int site, long iteration) {
    hybridc_append(log, HYBRIDC_ASSERTS, site, iteration, 0, NULL);
}

// The site's text is the message of a located error.
HYBRIDC_INLINE void hybridc_fail(HybridcLog *log, int site, long iteration) {
    hybridc_append(log, HYBRIDC_FAILS, site, iteration, 0, NULL);
}

// One thread's memory for arrays whose length only the kernel knows: a stack of blocks.

typedef struct HybridcArenaBlock {
    struct HybridcArenaBlock *below;
    long is_free;
} HybridcArenaBlock;

typedef struct {
    char *top, *end;
    HybridcArenaBlock *last;
} HybridcArena;

HYBRIDC_INLINE HybridcArena hybridc_arena(void *memory, long size) {
    long padding = (long)(-(uintptr_t)memory % 16);
    HybridcArena arena = {(char *)memory + (padding < size ? padding : size), (char *)memory + size, NULL};
    return arena;
}

// Memory aligned to 16 bytes, or NULL if the arena is full.
HYBRIDC_INLINE void *hybridc_allocate(HybridcArena *arena, long bytes) {
    long room = (arena->end - arena->top) / 16 * 16 - (long)sizeof(HybridcArenaBlock);
    if (bytes < 0 || bytes > room)
        return NULL;
    HybridcArenaBlock *block = (HybridcArenaBlock *)arena->top;
    block->below = arena->last;
    block->is_free = 0;
    arena->last = block;
    arena->top = (char *)(block + 1) + (bytes + 15) / 16 * 16;
#ifdef HYBRIDC_EMULATE
    hybridc_poison(block + 1, (size_t)bytes);
#endif
    return block + 1;
}

// In any order: a block's space is reused once all above it are free. What the host allocated is left alone.
HYBRIDC_INLINE void hybridc_deallocate(HybridcArena *arena, void *memory) {
    HybridcArenaBlock *block = arena->last;
    while (block && block + 1 != memory)
        block = block->below;
    if (block)
        block->is_free = 1;
    while (arena->last && arena->last->is_free) {
        arena->top = (char *)arena->last;
        arena->last = arena->last->below;
    }
}

#endif

// Moves the levels of several columns between the user's array and a *tile*, which has one vector for each
// level. Each line of memory is then used at once and whole.
#ifndef HYBRIDC_TILES_H
#define HYBRIDC_TILES_H

#include "hybridc_lanes.h"

// NOLINTBEGIN(performance-no-int-to-ptr)
#ifdef __clang__
#define HYBRIDC_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define HYBRIDC_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (hybridc_i64){__VA_ARGS__})
#endif

// Swaps the squares of that size that lie off the diagonal of each square twice as large.
#define HYBRIDC_FROM(lane, size, half)                                                                       \
    ((lane) & (size) ? (lane) + HYBRIDC_LANES - (size) * !(half) : (lane) + (size) * (half))
#define HYBRIDC_LOW_1(lane) HYBRIDC_FROM(lane, 1, 0)
#define HYBRIDC_HIGH_1(lane) HYBRIDC_FROM(lane, 1, 1)
#define HYBRIDC_LOW_2(lane) HYBRIDC_FROM(lane, 2, 0)
#define HYBRIDC_HIGH_2(lane) HYBRIDC_FROM(lane, 2, 1)
#define HYBRIDC_LOW_4(lane) HYBRIDC_FROM(lane, 4, 0)
#define HYBRIDC_HIGH_4(lane) HYBRIDC_FROM(lane, 4, 1)
#define HYBRIDC_SWAP_SQUARES(rows, size)                                                                     \
    _Pragma("GCC unroll 8") for (int row = 0; row < HYBRIDC_LANES; row++) {                                  \
        if (row & (size))                                                                                    \
            continue;                                                                                        \
        const hybridc_f64 upper = (rows)[row], lower = (rows)[row + (size)];                                 \
        (rows)[row] = HYBRIDC_SHUFFLE(upper, lower, HYBRIDC_EACH_LANE(HYBRIDC_LOW_##size));                  \
        (rows)[row + (size)] = HYBRIDC_SHUFFLE(upper, lower, HYBRIDC_EACH_LANE(HYBRIDC_HIGH_##size));        \
    }

HYBRIDC_LANE_INLINE void hybridc_transpose(hybridc_f64 rows[HYBRIDC_LANES]){
    HYBRIDC_SWAP_SQUARES(rows, 1)
#if HYBRIDC_LANES > 2
        HYBRIDC_SWAP_SQUARES(rows, 2)
#endif
#if HYBRIDC_LANES > 4
            HYBRIDC_SWAP_SQUARES(rows, 4)
#endif
}

// The last square overlaps the one before it.
HYBRIDC_LANE_INLINE long hybridc_square_at(long level, long levels) {
    return level + HYBRIDC_LANES <= levels ? level : levels - HYBRIDC_LANES;
}

#define HYBRIDC_AT_LEVEL(lane) ((hybridc_one_f64 *)columns[lane])[level]
#define HYBRIDC_PUT_AT_LEVEL(lane) (void)(HYBRIDC_AT_LEVEL(lane) = tile[level][lane])

// `own` is the tile's address, as for HYBRIDC_OWN_LANES. Processors do not foresee this order of loads, so
// it asks for the next block's columns meanwhile.
HYBRIDC_LANE_RARE void hybridc_read_tile(long own, hybridc_i64 columns, long levels, unsigned bits) {
    hybridc_f64 *tile = HYBRIDC_OWN_LANES(hybridc_f64, own);
    const long size = sizeof(double), next_block = columns[0] + (columns[1] - columns[0]) * HYBRIDC_LANES;
    if (bits != HYBRIDC_ALL_LANES) {
        for (long level = 0; level < levels; level++)
            tile[level] = hybridc_pick_f64(columns + level * size, bits);
        return;
    }
    if (levels < HYBRIDC_LANES) {
        for (long level = 0; level < levels; level++)
            tile[level] = (hybridc_f64){HYBRIDC_EACH_LANE(HYBRIDC_AT_LEVEL)};
        return;
    }
    for (long level = 0; level < levels; level += HYBRIDC_LANES) {
        const long start = hybridc_square_at(level, levels);
        hybridc_f64 rows[HYBRIDC_LANES];
#pragma GCC unroll 8
        for (int lane = 0; lane < HYBRIDC_LANES; lane++) {
            rows[lane] = *(const hybridc_loose_f64 *)(columns[lane] + start * size);
            __builtin_prefetch((const void *)(next_block + (level + lane) * HYBRIDC_LANES * size), 0, 2);
        }
        hybridc_transpose(rows);
#pragma GCC unroll 8
        for (int row = 0; row < HYBRIDC_LANES; row++)
            tile[start + row] = rows[row];
    }
}

HYBRIDC_LANE_RARE void hybridc_write_tile(long own, hybridc_i64 columns, long levels, unsigned bits) {
    const hybridc_f64 *tile = HYBRIDC_OWN_LANES(hybridc_f64, own);
    const long size = sizeof(double);
    if (bits != HYBRIDC_ALL_LANES) {
        for (long level = 0; level < levels; level++)
            hybridc_put_f64(columns + level * size, bits, tile[level]);
        return;
    }
    if (levels < HYBRIDC_LANES) {
        for (long level = 0; level < levels; level++)
            HYBRIDC_EACH_LANE(HYBRIDC_PUT_AT_LEVEL);
        return;
    }
    for (long level = 0; level < levels; level += HYBRIDC_LANES) {
        const long start = hybridc_square_at(level, levels);
        hybridc_f64 rows[HYBRIDC_LANES];
#pragma GCC unroll 8
        for (int row = 0; row < HYBRIDC_LANES; row++)
            rows[row] = tile[start + row];
        hybridc_transpose(rows);
#pragma GCC unroll 8
        for (int lane = 0; lane < HYBRIDC_LANES; lane++)
            *(hybridc_loose_f64 *)(columns[lane] + start * size) = rows[lane];
    }
}
// NOLINTEND(performance-no-int-to-ptr)

#endif

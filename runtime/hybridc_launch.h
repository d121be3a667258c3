// What a generated file includes: the grid of a launch, and the values of the log.
#ifndef HYBRIDC_LAUNCH_H
#define HYBRIDC_LAUNCH_H

#include "hybridc.h"
#include "hybridc_deferral.h"
#include "hybridc_kernel.h"

#include "hybridc_math.h"

#ifdef HYBRIDC_REPRODUCIBLE
#include "hybridc_libm.h"

#include "hybridc_ledger.h"
#include "hybridc_libm_calls.h"
#endif

#include <stdarg.h>

#if defined(HYBRIDC_CUDA)
HYBRIDC_TRANSLATED_FOR("cuda")
#elif defined(HYBRIDC_OPENACC)
HYBRIDC_TRANSLATED_FOR("openacc")
#elif defined(HYBRIDC_EMULATE)
HYBRIDC_TRANSLATED_FOR("emulate")
#endif

#include "hybridc_builtins.h"

typedef unsigned long long HybridcCell;

// The log.

HYBRIDC_INLINE HybridcValue hybridc_integer(long long integer) {
    HybridcValue value;
    value.integer = integer;
    return value;
}

HYBRIDC_INLINE HybridcValue hybridc_floating(double floating) {
    HybridcValue value;
    value.floating = floating;
    return value;
}

HYBRIDC_INLINE HybridcValue hybridc_pointer(const void *pointer) {
    HybridcValue value;
    value.pointer = pointer;
    return value;
}

// Whether an earlier kernel of the region has ended the program, and so has left its work undone.
HYBRIDC_INLINE bool hybridc_has_stopped(const HybridcLog *log) {
    return log->stop.launch < log->launch;
}

// Grids. Axis 0 runs along a warp, and the other axes together number the rows. A block of threads is a tile
// of that plane.

enum { HYBRIDC_MAX_AXES = 6, HYBRIDC_UNKNOWN_COUNT = -1 };

typedef struct {
    long threads; // whole blocks; 0 if there is nothing to do
    long count[HYBRIDC_MAX_AXES];
    long rows, tiles_in_row;
    uint64_t reciprocal[HYBRIDC_MAX_AXES]; // of each count; for axis 0, of tiles_in_row
    unsigned width, height, width_reciprocal;
    unsigned is_narrow; // its blocks and rows can be counted in 32 bits
} HybridcGrid;

enum { HYBRIDC_WIDTH_SHIFT = 20 };

// A loop whose count only the kernel knows is dealt out to a warp at least, and to enough threads to fill
// a device.
static inline void hybridc_choose_unknown_counts(HybridcGrid *grid, int axes) {
    const long warp = 32, full_device = 1 << 17;
    long known = 1;
    for (int axis = 0; axis < axes; axis++)
        known *= grid->count[axis] == HYBRIDC_UNKNOWN_COUNT ? warp : hybridc_max(grid->count[axis], 1);
    for (int axis = 0; axis < axes; axis++)
        if (grid->count[axis] == HYBRIDC_UNKNOWN_COUNT) {
            grid->count[axis] = warp * hybridc_max(full_device / known, 1);
            known = full_device;
        }
}

// Takes a long for each axis. A tile gets narrower, and taller, where the rows are short.
static inline HybridcGrid hybridc_grid(unsigned width, unsigned height, int axes, ...) {
    HybridcGrid grid = {0, {1}, 1, 0, {0}, width, height, 0, 0};
    va_list counts;
    va_start(counts, axes);
    for (int axis = 0; axis < axes; axis++)
        grid.count[axis] = va_arg(counts, long);
    va_end(counts);
    hybridc_choose_unknown_counts(&grid, axes);
    for (int axis = 1; axis < axes; axis++) {
        grid.rows *= grid.count[axis];
        grid.reciprocal[axis] = UINT64_MAX / (uint64_t)hybridc_max(grid.count[axis], 1);
    }
    for (; grid.width % 2 == 0 && grid.width / 2 >= grid.count[0]; grid.width /= 2)
        grid.height *= 2;
    grid.width_reciprocal = ((1u << HYBRIDC_WIDTH_SHIFT) + grid.width - 1) / grid.width;
    grid.tiles_in_row = hybridc_count(grid.count[0], grid.width);
    grid.reciprocal[0] = UINT64_MAX / (uint64_t)hybridc_max(grid.tiles_in_row, 1);
    grid.threads = grid.tiles_in_row * hybridc_count(grid.rows, grid.height) * grid.width * grid.height;
    grid.is_narrow = grid.threads <= INT32_MAX;
    return grid;
}

// Divides `*value` in place, and returns the remainder.
HYBRIDC_INLINE long hybridc_divide(long *value, long divisor, uint64_t reciprocal) {
    long quotient = (long)hybridc_multiply_high((uint64_t)*value, reciprocal);
    long remainder = *value - quotient * divisor;
    bool is_short = remainder >= divisor;
    *value = quotient + is_short;
    return is_short ? remainder - divisor : remainder;
}

HYBRIDC_INLINE unsigned hybridc_divide_narrow(unsigned *value, long divisor, uint64_t reciprocal) {
    unsigned quotient = (unsigned)(*value * (reciprocal >> 32) >> 32),
             remainder = *value - quotient * (unsigned)divisor;
    bool is_short = remainder >= (unsigned)divisor;
    *value = quotient + is_short;
    return is_short ? remainder - (unsigned)divisor : remainder;
}

// As hybridc_point, in half the instructions.
HYBRIDC_INLINE bool hybridc_narrow_point(const HybridcGrid *grid, unsigned row, unsigned x, unsigned y,
                                         int axes, long *point) {
    x += hybridc_divide_narrow(&row, grid->tiles_in_row, grid->reciprocal[0]) * grid->width;
    row = row * grid->height + y;
    bool is_inside = x < (unsigned)grid->count[0] && row < (unsigned)grid->rows;
    point[0] = x;
    for (int axis = 1; axis < axes; axis++)
        point[axis] =
            axis + 1 < axes ? hybridc_divide_narrow(&row, grid->count[axis], grid->reciprocal[axis]) : row;
    return is_inside;
}

// Finds a thread's place on each axis. Returns false if it lies beyond the grid's edge.
HYBRIDC_INLINE bool hybridc_point(const HybridcGrid *grid, long thread, unsigned block, int axes,
                                  long *point) {
    long row = (long)((unsigned long)thread / block);
    unsigned in_tile = (unsigned)((unsigned long)thread % block);
    unsigned y = in_tile * grid->width_reciprocal >> HYBRIDC_WIDTH_SHIFT, x = in_tile - y * grid->width;
    if (grid->is_narrow)
        return hybridc_narrow_point(grid, (unsigned)row, x, y, axes, point);
    point[0] = hybridc_divide(&row, grid->tiles_in_row, grid->reciprocal[0]) * grid->width + x;
    row = row * grid->height + y;
    bool is_inside = point[0] < grid->count[0] && row < grid->rows;
    for (int axis = 1; axis < axes; axis++)
        point[axis] = axis + 1 < axes ? hybridc_divide(&row, grid->count[axis], grid->reciprocal[axis]) : row;
    return is_inside;
}

#ifdef HYBRIDC_CUDA
#define HYBRIDC_SLOT ((long)blockIdx.x * blockDim.x + threadIdx.x)

extern __shared__ __align__(16) char hybridc_shared[];

#define HYBRIDC_IN_BLOCK ((int)threadIdx.x)

// Allows a kernel shared memory for blocks whose threads each need `bytes`, and returns its size. Returns 0
// if that would leave the device too few threads.
extern "C" long hybridc_reserve_shared(HybridcSetAttribute *set_attribute, const void *kernel, long bytes,
                                       int block);

static inline long hybridc_shared_bytes(const void *kernel, long bytes, int block) {
    return hybridc_reserve_shared(cudaFuncSetAttribute, kernel, bytes, block);
}

// The lanes that have work, for hybridc_rows_OP_TYPE; 0 unless the rows of a warp differ only along axis 1.
HYBRIDC_INLINE unsigned hybridc_summing_lanes(const HybridcGrid *grid, unsigned width, bool has_work) {
    unsigned lanes = __ballot_sync(hybridc_cuda::ALL_LANES, has_work), rows = hybridc_cuda::WARP / width;
    return grid->width == width && rows * width == hybridc_cuda::WARP &&
                   grid->count[1] % hybridc_max(rows, 1) == 0
               ? lanes
               : 0;
}

// CUDA refuses the largest number of blocks, so a grid that is too large fails and is not cut short. A thread
// that takes a whole column lasts longer than one that takes a few points.
static inline HybridcLaunch hybridc_blocks(long slots, unsigned threads, long shared_bytes,
                                           bool is_pointwise) {
    const long most_brief_points = 1 << 19, most_brief_columns = 1 << 15;
    return {(unsigned)hybridc_min(slots / threads, (long)UINT32_MAX), threads, (unsigned)shared_bytes,
            slots <= (is_pointwise ? most_brief_points : most_brief_columns)};
}
#endif

// Views.

static inline HybridcView hybridc_view(const char *name, const void *pointer, unsigned access, size_t element,
                                       size_t widest, long column, int pitch_group) {
    HybridcView view = {name, pointer, access, element, widest, column, pitch_group, false, 0, 0, NULL, 0};
    return view;
}

// The row that holds a level which may lie outside its column.
static inline long hybridc_row_of(long level, long column) {
    return column <= 0 ? 0 : level / column - (level % column < 0);
}

// Says that the view's accesses lie in the elements from `first` to `last`.
static inline void hybridc_reach(HybridcView *view, long first, long last) {
    view->has_reach = true;
    view->low = first * (long)view->element;
    view->high = (last + 1) * (long)view->element;
}

#endif

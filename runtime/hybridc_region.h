// What the host half of a generated region calls. A region binds its arrays, takes scratch, launches
// kernels, and ends. Any failure prints its cause and exits with a non-zero status.
#ifndef HYBRIDC_REGION_H
#define HYBRIDC_REGION_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HYBRIDC_READS = 1, HYBRIDC_WRITES = 2 };

// A place in the user's source, and what stands there: an array, a call or a format.
typedef struct {
    const char *file;
    int line, column;
    const char *text;
} HybridcSite;

// One for each region, static and zeroed but for `site`, whose text is the region's name.
typedef struct {
    HybridcSite site;
    struct HybridcRegionState *state;
} HybridcRegion;

// What a region asks of the memory around one pointer.
//
// A mirror has one layout. The host holds rows of `column` elements, and the device holds that matrix
// transposed: element `level` of row `row` is at `data[level * pitch + row]`. So t[j][i][k], with a column
// of nz, becomes t[k][j][i], and a column of 1 is the host's order.
typedef struct {
    const char *name;
    const void *pointer; // may be null, or lie outside its allocation, as a 1-based pointer does
    unsigned access;     // HYBRIDC_READS, HYBRIDC_WRITES or both
    size_t element;      // the bytes of one element
    size_t widest;       // the bytes of the widest single access, if that may exceed an element; else 0
    long column;         // the layout that the fast form needs; 0 if any will do
    int pitch_group;     // views with the same non-zero group must have the same pitch in the fast form
    bool has_reach;      // whether all accesses are known to lie in the bytes [low, high) from `pointer`;
    long low, high;      // guarded accesses may make that range overhang the allocation

    void *data; // for the fast form, if `column` is not 0: where `pointer` is on the device
    long pitch;
} HybridcView;

// Memory that kernels reach through pointers which they load: every live allocation of one object.
typedef struct {
    long object;
    unsigned access;
    size_t widest;
    size_t element; // with `column`, the layout that would suit; taken where an allocation has many such rows
    long column;
} HybridcReach;

typedef struct {
    HybridcView *views;
    int view_count;
    const HybridcReach *reaches;
    int reach_count;
    double work;         // about how many elements of each array the region touches
    const char *refusal; // why the generated checks have ruled out the fast form; NULL if they have not
} HybridcBinding;

// Starts a region, and checks that no other host thread is in one.
void hybridc_begin(HybridcRegion *region);

// Makes the arrays current on the device, and marks those written as stale on the host. Returns whether
// the fast form may run: each view has the layout and pitch that it asks for, no written view overlaps
// another, and indices fit an int. Otherwise the general form must run, and the profile says why.
bool hybridc_bind(const HybridcBinding *binding);

// The device's table of all that was bound, for hybridc_at and hybridc_find. Entry n is that of view n.
const struct HybridcMap *hybridc_maps(void);

// Releases the scratch, delivers the results, and acts on the log. Waits only if there is one of those two.
void hybridc_end(void);

// Copies `size` bytes of current data to `value`, for a load that was moved out of a kernel. The memory
// need not be registered. The null page gives zeros. So does any unmapped page if `is_conditional`, which
// says that the kernel might never have made the load.
void hybridc_peek(void *value, const void *address, size_t size, bool is_conditional);

// Device memory from the pool, until the region ends. `name` is for the message if there is none left.
void *hybridc_scratch(const char *name, long count, size_t element);
// Returns the latest `count` of those early. Kernels that have been launched may still use them.
void hybridc_drop_scratch(size_t count);

// A device copy of `size` bytes of host memory, which hybridc_end copies back: a scalar reduction's total.
void *hybridc_result(void *host, size_t size);

// Zeroed cells for hybridc_offer, one a byte. hybridc_end stores each byte that was offered at `host`.
unsigned long long *hybridc_last_values(void *host, size_t size);

// The log through which kernels print and stop. `sites` must outlive the region.
struct HybridcLog *hybridc_log(const HybridcSite *sites);

// The bytes that each thread has for arrays whose length only the kernel knows.
long hybridc_arena_size(void);

// Stops the program if a named loop has more iterations than its domSize, which is the site's text.
void hybridc_check_size(const HybridcSite *site, long iterations, long size);

// Follows hybridc_begin in a translation without `main`.
void hybridc_act_for_library(long library);

// One for each kernel, static and zeroed but for its name. The forms of a kernel share it.
typedef struct {
    const char *name;
    struct HybridcKernelState *state;
} HybridcKernel;

// While the profile is on: the next launch must read, or must write, this much of the array at an address,
// which may be null.
extern bool hybridc_is_profiling;
void hybridc_count_bytes(const void *array, double bytes);

// These stand around each launch: they count and time it, and check that it started.
void hybridc_launching(HybridcKernel *kernel);
void hybridc_launched(HybridcKernel *kernel);

// How many threads, each with `bytes` of scratch, should share `iterations`: enough to fill the device,
// and few enough for its memory. A positive multiple of 1024.
long hybridc_slots(long iterations, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif

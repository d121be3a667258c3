// A mirror is the device's copy of a range of one allocation, in one layout. These calls keep the two
// sides coherent, and move only what the other side lacks.
#pragma once

#include "layout.h"
#include "registry.h"

// A mirror this small costs no more to move than an element, so the profile counts it as one.
enum { SMALL_MIRROR = 256 };

// What pieces have cost, in one direction, since the other side last had its turn.
typedef struct {
    size_t pieces, bytes;
} Spending;

struct Mirror {
    Allocation *allocation;
    Layout layout;

    bool is_on_device; // if so, the device is current but for the patches
    RangeSet stale;    // where the host is not current
    RangeSet patches;  // what the host has written
    Spending gets, puts;
    Cause writer; // the host's latest write that the device lacks; has no file if there is none

    bool was_bound;
    double regret;   // what general forms have lost, in bytes of traffic, for want of another order
    Range regretted; // where they wanted it

    void *watch; // of `emulate`; freed with the mirror

    // In a program with MPI.
    unsigned long turn;       // counts the regions that have used it
    bool has_strips;          // pieces of it have travelled in parcels
    int mark;                 // the device's, after all work that uses it; or 0
    bool is_fetched_ahead;    // the host's memory is current even where it counts as stale
    RangeSet delivered;       // what messages have stored on the device in this turn
    bool is_unpacked_on_host; // host code has had to fetch such a message
    struct Trails *trails;
};

// What the host is about to do with some bytes. The values are those of HYBRIDC_ANNOUNCE.
typedef enum { FOR_READING, FOR_WRITING, FOR_OVERWRITING } Claim;

// How a program with MPI moves strips of halo; see mpi_strips.h.
typedef struct {
    void (*claim)(Mirror *mirror, const RangeSet *strips, Claim claim);
    void (*send_patches)(Mirror *mirror);
    int (*new_mark)(void);
    void (*drop_trails)(Mirror *mirror);
} Exchanger;

// NULL in any other program.
extern const Exchanger *hybridc_exchanger;

// What `--verify` is told while a region runs on the device.
typedef struct {
    void (*will_write)(Range range);
    // The region goes on.
    void (*has_race)(uintptr_t address, const HybridcSite *site, const HybridcSite *other,
                     const char *message, const char *note);
} Verifier;

// NULL at any other time.
extern const Verifier *hybridc_verifier;

// For `--verify`, whose serial code announces nothing: only a region may leave the host stale.
extern bool hybridc_keeps_host_current;

// Changes whenever the host takes anything back from the device.
extern unsigned long hybridc_host_claims;

// The caller puts it in the allocation's list, and takes it out.
Mirror *hybridc_new_mirror(Allocation *allocation, Range range, Order order, size_t pitch);
void hybridc_drop_mirror(Mirror *mirror);

// The mirror that holds an address, or NULL.
Mirror *hybridc_mirror_at(const Allocation *allocation, uintptr_t address);

// The one that holds all of a range of registered memory, or NULL.
Mirror *hybridc_mirror_holding(Range range);

// Gives the allocation a record in the profile, and this name if it has none.
void hybridc_name_allocation(Allocation *allocation, const char *name);
const char *hybridc_name_of(const Allocation *allocation);

// Says that new memory may now hold anything.
void hybridc_mark_as_set(Allocation *allocation);

// Makes the device current.
void hybridc_send(Mirror *mirror);

// Says that a kernel may write the range. If that is a guess, the range may be a neighbour's that no kernel
// writes, which the host then reads unannounced, so its bytes stay as they are.
void hybridc_mark_as_stale(Mirror *mirror, Range range, bool is_guess);

// Makes a range of the mirror current on the host, or all of it once pieces have cost enough.
void hybridc_claim_range(Mirror *mirror, Range range, bool will_write);

void hybridc_claim_mirror(Mirror *mirror, bool will_write);

// Downloads what is stale, but leaves it marked so, so that the host's claims can still be seen.
void hybridc_fetch_ahead(Mirror *mirror);

// Says that the host has overwritten the range.
void hybridc_mark_as_patched(Mirror *mirror, Range range);

// Copies on the device, unless the host has the source or the device lacks the target. Returns whether it
// did.
bool hybridc_copy_element(Mirror *target, Range to, Mirror *source, Range from);

// Fills a new mirror from the old ones that it overlaps, on the device if that has room for both.
void hybridc_inherit(Mirror *heir, Mirror *const *olds, size_t count);

// The host's side of a copy, for transfer.h. The context is the mirror.
void hybridc_load_chunk(void *context, Range chunk, char *buffer);
void hybridc_store_chunk(void *context, Range chunk, char *buffer);

// These stand around a copy, for the profile. The second takes what the first returns.
double hybridc_start_transfer(const Mirror *mirror);
void hybridc_end_transfer(const Mirror *mirror, size_t bytes, bool is_upload, bool is_whole, double start);

// Host memory that a library is using, and the part that it is writing.
extern RangeSet hybridc_lent, hybridc_lent_for_writing;

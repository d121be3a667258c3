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
};

// What `--verify` is told while a region runs on the device.
typedef struct {
    void (*will_write)(Range range);
    // The region goes on.
    void (*has_race)(uintptr_t address, const HybridcSite *site, const HybridcSite *other,
                     const char *message, const char *note);
} Verifier;

// NULL at any other time.
extern const Verifier *hybridc_verifier;

// Changes whenever the host takes anything back from the device.
extern unsigned long hybridc_host_claims;

// The caller puts it in the allocation's list, and takes it out.
Mirror *hybridc_new_mirror(Allocation *allocation, Range range, Order order, size_t pitch);
void hybridc_drop_mirror(Mirror *mirror);

// The mirror that holds an address, or NULL.
Mirror *hybridc_mirror_at(const Allocation *allocation, uintptr_t address);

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

// Says that the host has overwritten the range.
void hybridc_mark_as_patched(Mirror *mirror, Range range);

// Copies on the device, unless the host has the source or the device lacks the target. Returns whether it
// did.
bool hybridc_copy_element(Mirror *target, Range to, const Mirror *source, Range from);

// Fills a new mirror from the old ones that it overlaps, on the device if that has room for both.
void hybridc_inherit(Mirror *heir, Mirror *const *olds, size_t count);

// Host memory that a library is using, and the part that it is writing.
extern RangeSet hybridc_lent, hybridc_lent_for_writing;

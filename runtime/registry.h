// The host's allocations, found by address or by object. No two overlap.
#pragma once

#include "profile.h"
#include "ranges.h"

typedef struct Mirror Mirror;

// Until the host writes to new memory, the device can make its own copy.
typedef enum { CONTENTS_SET, CONTENTS_UNSET, CONTENTS_ZERO } Contents;

// The objects of memory that nobody registered, and of what hybridc_keep did. The translator's numbers are
// not negative.
enum { FOREIGN_OBJECT = -1, KEPT_OBJECT = -2 };

typedef struct Allocation {
    Range range;
    long object;
    const char *name; // NULL until a region names heap memory
    long serial;      // tells it from others that had its address
    Contents contents;
    bool is_kept;     // by hybridc_keep
    bool is_withheld; // from the caller, by hybridc_keep_library_data

    // In order of address. None until a region uses the allocation, and from then on they cover it.
    LIST(Mirror *) mirrors;
    ArrayRecord *record;

    // Only for foreign memory, which is registered for one region: the bytes as they were uploaded. Some
    // may be a neighbour's, so only those that a kernel changed are stored back.
    char *snapshot;
    // The same for memory that other ranks may change at any time, which each region returns to the host.
    char *exposed_snapshot;

    struct Allocation *lower, *higher;  // in the tree of addresses
    struct Allocation *previous, *next; // in the list of the object
} Allocation;

// Changes whenever an allocation or a mirror comes or goes.
extern unsigned long hybridc_registry_version;

// Drops those that the new one overlaps.
Allocation *hybridc_add_allocation(Range range, long object, const char *name, Contents contents);

// Drops its mirrors too, with whatever only the device holds.
void hybridc_drop_allocation(Allocation *allocation);

// Each gives NULL if there is none.
Allocation *hybridc_allocation_at(uintptr_t address);
Allocation *hybridc_allocation_from(uintptr_t address);   // the first that ends after the address
Allocation *hybridc_allocation_before(uintptr_t address); // the last that does not
Allocation *hybridc_first_of_object(long object);

#define FOR_EACH_ALLOCATION(allocation, within)                                                              \
    for (Allocation *allocation = hybridc_allocation_from((within).start); /* NOLINT(*-macro-parentheses) */ \
         (allocation) && overlap((allocation)->range, within);                                               \
         (allocation) = hybridc_allocation_from((allocation)->range.end))

// The unregistered memory around an address that is in no allocation.
Range hybridc_gap_around(uintptr_t address);

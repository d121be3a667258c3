// What HYBRIDC_PROFILE reports. Records live until the program ends. Callers hold a lock.
#pragma once

#include "lists.h"

// How often one region ran its general form for one reason.
typedef struct {
    const HybridcSite *region;
    const char *reason;
    long runs;
} GeneralRecord;

typedef struct HybridcKernelState {
    const char *name;
    const HybridcSite *region; // NULL on `openmp`
    long launches, general_launches;
    double bytes, general_bytes;               // the least that those launches must move
    double milliseconds, general_milliseconds; // of the fast form, and of the general one
    const GeneralRecord *general;              // the latest reason for that
} KernelRecord;

// A line that makes data move.
typedef struct {
    const char *file;
    int line;
    bool is_region, is_message; // the second, of MPI
} Cause;

// All copies of one array, in one direction, for one cause.
typedef struct {
    Cause cause;
    bool is_upload;
    long copies;
    long occasions, latest_launch; // copies with no launch between them are one occasion
    size_t bytes;
    double milliseconds;
} TransferRecord;

typedef struct {
    const char *name; // NULL for all of an object's allocations that no region has named
    long object;
    bool is_in_use, is_foreign, is_reordered;
    size_t bytes;
    long uploads, downloads; // of whole mirrors
    long puts, gets;         // of small pieces
    long relayouts;
    LIST(TransferRecord) transfers;
} ArrayRecord;

typedef struct {
    const char *device;
    bool is_on_gpu;
    double bandwidth; // of a copy, in bytes read and written a millisecond; 0 if it was not measured
    LIST(KernelRecord *) kernels;
    LIST(ArrayRecord *) arrays;
    LIST(GeneralRecord *) generals;
} Profile;

// What this thread is doing.
extern _Thread_local Cause hybridc_cause;

void hybridc_record_device(const char *name, bool is_gpu);
// The fastest one counts. `overhead` is what timing adds to any launch.
void hybridc_record_copy(size_t bytes, double milliseconds, double overhead);
KernelRecord *hybridc_record_kernel(const char *name, const HybridcSite *region);
void hybridc_record_launch(KernelRecord *kernel);
GeneralRecord *hybridc_record_general(const HybridcSite *region, const char *reason);

// A record that is no longer in use is taken up again, so a temporary array has one for all its lives.
ArrayRecord *hybridc_record_array(const char *name, long object);
void hybridc_record_transfer(ArrayRecord *array, Cause cause, bool is_upload, size_t bytes,
                             double milliseconds);

double hybridc_milliseconds(void);

static inline const char *array_name(const ArrayRecord *array) {
    return array->name ? array->name : "(behind pointers)";
}

static inline double kernel_milliseconds(const KernelRecord *kernel) {
    return kernel->milliseconds + kernel->general_milliseconds;
}

static inline bool same_cause(Cause a, Cause b) {
    return a.line == b.line && a.is_region == b.is_region && a.is_message == b.is_message &&
           strcmp(a.file, b.file) == 0;
}

// Negative if it is not known.
static inline double bandwidth_share(const Profile *profile, const KernelRecord *kernel) {
    double possible = profile->bandwidth * kernel_milliseconds(kernel);
    return possible > 0 ? kernel->bytes / possible : -1;
}

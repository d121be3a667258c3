// Finds iterations that depend on each other. Each runs to its end before the next starts, so it is enough
// to remember the first one that touched each place.
#include "emulate.h"

#include <stdio.h>

// Iterations are stamped with numbers that rise from launch to launch, so nothing needs clearing.
static uint64_t launch_stamp, highest_stamp, stamp;

typedef struct {
    uint64_t stamp : 61, access : 3;
    const HybridcSite *site; // of a write, if there was one
} Touch;

// A mirror's touches, one for each `grain` bytes. The grain shrinks to that of the finest access.
typedef struct {
    size_t grain;
    Touch touches[];
} Watch;

// One byte of a private variable.
typedef struct {
    uint64_t latest_writer;               // in the order of emulation
    Touch first_write, last_exposed_read; // in serial order
} PrivateByte;

typedef LIST(PrivateByte) PrivateVariable;
static LIST(PrivateVariable) private_variables;

void hybridc_start_races(void) {
    stamp = launch_stamp = highest_stamp;
}

void hybridc_start_iteration(long iteration) {
    stamp = launch_stamp + (uint64_t)iteration + 1;
    highest_stamp = larger(highest_stamp, stamp);
}

static bool is_of_this_launch(Touch touch) {
    return touch.stamp > launch_stamp;
}

static long iteration_of(Touch touch) {
    return (long)(touch.stamp - launch_stamp - 1);
}

static const char *verb_of(Touch touch) {
    return touch.access & HYBRIDC_WRITES    ? "writes"
           : touch.access & HYBRIDC_UPDATES ? "reduces into"
                                            : "reads";
}

// The error is at the read, if there is one, and the note at the write. A private copy has no address.
static void report_race(Touch a, Touch b, uintptr_t address) {
    bool is_b_reader = b.access == HYBRIDC_READS;
    Touch blamed = is_b_reader ? b : a, other = is_b_reader ? a : b;
    char message[256], note[64];
    snprintf(message, sizeof message, "race on '%.128s': iteration %ld %s an element that iteration %ld %s",
             blamed.site->text, iteration_of(blamed), verb_of(blamed), iteration_of(other), verb_of(other));
    snprintf(note, sizeof note, "iteration %ld %s it here", iteration_of(other), verb_of(other));
    if (!hybridc_verifier || !address)
        hybridc_stop_with_note(blamed.site, other.site, note, "%s", message);
    hybridc_verifier->has_race(address, blamed.site, other.site, message, note);
}

static Watch *refined(Watch *old, size_t bytes, size_t grain) {
    size_t count = bytes / grain + 1;
    Watch *watch = hybridc_new(sizeof *watch + count * sizeof(Touch));
    watch->grain = grain;
    for (size_t n = 0; old && n < count; n++)
        watch->touches[n] = old->touches[n * grain / old->grain];
    free(old);
    return watch;
}

void hybridc_watch(Mirror *mirror, Range range, unsigned access, const HybridcSite *site) {
    const size_t coarsest = 8;
    uintptr_t origin = mirror->layout.range.start / coarsest * coarsest;
    size_t edges = range.start | range.end | coarsest, grain = edges & -edges;
    Watch *watch = mirror->watch;
    if (!watch || watch->grain > grain)
        mirror->watch = watch = refined(watch, mirror->layout.range.end - origin, grain);

    Touch now = {stamp, access, site};
    Touch *end = watch->touches + (range.end - origin) / watch->grain;
    for (Touch *first = watch->touches + (range.start - origin) / watch->grain; first < end; first++) {
        if (!is_of_this_launch(*first)) {
            *first = now;
        } else if (first->stamp == stamp) {
            first->site = access == HYBRIDC_READS ? first->site : site;
            first->access |= access;
        } else if (first->access != access || (access != HYBRIDC_READS && access != HYBRIDC_UPDATES)) {
            report_race(now, *first, origin + (size_t)(first - watch->touches) * watch->grain);
        }
    }
}

static PrivateByte *private_bytes(int number, size_t size) {
    while (private_variables.count <= (size_t)number)
        APPEND(private_variables, (PrivateVariable){0});
    PrivateVariable *variable = &private_variables.items[number];
    while (variable->count < size)
        APPEND(*variable, (PrivateByte){0});
    return variable->items;
}

static void touch_private(PrivateByte *byte, unsigned access, const HybridcSite *site) {
    if (access != HYBRIDC_WRITES && byte->latest_writer != stamp && byte->last_exposed_read.stamp < stamp)
        byte->last_exposed_read = (Touch){stamp, HYBRIDC_READS, site};
    if (access != HYBRIDC_READS) {
        byte->latest_writer = stamp;
        if (!is_of_this_launch(byte->first_write) || stamp < byte->first_write.stamp)
            byte->first_write = (Touch){stamp, HYBRIDC_WRITES, site};
    }
    if (is_of_this_launch(byte->first_write) && byte->first_write.stamp < byte->last_exposed_read.stamp)
        report_race(byte->last_exposed_read, byte->first_write, 0);
}

void hybridc_check_private(int variable, long offset, size_t size, unsigned access, const HybridcSite *site) {
    if (offset < 0 || offset > INT32_MAX)
        hybridc_stop_at(site, "'%s' is accessed out of bounds", site->text);
    PrivateByte *bytes = private_bytes(variable, (size_t)offset + size);
    for (size_t n = 0; n < size; n++)
        touch_private(&bytes[(size_t)offset + n], access, site);
}

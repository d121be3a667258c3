// A translation checks only for its own allocations, and a library for kept ones too. So a region returns any
// other that it meets to the host when it ends, as it does with memory that nobody registered.
#include "libraries.h"

#include "hybridc.h"
#include "include/hybridc_keep.h"
#include "session.h"

// passes/host/identity.c says the same.
enum { OBJECTS_OF_LIBRARY = 10000000, CALLERS_OBJECT = 1, TABLES_OBJECT = 0 };

long hybridc_running_library;

static bool keeps_library_data;
static Allocations kept;
static unsigned long version_of_kept; // of the registry, when `kept` was listed
static LIST(uintptr_t) kept_addresses;

void hybridc_act_for_library(long library) {
    hybridc_running_library = library;
}

long hybridc_library_of(long object) {
    return object < 0 ? -1 : object / OBJECTS_OF_LIBRARY;
}

bool hybridc_is_guest(const Allocation *allocation, long library) {
    return hybridc_library_of(allocation->object) != library && allocation->object != TABLES_OBJECT &&
           !allocation->snapshot && !(library && allocation->is_kept);
}

// A library may have freed one.
static void list_kept(void) {
    size_t count = kept.count = 0;
    FOR_EACH(uintptr_t, address, kept_addresses) {
        Allocation *allocation = hybridc_allocation_at(*address);
        if (allocation && allocation->is_kept && allocation->range.start == *address) {
            kept_addresses.items[count++] = *address;
            APPEND(kept, allocation);
        }
    }
    kept_addresses.count = count;
    version_of_kept = hybridc_registry_version;
}

const Allocations *hybridc_kept_as(long object) {
    static const Allocations none;
    if (hybridc_library_of(object) <= 0 || object % OBJECTS_OF_LIBRARY != CALLERS_OBJECT)
        return &none;
    if (version_of_kept != hybridc_registry_version)
        list_kept();
    return &kept;
}

void hybridc_give_to_host(Allocation *allocation) {
    allocation->is_withheld = false;
    hybridc_acquire((void *)allocation->range.start, true);
}

void hybridc_hand_over_object(long object) {
    hybridc_lock();
    for (Allocation *allocation = hybridc_first_of_object(object); allocation; allocation = allocation->next)
        if (keeps_library_data && hybridc_library_of(object) > 0)
            allocation->is_withheld = true;
        else if (!allocation->is_kept)
            hybridc_give_to_host(allocation);
    hybridc_unlock();
}

void hybridc_keep_library_data(int is_on) {
    hybridc_lock();
    hybridc_from(__func__, 0);
    keeps_library_data = is_on != 0;
    const Range everywhere = {0, UINTPTR_MAX};
    FOR_EACH_ALLOCATION(allocation, everywhere)
        if (!is_on && allocation->is_withheld && !allocation->is_kept)
            hybridc_give_to_host(allocation);
    hybridc_unlock();
}

void hybridc_keep(const void *array, size_t bytes) {
    if (!array || bytes == 0)
        return;
    Range range = range_at(array, bytes);
    hybridc_lock();
    list_kept();
    Allocation *allocation = hybridc_allocation_from(range.start);
    if (!allocation || !overlap(allocation->range, range))
        allocation = hybridc_add_allocation(range, KEPT_OBJECT, NULL, CONTENTS_SET);
    else if (!contains(allocation->range, range))
        hybridc_stop_at(
            NULL,
            "hybridc_keep is given %zu bytes that overlap another array, of %zu; keep each array as a whole",
            bytes, size_of(allocation->range));
    if (!allocation->is_kept)
        APPEND(kept_addresses, allocation->range.start);
    allocation->is_kept = true;
    hybridc_registry_version++;
    hybridc_unlock();
}

void hybridc_stop_keeping(const void *array) {
    hybridc_lock();
    hybridc_from(__func__, 0);
    Allocation *allocation = hybridc_allocation_at((uintptr_t)array);
    if (allocation && allocation->is_kept) {
        hybridc_give_to_host(allocation);
        allocation->is_kept = false;
        if (allocation->object == KEPT_OBJECT)
            hybridc_drop_allocation(allocation);
        hybridc_registry_version++;
    }
    hybridc_unlock();
}

void hybridc_will_read(const void *part, size_t bytes) {
    hybridc_from(__func__, 0);
    hybridc_read(part, bytes);
}

void hybridc_will_write(const void *part, size_t bytes) {
    hybridc_from(__func__, 0);
    hybridc_write(part, bytes);
}

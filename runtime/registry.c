// The tree is a treap, since a ragged table can bring a million allocations, in rising order.
#include "registry.h"

#include "filter.h"
#include "mirror.h"

#include <stdlib.h>

typedef struct {
    long object;
    Allocation *first;
} ObjectList;

unsigned long hybridc_registry_version;

static Allocation *root;
static LIST(ObjectList) objects; // by number

static uint64_t priority(const Allocation *allocation) {
    uint64_t bits = (uint64_t)allocation->serial * 0x9e3779b97f4a7c15u;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9u;
}

static void split(Allocation *tree, uintptr_t address, Allocation **lower, Allocation **higher) {
    while (tree) {
        if (tree->range.start < address) {
            *lower = tree;
            lower = &tree->higher;
            tree = tree->higher;
        } else {
            *higher = tree;
            higher = &tree->lower;
            tree = tree->lower;
        }
    }
    *lower = *higher = NULL;
}

static Allocation *join(Allocation *lower, Allocation *higher) {
    if (!lower || !higher)
        return lower ? lower : higher;
    if (priority(lower) > priority(higher)) {
        lower->higher = join(lower->higher, higher);
        return lower;
    }
    higher->lower = join(lower, higher->lower);
    return higher;
}

Allocation *hybridc_allocation_from(uintptr_t address) {
    Allocation *found = NULL;
    for (Allocation *tree = root; tree; tree = tree->range.end > address ? tree->lower : tree->higher)
        if (tree->range.end > address)
            found = tree;
    return found;
}

Allocation *hybridc_allocation_before(uintptr_t address) {
    Allocation *found = NULL;
    for (Allocation *tree = root; tree; tree = tree->range.end > address ? tree->lower : tree->higher)
        if (tree->range.end <= address)
            found = tree;
    return found;
}

Allocation *hybridc_allocation_at(uintptr_t address) {
    Allocation *allocation = hybridc_allocation_from(address);
    return allocation && allocation->range.start <= address ? allocation : NULL;
}

Range hybridc_gap_around(uintptr_t address) {
    Allocation *before = hybridc_allocation_before(address), *after = hybridc_allocation_from(address);
    return (Range){before ? before->range.end : 0, after ? after->range.start : UINTPTR_MAX};
}

static Allocation **list_of(long object) {
    size_t low = 0;
    for (size_t high = objects.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (objects.items[middle].object < object)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == objects.count || objects.items[low].object != object) {
        SPLICE(objects, low, 0, 1);
        objects.items[low] = (ObjectList){object, NULL};
    }
    return &objects.items[low].first;
}

Allocation *hybridc_first_of_object(long object) {
    return *list_of(object);
}

static void link_to_object(Allocation *allocation) {
    Allocation **first = list_of(allocation->object);
    allocation->next = *first;
    if (allocation->next)
        allocation->next->previous = allocation;
    *first = allocation;
}

static void unlink_from_object(const Allocation *allocation) {
    if (allocation->next)
        allocation->next->previous = allocation->previous;
    if (allocation->previous)
        allocation->previous->next = allocation->next;
    else
        *list_of(allocation->object) = allocation->next;
}

Allocation *hybridc_add_allocation(Range range, long object, const char *name, Contents contents) {
    static long serial;
    for (Allocation *old; (old = hybridc_allocation_from(range.start)) && overlap(old->range, range);)
        hybridc_drop_allocation(old);
    Allocation *allocation = hybridc_new(sizeof *allocation), *lower, *higher;
    *allocation = (Allocation){.range = range, .object = object, .name = name, .serial = ++serial};
    split(root, range.start, &lower, &higher);
    root = join(join(lower, allocation), higher);
    link_to_object(allocation);
    if (contents != CONTENTS_SET && size_of(range) > SMALL_MIRROR) {
        allocation->contents = contents;
        hybridc_raise_filter(WRITE_FILTER, range);
    }
    hybridc_registry_version++;
    return allocation;
}

void hybridc_drop_allocation(Allocation *allocation) {
    Allocation **link = &root;
    while (*link != allocation)
        link = allocation->range.start < (*link)->range.start ? &(*link)->lower : &(*link)->higher;
    *link = join(allocation->lower, allocation->higher);
    unlink_from_object(allocation);
    hybridc_mark_as_set(allocation);
    FOR_EACH(Mirror *, mirror, allocation->mirrors)
        hybridc_drop_mirror(*mirror);
    if (allocation->record)
        allocation->record->is_in_use = false;
    free(allocation->mirrors.items);
    free(allocation->snapshot);
    free(allocation->exposed_snapshot);
    free(allocation);
    hybridc_registry_version++;
}

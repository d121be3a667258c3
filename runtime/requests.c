// A pointer may lie outside its array, and the reach of guarded accesses may overhang it, so neither shows
// the allocation by itself. Where the two together leave a doubt, all candidates are requested, and the
// kernel looks each address up.
#include "requests.h"

#include "address_space.h"
#include "libraries.h"
#include "shapes.h"

#include <stdlib.h>

// A pointer this close before an allocation is 1-based. It lies in malloc's header, or in padding.
enum { HEADER = 16 };

static uintptr_t displaced(const void *pointer, long offset) {
    uintptr_t address = (uintptr_t)pointer, moved = address + (uintptr_t)offset;
    return offset < 0 && moved > address ? 0 : offset > 0 && moved < address ? UINTPTR_MAX : moved;
}

static Range reach_of(const HybridcView *view) {
    uintptr_t start = displaced(view->pointer, view->low);
    return (Range){start, larger(start, displaced(view->pointer, view->high))};
}

static bool is_idle(const HybridcView *view) {
    return !view->pointer || (view->has_reach && is_empty(reach_of(view)));
}

// The byte of the reach that is nearest to the pointer.
static uintptr_t anchor_of(const HybridcView *view) {
    Range reach = reach_of(view);
    return smaller(larger((uintptr_t)view->pointer, reach.start), reach.end - 1);
}

// The allocation that holds the anchor, or that starts just after it within the reach.
static Allocation *home_of(const HybridcView *view) {
    uintptr_t anchor = anchor_of(view);
    Allocation *allocation = hybridc_allocation_from(anchor);
    if (!allocation || allocation->range.start <= anchor)
        return allocation;
    Range reach = reach_of(view), before = {anchor, allocation->range.start};
    bool is_near =
        size_of(before) <= HEADER && size_of(intersection(allocation->range, reach)) > size_of(before);
    return is_near ? allocation : NULL;
}

static bool holds_most(const Allocation *allocation, Range reach) {
    return allocation && 2 * size_of(intersection(allocation->range, reach)) > size_of(reach);
}

static bool is_plainly_home(const Allocation *home, const HybridcView *view) {
    return holds_most(home, reach_of(view)) ||
           (home && !home->snapshot && home->range.start == (uintptr_t)view->pointer);
}

static uintptr_t middle_of(Range range) {
    return range.start + size_of(range) / 2;
}

// Adds the readable part of the unregistered memory around an address in the view's reach.
static void add_gap(RangeSet *ranges, const HybridcView *view, uintptr_t address) {
    if (hybridc_allocation_at(address))
        return;
    Range gap = intersection(reach_of(view), hybridc_gap_around(address));
    Range readable = hybridc_readable_around(gap, address);
    hybridc_add_range(ranges, is_empty(readable) ? hybridc_readable_around(gap, middle_of(gap)) : readable);
}

static void add_stated(RangeSet *ranges, Range stated, uintptr_t address) {
    if (!hybridc_allocation_at(address))
        hybridc_add_range(
            ranges, hybridc_readable_around(intersection(stated, hybridc_gap_around(address)), address));
}

// The address of the pointer in a stated extent, or that of its element 1 if it is 1-based; else 0.
static uintptr_t stated_anchor(const HybridcView *view) {
    uintptr_t pointer = (uintptr_t)view->pointer;
    if (covers(&hybridc_stated, (Range){pointer, pointer + 1}))
        return pointer;
    pointer += view->element;
    return covers(&hybridc_stated, (Range){pointer, pointer + 1}) ? pointer : 0;
}

static void add_shapes(RangeSet *ranges, const HybridcBinding *binding) {
    for (int n = 0; n < binding->view_count; n++) {
        const HybridcView *view = &binding->views[n];
        uintptr_t anchor = view->has_reach || is_idle(view) ? 0 : stated_anchor(view);
        if (anchor && !hybridc_allocation_at((uintptr_t)view->pointer))
            add_stated(ranges, hybridc_range_around(&hybridc_stated, anchor), anchor);
    }
    for (int n = 0; n < binding->reach_count; n++)
        if (hybridc_has_shapes(binding->reaches[n].object))
            FOR_EACH(Range, stated, hybridc_stated)
                for (uintptr_t address = stated->start; address < stated->end;) {
                    const Allocation *allocation = hybridc_allocation_at(address);
                    add_stated(ranges, *stated, address);
                    address = allocation ? allocation->range.end : hybridc_gap_around(address).end;
                }
}

// The anchor of a foreign array may lie in a registered neighbour, so the middle of the reach counts too.
static void register_foreign(const HybridcBinding *binding) {
    static RangeSet ranges;
    ranges.count = 0;
    for (int n = 0; n < binding->view_count; n++) {
        const HybridcView *view = &binding->views[n];
        if (!view->has_reach || is_idle(view) || is_plainly_home(home_of(view), view))
            continue;
        add_gap(&ranges, view, anchor_of(view));
        add_gap(&ranges, view, middle_of(reach_of(view)));
    }
    add_shapes(&ranges, binding);
    FOR_EACH(Range, range, ranges)
        hybridc_add_allocation(*range, FOREIGN_OBJECT, NULL, CONTENTS_SET)->snapshot =
            hybridc_new(size_of(*range));
}

void hybridc_release_foreign(void) {
    for (Allocation *allocation; (allocation = hybridc_first_of_object(FOREIGN_OBJECT));) {
        FOR_EACH(Mirror *, mirror, allocation->mirrors)
            hybridc_claim_range(*mirror, (*mirror)->layout.range, false);
        hybridc_drop_allocation(allocation);
    }
}

bool hybridc_has_usable_column(const HybridcView *view) {
    return view->column >= 0 &&
           (view->column <= 1 || (view->element > 0 && (size_t)view->column <= INT32_MAX / view->element));
}

static Order order_of(const HybridcView *view) {
    if (view->column == 0)
        return ANY_ORDER;
    if (view->column == 1 || !hybridc_has_usable_column(view))
        return HOST_ORDER;
    size_t column = (size_t)view->column;
    return (Order){view->element, column, (uintptr_t)view->pointer % (column * view->element)};
}

static void add_view(Requests *requests, const HybridcView *view, int number, Allocation *allocation,
                     bool is_uncertain) {
    hybridc_name_allocation(allocation, is_uncertain && !allocation->snapshot ? NULL : view->name);
    Range range = view->has_reach ? intersection(reach_of(view), allocation->range) : allocation->range;
    APPEND(*requests, (Request){.allocation = allocation,
                                .range = range,
                                .access = view->access,
                                .view = number,
                                .is_uncertain = is_uncertain,
                                .order = is_uncertain ? ANY_ORDER : order_of(view),
                                .pointer = (uintptr_t)view->pointer,
                                .grain = view->widest > view->element ? 0 : view->element});
}

static bool is_certain(const Allocation *home, const HybridcView *view) {
    if (is_plainly_home(home, view))
        return true;
    Range reach = reach_of(view);
    FOR_EACH_ALLOCATION(other, reach)
        if (other != home)
            return false;
    return true;
}

static void add_by_reach(Requests *requests, const HybridcView *view, int number) {
    Allocation *home = home_of(view);
    if (home && is_certain(home, view)) {
        add_view(requests, view, number, home, false);
        return;
    }
    Range reach = reach_of(view);
    FOR_EACH_ALLOCATION(allocation, reach) {
        bool is_alone = holds_most(allocation, reach) && !home &&
                        allocation == hybridc_allocation_from(reach.start) &&
                        allocation->range.end >= reach.end;
        add_view(requests, view, number, allocation, !is_alone);
    }
}

// Whether the pointer of a view lies one element before the allocation.
static bool is_one_based(const HybridcView *view, const Allocation *allocation) {
    return allocation && !allocation->snapshot && view->element <= HEADER &&
           allocation->range.start - (uintptr_t)view->pointer == view->element;
}

// A pointer to the last element of an array is also a 1-based pointer to one that follows at once.
static void add_by_inner_pointer(Requests *requests, const HybridcView *view, int number, Allocation *home) {
    Allocation *next = hybridc_allocation_from(home->range.end);
    bool is_uncertain = home->range.start != (uintptr_t)view->pointer && is_one_based(view, next);
    add_view(requests, view, number, home, is_uncertain);
    if (is_uncertain)
        add_view(requests, view, number, next, true);
}

// With no reach, the pointer is all there is. One that is in no allocation may be the end of the one
// before, or be offset from the one after. Returns whether it surely belongs to a registered one.
static bool add_by_pointer(Requests *requests, const HybridcView *view, int number) {
    uintptr_t pointer = (uintptr_t)view->pointer;
    Allocation *after = hybridc_allocation_from(pointer), *before = hybridc_allocation_before(pointer);
    if (after && after->range.start <= pointer && !after->snapshot) {
        add_by_inner_pointer(requests, view, number, after);
        return true;
    }
    if (after && after->snapshot && stated_anchor(view) >= after->range.start) {
        add_view(requests, view, number, after, false);
        return true;
    }
    bool is_end = before && before->range.end == pointer && !before->snapshot;
    if (is_end)
        add_view(requests, view, number, before, true);
    if (after && !after->snapshot && after->range.start - pointer <= size_of(after->range))
        add_view(requests, view, number, after, is_end || !is_one_based(view, after));
    return is_one_based(view, after);
}

// Any order serves loaded pointers, so one that another region has chosen stays.
static Order reached_order(const HybridcReach *reach, const Allocation *allocation) {
    enum { FEWEST_ROWS = 32 };
    size_t size = size_of(allocation->range), column = reach->column > 1 ? (size_t)reach->column : 0;
    if (column == 0 || column > size / reach->element / FEWEST_ROWS || column > INT32_MAX / reach->element ||
        size % (column * reach->element) != 0 || allocation->mirrors.count > 0)
        return ANY_ORDER;
    return (Order){reach->element, column, allocation->range.start % (column * reach->element)};
}

static void add_reached(Requests *requests, const HybridcReach *reach, Allocation *allocation) {
    hybridc_name_allocation(allocation, NULL);
    APPEND(*requests, (Request){.allocation = allocation,
                                .range = allocation->range,
                                .access = reach->access,
                                .view = -1,
                                .order = reached_order(reach, allocation),
                                .pointer = allocation->range.start,
                                .grain = larger(reach->widest, 1)});
}

static void add_object(Requests *requests, const HybridcReach *reach, long object) {
    for (Allocation *allocation = hybridc_first_of_object(object); allocation; allocation = allocation->next)
        add_reached(requests, reach, allocation);
}

static void add_stated_guests(Requests *requests, const HybridcReach *reach) {
    const Allocation *latest = NULL;
    FOR_EACH(Range, stated, hybridc_stated)
        FOR_EACH_ALLOCATION(allocation, *stated) {
            if (allocation != latest && hybridc_is_guest(allocation, hybridc_running_library))
                add_reached(requests, reach, allocation);
            latest = allocation;
        }
}

static void add_reach(Requests *requests, const HybridcReach *reach) {
    add_object(requests, reach, reach->object);
    const Allocations *kept = hybridc_kept_as(reach->object);
    FOR_EACH(Allocation *, allocation, *kept)
        add_reached(requests, reach, *allocation);
    if (hybridc_has_shapes(reach->object)) {
        add_object(requests, reach, FOREIGN_OBJECT);
        add_stated_guests(requests, reach);
    }
}

static int compare_requests(const void *left, const void *right) {
    const Request *a = left, *b = right;
    if (a->range.start != b->range.start)
        return a->range.start < b->range.start ? -1 : 1;
    return a->view - b->view;
}

const char *hybridc_list_requests(Requests *requests, const HybridcBinding *binding) {
    const char *stray = NULL;
    requests->count = 0;
    register_foreign(binding);
    for (int n = 0; n < binding->view_count; n++) {
        const HybridcView *view = &binding->views[n];
        if (is_idle(view))
            continue;
        if (view->has_reach)
            add_by_reach(requests, view, n);
        else if (!add_by_pointer(requests, view, n))
            stray = view->name;
    }
    for (int n = 0; n < binding->reach_count; n++)
        add_reach(requests, &binding->reaches[n]);
    if (requests->count > 1)
        qsort(requests->items, requests->count, sizeof *requests->items, compare_requests);
    return stray;
}

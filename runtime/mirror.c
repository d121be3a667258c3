#include "mirror.h"

#include "address_space.h"
#include "device.h"
#include "filter.h"
#include "pool.h"
#include "transfer.h"

#include <stdlib.h>

// A piece costs about as much as 100 KB of a whole copy, so this budget adds a fifth to a loop that ends
// up moving everything.
enum { FREE_PIECES = 32, BYTES_PER_PIECE = 512 << 10 };

// A run of pieces that is longer than both of these, in bytes and as a part of its array, is a sweep.
enum { SHORT_RUN = 16 << 10, RUN_SHARE = 128 };

const Verifier *hybridc_verifier;
bool hybridc_keeps_host_current;
const Exchanger *hybridc_exchanger;
unsigned long hybridc_host_claims;
RangeSet hybridc_lent, hybridc_lent_for_writing;

static Range range_of(const Mirror *mirror) {
    return mirror->layout.range;
}

static bool is_small(const Mirror *mirror) {
    return size_of(range_of(mirror)) <= SMALL_MIRROR;
}

// The write filter is up while the mirror is on the device, and the read filter while anything is stale.

static void set_on_device(Mirror *mirror, bool is_on_device) {
    if (mirror->is_on_device == is_on_device)
        return;
    mirror->is_on_device = is_on_device;
    mirror->patches.count = 0;
    mirror->puts = (Spending){0};
    (is_on_device ? hybridc_raise_filter : hybridc_lower_filter)(WRITE_FILTER, range_of(mirror));
}

static void add_stale(Mirror *mirror, Range range) {
    if (mirror->stale.count == 0)
        hybridc_raise_filter(READ_FILTER, range_of(mirror));
    hybridc_add_range(&mirror->stale, range);
    hybridc_end_quiet();
}

static void remove_stale(Mirror *mirror, Range range) {
    if (mirror->stale.count == 0)
        return;
    hybridc_remove_range(&mirror->stale, range);
    if (mirror->stale.count == 0)
        hybridc_lower_filter(READ_FILTER, range_of(mirror));
}

Mirror *hybridc_new_mirror(Allocation *allocation, Range range, Order order, size_t pitch) {
    Mirror *mirror = hybridc_new(sizeof *mirror);
    mirror->allocation = allocation;
    mirror->layout = (Layout){range, order, larger(pitch, hybridc_natural_pitch(range, order)), NULL};
    hybridc_registry_version++;
    return mirror;
}

void hybridc_drop_mirror(Mirror *mirror) {
    remove_stale(mirror, range_of(mirror));
    set_on_device(mirror, false);
    if (mirror->layout.block)
        hybridc_give_back(mirror->layout.block, hybridc_block_size(&mirror->layout));
    free(mirror->stale.items);
    free(mirror->patches.items);
    free(mirror->watch);
    free(mirror->delivered.items);
    if (mirror->trails)
        hybridc_exchanger->drop_trails(mirror);
    free(mirror);
}

Mirror *hybridc_mirror_at(const Allocation *allocation, uintptr_t address) {
    FOR_EACH(Mirror *, mirror, allocation->mirrors)
        if (address < range_of(*mirror).end)
            return range_of(*mirror).start <= address ? *mirror : NULL;
    return NULL;
}

Mirror *hybridc_mirror_holding(Range range) {
    const Allocation *allocation = hybridc_allocation_at(range.start);
    Mirror *mirror = allocation && !allocation->snapshot ? hybridc_mirror_at(allocation, range.start) : NULL;
    return mirror && contains(range_of(mirror), range) ? mirror : NULL;
}

void hybridc_name_allocation(Allocation *allocation, const char *name) {
    if (allocation->record && (allocation->name || !name))
        return;
    if (!allocation->name)
        allocation->name = name;
    ArrayRecord *record = allocation->record = hybridc_record_array(allocation->name, allocation->object);
    record->bytes = larger(record->bytes, size_of(allocation->range));
    record->is_foreign = allocation->snapshot != NULL;
}

const char *hybridc_name_of(const Allocation *allocation) {
    return allocation->name ? allocation->name : "memory behind a pointer";
}

void hybridc_mark_as_set(Allocation *allocation) {
    if (allocation->contents != CONTENTS_SET)
        hybridc_lower_filter(WRITE_FILTER, allocation->range);
    allocation->contents = CONTENTS_SET;
}

// The host's side of a copy.

static char *snapshot_of(const Allocation *allocation) {
    return allocation->snapshot ? allocation->snapshot : allocation->exposed_snapshot;
}

static char *snapshot_at(const Allocation *allocation, uintptr_t address) {
    return snapshot_of(allocation) + (address - allocation->range.start);
}

void hybridc_load_chunk(void *context, Range chunk, char *buffer) {
    const Allocation *allocation = ((const Mirror *)context)->allocation;
    if (snapshot_of(allocation)) {
        hybridc_copy_unchecked(buffer, chunk.start, size_of(chunk));
        memcpy(snapshot_at(allocation, chunk.start), buffer, size_of(chunk));
    } else {
        memcpy(buffer, (const void *)chunk.start, size_of(chunk));
    }
}

static void store_piece(const Allocation *allocation, Range piece, const char *bytes) {
    char *host = (char *)piece.start;
    if (!snapshot_of(allocation)) {
        memcpy(host, bytes, size_of(piece));
        return;
    }
    char *snapshot = snapshot_at(allocation, piece.start);
    for (size_t n = 0; n < size_of(piece); n++)
        if (snapshot[n] != bytes[n])
            host[n] = snapshot[n] = bytes[n];
}

void hybridc_store_chunk(void *context, Range chunk, char *buffer) {
    const Mirror *mirror = context;
    FOR_EACH_PIECE(stale, hybridc_first_inside, &mirror->stale, chunk)
        FOR_EACH_PIECE(piece, hybridc_first_outside, &hybridc_lent_for_writing, stale)
            store_piece(mirror->allocation, piece, buffer + (piece.start - chunk.start));
}

// Toward the device.

// The wait for earlier kernels is not the transfer's time.
double hybridc_start_transfer(const Mirror *mirror) {
    if (hybridc_is_profiling)
        hybridc_device_wait();
    hybridc_device_open_range(hybridc_name_of(mirror->allocation));
    return hybridc_is_profiling ? hybridc_milliseconds() : 0;
}

void hybridc_end_transfer(const Mirror *mirror, size_t bytes, bool is_upload, bool is_whole, double start) {
    ArrayRecord *record = mirror->allocation->record;
    if (is_whole && bytes > SMALL_MIRROR)
        ++*(is_upload ? &record->uploads : &record->downloads);
    else
        ++*(is_upload ? &record->puts : &record->gets);
    hybridc_device_close_range();
    if (!hybridc_is_profiling)
        return;
    hybridc_device_wait();
    Cause cause = is_upload && mirror->writer.file ? mirror->writer : hybridc_cause;
    hybridc_record_transfer(record, cause, is_upload, bytes, hybridc_milliseconds() - start);
}

static void upload(Mirror *mirror, Range range, bool is_whole) {
    double start = hybridc_start_transfer(mirror);
    hybridc_upload_range(&mirror->layout, range, hybridc_load_chunk, mirror);
    hybridc_end_transfer(mirror, size_of(range), true, is_whole, start);
}

static void take_block(Mirror *mirror) {
    if (!mirror->layout.block)
        mirror->layout.block =
            hybridc_take(hybridc_name_of(mirror->allocation), hybridc_block_size(&mirror->layout));
    mirror->allocation->record->is_reordered |= is_transposed(mirror->layout.order);
}

static void create_on_device(Allocation *allocation) {
    FOR_EACH(Mirror *, mirror, allocation->mirrors) {
        take_block(*mirror);
        const Layout *layout = &(*mirror)->layout;
        if (allocation->contents == CONTENTS_ZERO)
            hybridc_device_zero(layout->block, round_up(hybridc_block_size(layout), 8));
        else
            hybridc_device_spoil(layout->block, hybridc_block_size(layout));
        set_on_device(*mirror, true);
    }
    hybridc_mark_as_set(allocation);
}

void hybridc_send(Mirror *mirror) {
    if (mirror->patches.count > 0) {
        if (hybridc_exchanger && (mirror->patches.count > 1 || size_of(mirror->patches.items[0]) > SHORT_RUN))
            hybridc_exchanger->send_patches(mirror);
        else
            FOR_EACH(Range, patch, mirror->patches)
                upload(mirror, *patch, false);
        mirror->patches.count = 0;
        mirror->puts = (Spending){0};
        hybridc_end_quiet();
    } else if (!mirror->is_on_device && mirror->allocation->contents != CONTENTS_SET) {
        create_on_device(mirror->allocation);
    } else if (!mirror->is_on_device) {
        take_block(mirror);
        upload(mirror, range_of(mirror), true);
        set_on_device(mirror, true);
    }
    mirror->writer.file = NULL;
    mirror->turn++;
    mirror->mark = 0;
    mirror->delivered.count = 0;
}

void hybridc_mark_as_stale(Mirror *mirror, Range range, bool is_guess) {
    mirror->gets = (Spending){0};
    mirror->is_fetched_ahead = false;
    if (covers(&mirror->stale, range) || hybridc_is_constant(range))
        return;
    if (hybridc_verifier && !mirror->allocation->snapshot)
        hybridc_verifier->will_write(range);
    if (!is_guess && !snapshot_of(mirror->allocation))
        FOR_EACH_PIECE(current, hybridc_first_outside, &mirror->stale, range)
            FOR_EACH_PIECE(piece, hybridc_first_outside, &hybridc_lent, current)
                hybridc_device_spoil((void *)piece.start, size_of(piece));
    add_stale(mirror, range);
}

// Toward the host.

// Counts a piece, and says whether pieces are still cheaper than the whole.
static bool can_afford(Spending *spending, const Mirror *mirror, Range piece) {
    size_t size = size_of(range_of(mirror));
    spending->pieces++;
    spending->bytes += size_of(piece);
    return !is_small(mirror) && spending->pieces <= FREE_PIECES + size / BYTES_PER_PIECE &&
           spending->bytes <= size / 2;
}

// A piece that continues a run of them takes as much again, so that a row costs few pieces. What the
// host has had already lies inside the set, or else outside it.
static Range with_lookahead(const Mirror *mirror, Range piece, const RangeSet *set, bool is_had_inside,
                            size_t spent) {
    Range below = hybridc_range_around(set, piece.start - 1), above = hybridc_range_around(set, piece.end);
    Range wider = piece;
    if (piece.start > range_of(mirror).start &&
        covers(set, (Range){piece.start - 1, piece.start}) == is_had_inside)
        wider.end += smaller(size_of(intersection(below, range_of(mirror))), spent);
    else if (piece.end < range_of(mirror).end &&
             covers(set, (Range){piece.end, piece.end + 1}) == is_had_inside)
        wider.start -= smaller(size_of(intersection(above, range_of(mirror))), smaller(spent, piece.start));
    size_t longest = larger(SHORT_RUN, size_of(range_of(mirror)) / RUN_SHARE);
    return size_of(wider) - size_of(piece) > longest ? range_of(mirror)
                                                     : intersection(wider, range_of(mirror));
}

static Range stale_hull(const Mirror *mirror) {
    return hull(mirror->stale.items[0], LIST_END(mirror->stale)[-1]);
}

static void download(Mirror *mirror, Range range, bool is_whole) {
    if (mirror->is_fetched_ahead)
        return;
    double start = hybridc_start_transfer(mirror);
    hybridc_download_range(&mirror->layout, range, hybridc_store_chunk, mirror);
    hybridc_end_transfer(mirror, size_of(range), false, is_whole, start);
}

void hybridc_fetch_ahead(Mirror *mirror) {
    if (mirror->stale.count > 0)
        download(mirror, stale_hull(mirror), true);
    mirror->is_fetched_ahead = true;
}

static void fetch(Mirror *mirror, Range range) {
    Range needed = hybridc_first_inside(&mirror->stale, range);
    if (is_empty(needed))
        return;
    FOR_EACH_PIECE(piece, hybridc_first_inside, &mirror->stale, range)
        needed.end = piece.end;
    bool is_whole = contains(range, range_of(mirror)) || !can_afford(&mirror->gets, mirror, needed);
    if (is_whole)
        needed = stale_hull(mirror);
    download(mirror, needed, is_whole);
    remove_stale(mirror, needed);
    hybridc_host_claims++;
}

static void leave_device(Mirror *mirror) {
    fetch(mirror, range_of(mirror));
    set_on_device(mirror, false);
    hybridc_device_spoil(mirror->layout.block, hybridc_block_size(&mirror->layout));
    hybridc_host_claims++;
}

void hybridc_claim_mirror(Mirror *mirror, bool will_write) {
    if (!will_write) {
        fetch(mirror, range_of(mirror));
        return;
    }
    mirror->writer = hybridc_cause;
    leave_device(mirror);
}

void hybridc_mark_as_patched(Mirror *mirror, Range range) {
    if (!mirror->is_on_device)
        return;
    remove_stale(mirror, range);
    hybridc_add_range(&mirror->patches, range);
    hybridc_host_claims++;
}

void hybridc_claim_range(Mirror *mirror, Range range, bool will_write) {
    if (!mirror->is_on_device)
        return;
    if (!will_write) {
        if (!is_empty(hybridc_first_inside(&mirror->stale, range)))
            fetch(mirror, with_lookahead(mirror, range, &mirror->stale, false, mirror->gets.bytes));
        return;
    }
    if (covers(&mirror->patches, range))
        return;
    mirror->writer = hybridc_cause;
    range = with_lookahead(mirror, range, &mirror->patches, true, mirror->puts.bytes);
    if (can_afford(&mirror->puts, mirror, range)) {
        fetch(mirror, range);
        hybridc_mark_as_patched(mirror, range);
    } else {
        leave_device(mirror);
    }
}

// Within the device.

bool hybridc_copy_element(Mirror *target, Range to, Mirror *source, Range from) {
    if (!covers(&source->stale, from) || !target->is_on_device || overlap(to, from) ||
        !is_empty(hybridc_first_inside(&target->patches, to)) ||
        !is_empty(hybridc_first_inside(&hybridc_lent, to)) ||
        !is_empty(hybridc_first_inside(&hybridc_lent, from)) || !hybridc_is_contiguous(&target->layout, to) ||
        !hybridc_is_contiguous(&source->layout, from))
        return false;
    hybridc_device_copy(hybridc_locate(&target->layout, to.start),
                        hybridc_locate(&source->layout, from.start), size_of(to));
    hybridc_mark_as_stale(target, to, false);
    target->mark = source->mark = 0;
    return true;
}

// From one layout to another.

static void inherit_on_device(Mirror *heir, Mirror *old, Range shared) {
    if (!old->is_on_device) {
        upload(heir, shared, true);
        return;
    }
    hybridc_send(old);
    hybridc_move_range(&heir->layout, &old->layout, shared);
    FOR_EACH_PIECE(piece, hybridc_first_inside, &old->stale, shared)
        add_stale(heir, piece);
}

void hybridc_inherit(Mirror *heir, Mirror *const *olds, size_t count) {
    bool has_device_data = false;
    for (size_t n = 0; n < count; n++)
        if (overlap(range_of(olds[n]), range_of(heir))) {
            has_device_data |= olds[n]->is_on_device;
            heir->was_bound |= olds[n]->was_bound;
        }
    if (!has_device_data)
        return;
    heir->layout.block = hybridc_try_to_take(hybridc_block_size(&heir->layout));
    for (size_t n = 0; n < count; n++) {
        Range shared = intersection(range_of(olds[n]), range_of(heir));
        if (!is_empty(shared) && heir->layout.block)
            inherit_on_device(heir, olds[n], shared);
        else if (!is_empty(shared))
            fetch(olds[n], range_of(olds[n]));
    }
    if (heir->layout.block) {
        take_block(heir);
        set_on_device(heir, true);
    }
}

#include "mpi_strips.h"

#include "filter.h"
#include "transfer.h"

// A longer piece takes the usual way, which overlaps the host's memcpy with the bus.
enum { LONGEST_STRIP = 1 << 20, FULL_PARCEL = 3 << 20 };

static void ship(Mirror *mirror, Pieces *load, bool is_upload) {
    if (load->count == 0)
        return;
    Parcel *parcel = hybridc_take_parcel(hybridc_bytes_in(load));
    char *bytes = hybridc_parcel_memory(parcel, IN_PINNED_MEMORY);
    if (!is_upload)
        hybridc_pack(parcel, IN_PINNED_MEMORY, mirror, load);
    FOR_EACH(Range, piece, *load) {
        (is_upload ? hybridc_load_chunk : hybridc_store_chunk)(mirror, *piece, bytes);
        bytes += size_of(*piece);
    }
    if (is_upload)
        hybridc_unpack(parcel, IN_PINNED_MEMORY, mirror, load);
    hybridc_return_parcel(parcel);
    load->count = 0;
}

static void move_long_strip(Mirror *mirror, Range strip, bool is_upload) {
    mirror->mark = 0;
    if (is_upload)
        hybridc_upload_range(&mirror->layout, strip, hybridc_load_chunk, mirror);
    else
        hybridc_download_range(&mirror->layout, strip, hybridc_store_chunk, mirror);
}

static void move_strips(Mirror *mirror, const RangeSet *strips, bool is_upload) {
    const double start = hybridc_start_transfer(mirror);
    Pieces load = {0};
    size_t loaded = 0;
    FOR_EACH(Range, strip, *strips) {
        if (size_of(*strip) > LONGEST_STRIP) {
            move_long_strip(mirror, *strip, is_upload);
            continue;
        }
        APPEND(load, *strip);
        if ((loaded += size_of(*strip)) > FULL_PARCEL) {
            ship(mirror, &load, is_upload);
            loaded = 0;
        }
    }
    ship(mirror, &load, is_upload);
    hybridc_free_pieces(&load);
    const size_t bytes = hybridc_bytes_in(strips);
    hybridc_end_transfer(mirror, bytes, is_upload, bytes == size_of(mirror->layout.range), start);
}

static void remove_stale_strips(Mirror *mirror, const RangeSet *strips) {
    const bool was_stale = mirror->stale.count > 0;
    hybridc_remove_ranges(&mirror->stale, strips);
    if (was_stale && mirror->stale.count == 0)
        hybridc_lower_filter(READ_FILTER, mirror->layout.range);
    hybridc_host_claims++;
}

void hybridc_fetch_strips(Mirror *mirror, const RangeSet *strips) {
    RangeSet needed = hybridc_pieces_inside(&mirror->stale, strips);
    if (needed.count > 0) {
        if (!mirror->is_fetched_ahead)
            move_strips(mirror, &needed, false);
        remove_stale_strips(mirror, &needed);
    }
    hybridc_free_pieces(&needed);
}

void hybridc_patch_strips(Mirror *mirror, const RangeSet *strips) {
    remove_stale_strips(mirror, strips);
    hybridc_add_ranges(&mirror->patches, strips);
    mirror->writer = hybridc_cause;
}

void hybridc_send_strips(Mirror *mirror) {
    move_strips(mirror, &mirror->patches, true);
}

void hybridc_pack_message(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces) {
    if (side == IN_DEVICE_MEMORY) {
        hybridc_pack(parcel, side, mirror, pieces);
        return;
    }
    const double start = hybridc_start_transfer(mirror);
    hybridc_pack(parcel, side, mirror, pieces);
    hybridc_end_transfer(mirror, hybridc_bytes_in(pieces), false, false, start);
}

static void mark_strips_as_stale(Mirror *mirror, const Pieces *pieces) {
    RangeSet strips = {0};
    hybridc_append_pieces(&strips, pieces);
    hybridc_sort_pieces(&strips);
    hybridc_remove_ranges(&mirror->patches, &strips);
    if (mirror->stale.count == 0)
        hybridc_raise_filter(READ_FILTER, mirror->layout.range);
    hybridc_add_ranges(&mirror->stale, &strips);
    hybridc_end_quiet();
    mirror->is_fetched_ahead = false;
    hybridc_add_ranges(&mirror->delivered, &strips);
    hybridc_free_pieces(&strips);
}

void hybridc_unpack_message(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces) {
    mark_strips_as_stale(mirror, pieces);
    if (side == IN_DEVICE_MEMORY) {
        hybridc_unpack(parcel, side, mirror, pieces);
        return;
    }
    const Cause writer = mirror->writer;
    const double start = hybridc_start_transfer(mirror);
    hybridc_unpack(parcel, side, mirror, pieces);
    mirror->writer = hybridc_cause;
    hybridc_end_transfer(mirror, hybridc_bytes_in(pieces), true, false, start);
    mirror->writer = writer;
}

void hybridc_for_each_mirror(const RangeSet *set, Claim claim, StripAction *action) {
    const Range all = hybridc_hull_of(set);
    FOR_EACH_ALLOCATION(allocation, all) {
        if (is_empty(hybridc_first_inside(set, allocation->range)))
            continue;
        if (claim != FOR_READING)
            hybridc_mark_as_set(allocation);
        FOR_EACH(Mirror *, mirror, allocation->mirrors) {
            RangeSet part = hybridc_pieces_inside(set, &(Pieces){&(*mirror)->layout.range, 1, 1});
            if (part.count > 0 && (*mirror)->is_on_device)
                action(*mirror, &part, claim);
            hybridc_free_pieces(&part);
        }
    }
}

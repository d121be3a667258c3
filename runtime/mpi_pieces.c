#include "mpi_pieces.h"

#include <stdlib.h>

// Up to so many ranges, changing a set in place beats rebuilding it.
enum { FEW_RANGES = 8 };

void hybridc_append_piece(Pieces *pieces, Range piece) {
    if (is_empty(piece))
        return;
    if (pieces->count > 0 && LIST_END(*pieces)[-1].end == piece.start)
        LIST_END(*pieces)[-1].end = piece.end;
    else
        APPEND(*pieces, piece);
}

void hybridc_append_pieces(Pieces *pieces, const Pieces *more) {
    FOR_EACH(Range, piece, *more)
        hybridc_append_piece(pieces, *piece);
}

static int by_start(const void *left, const void *right) {
    const Range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

// The range starts no earlier than any member.
static void extend_set(RangeSet *set, Range range) {
    if (set->count > 0 && range.start <= LIST_END(*set)[-1].end)
        LIST_END(*set)[-1] = hull(LIST_END(*set)[-1], range);
    else
        APPEND(*set, range);
}

void hybridc_sort_pieces(Pieces *pieces) {
    size_t count = pieces->count, sorted = 1;
    while (sorted < count && pieces->items[sorted - 1].start <= pieces->items[sorted].start)
        sorted++;
    if (sorted < count)
        qsort(pieces->items, count, sizeof *pieces->items, by_start);
    pieces->count = 0;
    for (size_t n = 0; n < count; n++)
        extend_set(pieces, pieces->items[n]);
}

void hybridc_free_pieces(Pieces *pieces) {
    free(pieces->items);
    *pieces = (Pieces){0};
}

size_t hybridc_bytes_in(const Pieces *pieces) {
    size_t bytes = 0;
    FOR_EACH(Range, piece, *pieces)
        bytes += size_of(*piece);
    return bytes;
}

Range hybridc_hull_of(const Pieces *pieces) {
    Range all = pieces->count > 0 ? pieces->items[0] : (Range){0, 0};
    FOR_EACH(Range, piece, *pieces)
        all = hull(all, *piece);
    return all;
}

bool hybridc_any_inside(const RangeSet *set, const Pieces *pieces) {
    FOR_EACH(Range, piece, *pieces)
        if (!is_empty(hybridc_first_inside(set, *piece)))
            return true;
    return false;
}

Pieces hybridc_pieces_inside(const RangeSet *set, const Pieces *pieces) {
    Pieces inside = {0};
    FOR_EACH(Range, piece, *pieces)
        FOR_EACH_PIECE(part, hybridc_first_inside, set, *piece)
            hybridc_append_piece(&inside, part);
    return inside;
}

void hybridc_add_ranges(RangeSet *set, const RangeSet *more) {
    if (more->count <= FEW_RANGES) {
        FOR_EACH(Range, range, *more)
            hybridc_add_range(set, *range);
        return;
    }
    RangeSet both = {0};
    for (size_t a = 0, b = 0; a < set->count || b < more->count;) {
        bool is_own = b == more->count || (a < set->count && set->items[a].start < more->items[b].start);
        extend_set(&both, is_own ? set->items[a++] : more->items[b++]);
    }
    free(set->items);
    *set = both;
}

void hybridc_remove_ranges(RangeSet *set, const RangeSet *less) {
    if (less->count <= FEW_RANGES) {
        FOR_EACH(Range, range, *less)
            hybridc_remove_range(set, *range);
        return;
    }
    RangeSet rest = {0};
    FOR_EACH(Range, range, *set)
        FOR_EACH_PIECE(part, hybridc_first_outside, less, *range)
            APPEND(rest, part);
    free(set->items);
    *set = rest;
}

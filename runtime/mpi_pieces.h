// Lists and sets of many small ranges. A strip of halo may have tens of thousands, so these work on all at
// once.
#pragma once

#include "ranges.h"

// In any order, and they may overlap, until hybridc_sort_pieces makes a set of them.
typedef RangeSet Pieces;

// One that continues the last is joined to it.
void hybridc_append_piece(Pieces *pieces, Range piece);
void hybridc_append_pieces(Pieces *pieces, const Pieces *more);
void hybridc_sort_pieces(Pieces *pieces);
void hybridc_free_pieces(Pieces *pieces);

size_t hybridc_bytes_in(const Pieces *pieces);
Range hybridc_hull_of(const Pieces *pieces);

// Whether any of the pieces overlaps the set.
bool hybridc_any_inside(const RangeSet *set, const Pieces *pieces);

// The parts of the pieces that are in the set, in their order. The caller frees them.
Pieces hybridc_pieces_inside(const RangeSet *set, const Pieces *pieces);

void hybridc_add_ranges(RangeSet *set, const RangeSet *more);
void hybridc_remove_ranges(RangeSet *set, const RangeSet *less);

// Tells host code that packs or unpacks a halo from code that sweeps an array. A loop whose checks could not
// run ahead of it asks for a piece at a time, and each costs a wait. So a mirror keeps the trail that such a
// line left, and fetches all of it when the line next starts at the same place.
#include "mpi_strips.h"

#include <stdlib.h>

// So few claims are not worth a trail. After many, the rest of the trail is learnt from a copy of the whole.
enum { FEW_CLAIMS = 16, MANY_CLAIMS = 4096, MOST_TRAILS = 16, CHEAP_MIRROR = 64 << 10 };

// What one line claims of a mirror in a turn, which lasts from one region that uses the mirror to the next.
typedef struct {
    Cause site;
    Range first;
    unsigned long turn;
    Spending spent;
    RangeSet known; // from earlier turns
    Pieces fresh;
} Trail;

struct Trails {
    Trail items[MOST_TRAILS];
    size_t count, replacements;
};

// The lines that have been seen to sweep an array piece by piece.
static LIST(Cause) sweepers;

static bool is_here(Cause site) {
    return site.file == hybridc_cause.file && site.line == hybridc_cause.line;
}

static bool is_sweeper(void) {
    FOR_EACH(Cause, site, sweepers)
        if (is_here(*site))
            return true;
    return false;
}

bool hybridc_is_sweep(Spending spending, Range array) {
    return spending.bytes > size_of(array) / (spending.pieces > MANY_CLAIMS ? 8 : 2);
}

static void clear_trail(Trail *trail) {
    hybridc_free_pieces(&trail->known);
    hybridc_free_pieces(&trail->fresh);
}

void hybridc_drop_trails(Mirror *mirror) {
    for (size_t n = 0; mirror->trails && n < mirror->trails->count; n++)
        clear_trail(&mirror->trails->items[n]);
    free(mirror->trails);
}

static void follow_again(Mirror *mirror, Trail *trail) {
    if (trail->spent.pieces > FEW_CLAIMS) {
        hybridc_sort_pieces(&trail->fresh);
        hybridc_add_ranges(&trail->known, &trail->fresh);
    }
    trail->fresh.count = 0;
    trail->spent = (Spending){0};
    trail->turn = mirror->turn;
    hybridc_fetch_strips(mirror, &trail->known);
}

// A line that walks several fields, or walks one in several turns, has a trail for each start.
static Trail *trail_from(Mirror *mirror, Range first) {
    if (!mirror->trails)
        mirror->trails = hybridc_new(sizeof *mirror->trails);
    struct Trails *trails = mirror->trails;
    Trail *earlier = NULL;
    for (Trail *trail = trails->items; trail < trails->items + trails->count; trail++) {
        if (is_here(trail->site) && trail->turn == mirror->turn)
            return trail;
        if (is_here(trail->site) && trail->first.start == first.start && trail->first.end == first.end)
            earlier = trail;
    }
    if (earlier) {
        follow_again(mirror, earlier);
        return earlier;
    }
    Trail *trail =
        &trails->items[trails->count < MOST_TRAILS ? trails->count++ : trails->replacements++ % MOST_TRAILS];
    clear_trail(trail);
    *trail = (Trail){.site = hybridc_cause, .first = first, .turn = mirror->turn};
    return trail;
}

static bool has_become_sweep(const Mirror *mirror, Trail *trail, size_t bytes) {
    trail->spent.pieces++;
    trail->spent.bytes += bytes;
    if (trail->spent.pieces <= FEW_CLAIMS)
        return false;
    const bool was_known = is_sweeper();
    if (!was_known && !hybridc_is_sweep(trail->spent, mirror->layout.range))
        return false;
    if (!was_known && trail->known.count == 0)
        APPEND(sweepers, hybridc_cause);
    trail->fresh.count = 0;
    return true;
}

static bool needs_claim(const Mirror *mirror, const RangeSet *strips, Claim claim) {
    if (claim == FOR_READING)
        return hybridc_any_inside(&mirror->stale, strips);
    FOR_EACH(Range, strip, *strips)
        if (!covers(&mirror->patches, *strip))
            return true;
    return false;
}

static bool is_most_of(const Mirror *mirror, Spending claimed) {
    const Range all = mirror->layout.range;
    return claimed.bytes == size_of(all) || (size_of(all) > CHEAP_MIRROR && hybridc_is_sweep(claimed, all));
}

void hybridc_claim_strips(Mirror *mirror, const RangeSet *strips, Claim claim) {
    if (!mirror->is_on_device || !needs_claim(mirror, strips, claim))
        return;
    if (claim != FOR_OVERWRITING)
        mirror->is_unpacked_on_host |= hybridc_any_inside(&mirror->delivered, strips);
    const Spending claimed = {strips->count, hybridc_bytes_in(strips)};
    Trail *trail = is_most_of(mirror, claimed) ? NULL : trail_from(mirror, hybridc_hull_of(strips));
    const bool takes_all = !trail || has_become_sweep(mirror, trail, claimed.bytes);
    if (claim == FOR_OVERWRITING) {
        hybridc_patch_strips(mirror, strips);
    } else if (!takes_all) {
        hybridc_append_pieces(&trail->fresh, strips);
        if (trail->spent.pieces > MANY_CLAIMS)
            hybridc_fetch_ahead(mirror);
        hybridc_fetch_strips(mirror, strips);
        if (claim == FOR_WRITING)
            hybridc_patch_strips(mirror, strips);
    }
    if (takes_all)
        hybridc_claim_mirror(mirror, claim != FOR_READING);
}

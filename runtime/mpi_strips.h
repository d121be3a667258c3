// Coherence for scattered pieces of a mirror, such as a strip of halo. Only their own bytes move.
#pragma once

#include "mpi_parcels.h"

// Makes a set of ranges of the mirror current on the host.
void hybridc_fetch_strips(Mirror *mirror, const RangeSet *strips);

// Says that the host overwrites them.
void hybridc_patch_strips(Mirror *mirror, const RangeSet *strips);

// Uploads all patches.
void hybridc_send_strips(Mirror *mirror);

// Fills a message from the device, or stores one there. The host's copy of those pieces is left stale.
void hybridc_pack_message(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces);
void hybridc_unpack_message(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces);

// Acts on each mirror on the device with its part of a set. New memory that is written counts as set.
typedef void StripAction(Mirror *mirror, const RangeSet *strips, Claim claim);
void hybridc_for_each_mirror(const RangeSet *set, Claim claim, StripAction *action);

// In mpi_trails.c. Claims strips for host code, or the whole mirror if that code turns out to sweep it.
void hybridc_claim_strips(Mirror *mirror, const RangeSet *strips, Claim claim);
void hybridc_drop_trails(Mirror *mirror);
bool hybridc_is_sweep(Spending spending, Range array);

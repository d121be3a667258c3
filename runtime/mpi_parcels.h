// A parcel holds scattered pieces of a mirror end to end. Its copies wait only for the kernels that used that
// mirror, and so overlap with the others.
#pragma once

#include "mirror.h"
#include "mpi_pieces.h"

typedef struct Parcel Parcel;

typedef enum { IN_PINNED_MEMORY, IN_DEVICE_MEMORY } Side;

// One that no copy is using. It may be returned while a copy still does.
Parcel *hybridc_take_parcel(size_t size);
void hybridc_return_parcel(Parcel *parcel);

char *hybridc_parcel_memory(Parcel *parcel, Side side);
// Waits until no copy is using it.
void hybridc_await_parcel(const Parcel *parcel);
// Copies its first bytes to this side from the other, and waits.
void hybridc_move_parcel(Parcel *parcel, size_t size, Side side);

// These copy between the device's data and one side of a parcel. Only the first waits.
void hybridc_pack(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces);
void hybridc_unpack(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces);

// Marks the work that has been queued so far, for Mirror.mark.
int hybridc_new_mark(void);

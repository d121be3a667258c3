// What one call of MPI does to mirrored memory, from its start to its completion.
//
// A message between two ranks travels in a parcel, as MPI_PACKED, so the host's copy of its array is not
// touched. Any other buffer is made current on the host, and lent to MPI.
#pragma once

#include "hybridc.h"
#include "mpi_datatypes.h"
#include "mpi_parcels.h"

typedef struct {
    Pieces pieces;
    Parcel *parcel; // NULL if MPI has the user's own buffer
    Side side;
} Message;

// A zeroed one does nothing.
typedef struct {
    bool is_persistent, is_active;
    Message outgoing, incoming;
    RangeSet read, written;
    size_t loan;
} Operation;

typedef struct {
    int rank;
    MPI_Comm comm; // null if it is not known
} Peer;

// These describe an operation. The first two return what MPI must be given.
Buffer hybridc_sends(Operation *operation, Buffer buffer, Peer peer);
Buffer hybridc_receives(Operation *operation, Buffer buffer, Peer peer);
// FOR_OVERWRITING promises that MPI will write each byte.
void hybridc_uses(Operation *operation, Buffer buffer, Claim claim);

void hybridc_start_operation(Operation *operation);
// `status` tells how much was received, and is NULL if nothing was. Does nothing unless it is active.
void hybridc_complete_operation(Operation *operation, const MPI_Status *status);
bool hybridc_is_idle_operation(const Operation *operation);
void hybridc_free_operation(Operation *operation);

// In mpi_requests.c. Each follows the call that gave `result`, takes the operation over, and returns
// `result`.
int hybridc_after_blocking(Operation *operation, const MPI_Status *status, int result);
int hybridc_after_posting(Operation *operation, const MPI_Request *request, int result);
int hybridc_after_beginning(Operation *operation, MPI_File file, int result);
int hybridc_after_ending(MPI_File file, int result);

// Announces that MPI will write an argument other than a buffer.
#define WILL_SET(pointer, count)                                                                             \
    hybridc_write(pointer, (size_t)((count) > 0 ? (count) : 0) * sizeof(__typeof__(*(pointer))))

// Heads the function that translated code calls in place of MPI_name. The first declaration checks its type.
#define WRAPPER(name, ...)                                                                                   \
    static __typeof__(MPI_##name) wrapped_##name;                                                            \
    const HybridcMpiCall hybridc_MPI_##name = (HybridcMpiCall)wrapped_##name;                                \
    static int wrapped_##name(__VA_ARGS__)

#define UNWRAP(...) __VA_ARGS__
#define BUFFER(address, count, type) ((Buffer){(void *)(address), count, type})
#define ARGUMENTS_OF(buffer) (buffer).address, (int)(buffer).count, (buffer).type

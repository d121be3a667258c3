// The bytes that an MPI buffer covers.
#pragma once

#include "mpi_pieces.h"

#include <mpi.h>

#if MPI_VERSION < 3
#error "translated programs need a library of MPI 3.0 or later"
#endif

typedef struct {
    void *address;
    long count;
    MPI_Datatype type;
} Buffer;

// From its lowest byte to its highest.
Range hybridc_span_of(Buffer buffer);

// Appends its pieces in the order of the message.
void hybridc_append_buffer(Pieces *pieces, Buffer buffer);

MPI_Aint hybridc_extent_of(MPI_Datatype type);

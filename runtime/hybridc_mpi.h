// The bytes that MPI's buffers cover. This ends each file that gives MPI mirrored memory, so that the
// runtime itself needs no MPI. The definitions are weak, since several files may have them.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "hybridc_access.h"

void *hybridc_new(HybridcSize size);

// The span of `count` elements, from `*offset` bytes after the buffer's address.
static HybridcSize hybridc_mpi_span(long count, MPI_Datatype datatype, MPI_Aint *offset) {
    MPI_Aint bound, extent, true_extent, travel;
    *offset = 0;
    if (count <= 0)
        return 0;
    MPI_Type_get_extent(datatype, &bound, &extent);
    MPI_Type_get_true_extent(datatype, offset, &true_extent);
    travel = (count - 1) * extent;
    if (travel < 0)
        *offset += travel;
    return (HybridcSize)(true_extent + (travel < 0 ? -travel : travel));
}

__attribute__((weak)) void hybridc_mpi_acquire(const volatile void *buffer, long count, const void *datatype,
                                               int will_write) {
    MPI_Aint offset;
    HybridcSize span = hybridc_mpi_span(count, *(const MPI_Datatype *)datatype, &offset);
    (will_write ? hybridc_write : hybridc_read)((void *)((HybridcSize)buffer + (HybridcSize)offset), span);
}

// Kernels may write the gaps of a datatype meanwhile. Unpacking ones into zeros shows where they are.
static void hybridc_mpi_lend_pieces(HybridcSize key, HybridcSize start, HybridcSize span, MPI_Aint offset,
                                    int count, MPI_Datatype datatype) {
    int packed_size, position = 0;
    char *mask = hybridc_new(span + 1), *packed, *piece;
    MPI_Pack_size(count, datatype, MPI_COMM_SELF, &packed_size);
    packed = hybridc_new((HybridcSize)packed_size);
    memset(packed, 1, (HybridcSize)packed_size);
    MPI_Unpack(packed, packed_size, &position, (void *)((HybridcSize)mask - (HybridcSize)offset), count,
               datatype, MPI_COMM_SELF);
    for (piece = mask; (piece = memchr(piece, 1, span - (HybridcSize)(piece - mask))); piece += strlen(piece))
        hybridc_lend(key, (void *)(start + (HybridcSize)(piece - mask)), strlen(piece), 1);
    free(packed);
    free(mask);
}

__attribute__((weak)) void hybridc_mpi_lend(const volatile void *buffer, long count, const void *datatype,
                                            int will_write, const void *request) {
    const MPI_Datatype type = *(const MPI_Datatype *)datatype;
    const HybridcSize key = (HybridcSize)(*(const MPI_Request *)request);
    MPI_Aint offset;
    HybridcSize span = hybridc_mpi_span(count, type, &offset);
    HybridcSize start = (HybridcSize)buffer + (HybridcSize)offset;
    int size;
    if (span == 0 || *(const MPI_Request *)request == MPI_REQUEST_NULL)
        return;
    MPI_Type_size(type, &size);
    if (will_write && span != (HybridcSize)(count * size))
        hybridc_mpi_lend_pieces(key, start, span, offset, (int)count, type);
    else
        hybridc_lend(key, (void *)start, span, will_write);
}

__attribute__((weak)) void *hybridc_mpi_pending(long count, const void *requests) {
    const HybridcSize size = (HybridcSize)count * sizeof(MPI_Request);
    return count > 0 ? memcpy(hybridc_new(size), requests, size) : 0;
}

__attribute__((weak)) void hybridc_mpi_reclaim(void *pending, long count, const void *requests) {
    const MPI_Request *before = pending, *after = requests;
    while (count-- > 0)
        if (before[count] != after[count])
            hybridc_reclaim((HybridcSize)before[count]);
    free(pending);
}

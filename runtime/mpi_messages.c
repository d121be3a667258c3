// MPI's calls between two ranks, and those that pack.
#include "mpi_operations.h"

static MPI_Status *status_or(MPI_Status *own, MPI_Status *status) {
    if (status == MPI_STATUS_IGNORE)
        return own;
    WILL_SET(status, 1);
    return status;
}

// An error may leave the status as it was.
static int after_receiving(Operation *operation, const MPI_Status *status, int result) {
    int class = MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        MPI_Error_class(result, &class);
    return hybridc_after_blocking(operation,
                                  class == MPI_SUCCESS || class == MPI_ERR_TRUNCATE ? status : NULL, result);
}

// A persistent operation starts with MPI_Start.
static void before_posting(Operation *operation, MPI_Request *request) {
    WILL_SET(request, 1);
    if (!operation->is_persistent)
        hybridc_start_operation(operation);
}

#define POSTS(name, Address, describe, persists)                                                             \
    WRAPPER(name, Address address, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,           \
            MPI_Request *request) {                                                                          \
        Operation operation = {.is_persistent = persists};                                                   \
        const Buffer buffer = describe(&operation, BUFFER(address, count, type), (Peer){rank, comm});        \
        before_posting(&operation, request);                                                                 \
        return hybridc_after_posting(&operation, request,                                                    \
                                     MPI_##name(ARGUMENTS_OF(buffer), rank, tag, comm, request));            \
    }

#define SENDS(blocking, immediate)                                                                           \
    POSTS(immediate, const void *, hybridc_sends, false)                                                     \
    POSTS(blocking##_init, const void *, hybridc_sends, true)                                                \
    WRAPPER(blocking, const void *address, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) { \
        Operation operation = {0};                                                                           \
        const Buffer buffer = hybridc_sends(&operation, BUFFER(address, count, type), (Peer){rank, comm});   \
        hybridc_start_operation(&operation);                                                                 \
        return hybridc_after_blocking(&operation, NULL,                                                      \
                                      MPI_##blocking(ARGUMENTS_OF(buffer), rank, tag, comm));                \
    }

SENDS(Send, Isend)
SENDS(Ssend, Issend)
SENDS(Rsend, Irsend)
SENDS(Bsend, Ibsend)
POSTS(Irecv, void *, hybridc_receives, false)
POSTS(Recv_init, void *, hybridc_receives, true)

WRAPPER(Recv, void *address, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
        MPI_Status *status) {
    Operation operation = {0};
    const Buffer buffer = hybridc_receives(&operation, BUFFER(address, count, type), (Peer){rank, comm});
    MPI_Status own;
    status = status_or(&own, status);
    hybridc_start_operation(&operation);
    return after_receiving(&operation, status, MPI_Recv(ARGUMENTS_OF(buffer), rank, tag, comm, status));
}

WRAPPER(Mrecv, void *address, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status) {
    Operation operation = {0};
    const Buffer buffer =
        hybridc_receives(&operation, BUFFER(address, count, type), (Peer){MPI_ANY_SOURCE, MPI_COMM_NULL});
    MPI_Status own;
    status = status_or(&own, status);
    WILL_SET(message, 1);
    hybridc_start_operation(&operation);
    return after_receiving(&operation, status, MPI_Mrecv(ARGUMENTS_OF(buffer), message, status));
}

WRAPPER(Imrecv, void *address, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request) {
    Operation operation = {0};
    const Buffer buffer =
        hybridc_receives(&operation, BUFFER(address, count, type), (Peer){MPI_ANY_SOURCE, MPI_COMM_NULL});
    WILL_SET(message, 1);
    before_posting(&operation, request);
    return hybridc_after_posting(&operation, request, MPI_Imrecv(ARGUMENTS_OF(buffer), message, request));
}

WRAPPER(Sendrecv, const void *from, int sent, MPI_Datatype sent_type, int target, int sent_tag, void *to,
        int count, MPI_Datatype type, int source, int tag, MPI_Comm comm, MPI_Status *status) {
    Operation operation = {0};
    const Buffer out = hybridc_sends(&operation, BUFFER(from, sent, sent_type), (Peer){target, comm});
    const Buffer in = hybridc_receives(&operation, BUFFER(to, count, type), (Peer){source, comm});
    MPI_Status own;
    status = status_or(&own, status);
    hybridc_start_operation(&operation);
    return after_receiving(
        &operation, status,
        MPI_Sendrecv(ARGUMENTS_OF(out), target, sent_tag, ARGUMENTS_OF(in), source, tag, comm, status));
}

WRAPPER(Sendrecv_replace, void *address, int count, MPI_Datatype type, int target, int sent_tag, int source,
        int tag, MPI_Comm comm, MPI_Status *status) {
    Operation operation = {0};
    const Buffer out = hybridc_sends(&operation, BUFFER(address, count, type), (Peer){target, comm});
    const Buffer in = hybridc_receives(&operation, BUFFER(address, count, type), (Peer){source, comm});
    MPI_Status own;
    status = status_or(&own, status);
    hybridc_start_operation(&operation);
    return after_receiving(
        &operation, status,
        out.address == in.address
            ? MPI_Sendrecv_replace(address, count, type, target, sent_tag, source, tag, comm, status)
            : MPI_Sendrecv(ARGUMENTS_OF(out), target, sent_tag, ARGUMENTS_OF(in), source, tag, comm, status));
}

// The packed bytes from the position on that the buffer may take.
static Buffer packed_part(const void *packed, int size, int *position, Buffer buffer, MPI_Comm comm) {
    int most;
    WILL_SET(position, 1);
    MPI_Pack_size((int)buffer.count, buffer.type, comm, &most);
    return BUFFER((const char *)packed + *position, most < size - *position ? most : size - *position,
                  MPI_BYTE);
}

WRAPPER(Pack, const void *address, int count, MPI_Datatype type, void *packed, int size, int *position,
        MPI_Comm comm) {
    Operation operation = {0};
    hybridc_uses(&operation, BUFFER(address, count, type), FOR_READING);
    hybridc_uses(&operation, packed_part(packed, size, position, BUFFER(address, count, type), comm),
                 FOR_WRITING);
    hybridc_start_operation(&operation);
    return hybridc_after_blocking(&operation, NULL,
                                  MPI_Pack(address, count, type, packed, size, position, comm));
}

WRAPPER(Unpack, const void *packed, int size, int *position, void *address, int count, MPI_Datatype type,
        MPI_Comm comm) {
    Operation operation = {0};
    hybridc_uses(&operation, packed_part(packed, size, position, BUFFER(address, count, type), comm),
                 FOR_READING);
    hybridc_uses(&operation, BUFFER(address, count, type), FOR_OVERWRITING);
    hybridc_start_operation(&operation);
    return hybridc_after_blocking(&operation, NULL,
                                  MPI_Unpack(packed, size, position, address, count, type, comm));
}

// It does not touch what it locates.
WRAPPER(Get_address, const void *location, MPI_Aint *address) {
    WILL_SET(address, 1);
    return MPI_Get_address(location, address);
}

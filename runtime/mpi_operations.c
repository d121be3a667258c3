#include "mpi_operations.h"

#include "mpi_strips.h"
#include "session.h"

#include <stdlib.h>

// Pinned memory is never freed, so a longer message goes by the host's copy.
enum { LONGEST_MESSAGE = 64 << 20 };

// Open MPI and MPICH have it, if they know of CUDA at all.
int MPIX_Query_cuda_support(void) __attribute__((weak));

// Open MPI 4 answers for its build, even where a setting turns that support off.
static bool is_cuda_aware(void) {
    bool is_aware = MPIX_Query_cuda_support && MPIX_Query_cuda_support();
#ifdef OPEN_MPI
    int level, index, count;
    MPI_T_cvar_handle setting;
    if (!is_aware || MPI_T_init_thread(MPI_THREAD_SINGLE, &level) != MPI_SUCCESS)
        return is_aware;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &setting, &count) == MPI_SUCCESS) {
        int value = 0; // holds a bool too
        MPI_T_cvar_read(setting, &value);
        MPI_T_cvar_handle_free(&setting);
        is_aware = value != 0;
    }
    MPI_T_finalize();
#endif
    return is_aware;
}

static Side side_for_messages(void) {
    static enum { UNASKED, HOST, DEVICE } choice;
    if (choice == UNASKED) {
        const char *setting = getenv("HYBRIDC_MESSAGES");
        hybridc_need_device();
        if (!setting || !*setting)
            choice = hybridc_device.is_cuda && is_cuda_aware() ? DEVICE : HOST;
        else if (strcmp(setting, "host") == 0 || strcmp(setting, "device") == 0)
            choice = *setting == 'h' ? HOST : DEVICE;
        else
            hybridc_stop_at(NULL, "HYBRIDC_MESSAGES is '%s'; expected 'host' or 'device'", setting);
    }
    return choice == DEVICE ? IN_DEVICE_MEMORY : IN_PINNED_MEMORY;
}

// Open MPI copies device memory to the same rank in small fragments, which takes far longer than pinned
// memory.
static Side side_towards(Peer peer) {
    int is_inter = true, own = MPI_PROC_NULL;
    if (side_for_messages() == IN_PINNED_MEMORY)
        return IN_PINNED_MEMORY;
    if (peer.comm != MPI_COMM_NULL)
        MPI_Comm_test_inter(peer.comm, &is_inter);
    if (!is_inter)
        MPI_Comm_rank(peer.comm, &own);
    return peer.rank == own ? IN_PINNED_MEMORY : IN_DEVICE_MEMORY;
}

// Empty unless they may be mirrored.
static Pieces pieces_to_follow(Buffer buffer) {
    Pieces pieces = {0};
    const Range span = buffer.address == MPI_IN_PLACE ? (Range){0, 0} : hybridc_span_of(buffer);
    hybridc_lock();
    const Allocation *allocation = hybridc_allocation_from(span.start);
    const bool is_registered = allocation && overlap(allocation->range, span);
    hybridc_unlock();
    if (is_registered)
        hybridc_append_buffer(&pieces, buffer);
    return pieces;
}

static void add_use(Operation *operation, Pieces *pieces, Claim claim) {
    hybridc_sort_pieces(pieces);
    if (claim != FOR_OVERWRITING)
        hybridc_add_ranges(&operation->read, pieces);
    if (claim != FOR_READING)
        hybridc_add_ranges(&operation->written, pieces);
    hybridc_free_pieces(pieces);
}

void hybridc_uses(Operation *operation, Buffer buffer, Claim claim) {
    Pieces pieces = pieces_to_follow(buffer);
    add_use(operation, &pieces, claim);
}

// Whether the device has any of the pieces, or else whether only the device has.
static bool is_on_device(const Pieces *pieces, bool must_be_stale) {
    const Range all = hybridc_hull_of(pieces);
    FOR_EACH_ALLOCATION(allocation, all)
        FOR_EACH(Mirror *, mirror, allocation->mirrors)
            if ((*mirror)->is_on_device && overlap((*mirror)->layout.range, all) &&
                (!must_be_stale || hybridc_any_inside(&(*mirror)->stale, pieces)))
                return true;
    return false;
}

// A receive may be shorter than its buffer. In a parcel, the rest needs no download to keep its values.
static Buffer describe_message(Operation *operation, Message *message, Buffer buffer, Peer peer,
                               Claim claim) {
    Pieces pieces = peer.rank == MPI_PROC_NULL ? (Pieces){0} : pieces_to_follow(buffer);
    const size_t size = hybridc_bytes_in(&pieces);
    hybridc_lock();
    if (size > 0 && size <= LONGEST_MESSAGE &&
        (operation->is_persistent || is_on_device(&pieces, claim == FOR_READING))) {
        *message = (Message){pieces, hybridc_take_parcel(size), side_towards(peer)};
        buffer = (Buffer){hybridc_parcel_memory(message->parcel, message->side), (long)size, MPI_PACKED};
    } else {
        add_use(operation, &pieces, claim);
    }
    hybridc_unlock();
    return buffer;
}

Buffer hybridc_sends(Operation *operation, Buffer buffer, Peer peer) {
    return describe_message(operation, &operation->outgoing, buffer, peer, FOR_READING);
}

Buffer hybridc_receives(Operation *operation, Buffer buffer, Peer peer) {
    return describe_message(operation, &operation->incoming, buffer, peer, FOR_WRITING);
}

static void claim_exactly(Mirror *mirror, const RangeSet *strips, Claim claim) {
    (claim == FOR_READING ? hybridc_fetch_strips : hybridc_patch_strips)(mirror, strips);
}

static void claim_pieces(const Pieces *pieces, Claim claim) {
    RangeSet set = {0};
    hybridc_append_pieces(&set, pieces);
    hybridc_sort_pieces(&set);
    hybridc_for_each_mirror(&set, claim, claim_exactly);
    hybridc_free_pieces(&set);
}

// The one that has all of the pieces on the device, or NULL.
static Mirror *device_holding(const Pieces *pieces) {
    Mirror *mirror = hybridc_mirror_holding(hybridc_hull_of(pieces));
    return mirror && mirror->is_on_device ? mirror : NULL;
}

static void fill_parcel(const Message *message) {
    const Pieces *pieces = &message->pieces;
    Mirror *mirror = device_holding(pieces);
    if (mirror && hybridc_any_inside(&mirror->stale, pieces) &&
        !hybridc_any_inside(&mirror->patches, pieces)) {
        hybridc_pack_message(message->parcel, message->side, mirror, pieces);
        return;
    }
    claim_pieces(pieces, FOR_READING);
    char *bytes = hybridc_parcel_memory(message->parcel, IN_PINNED_MEMORY);
    FOR_EACH(Range, piece, *pieces) {
        memcpy(bytes, (const void *)piece->start, size_of(*piece));
        bytes += size_of(*piece);
    }
    if (message->side == IN_DEVICE_MEMORY)
        hybridc_move_parcel(message->parcel, hybridc_bytes_in(pieces), IN_DEVICE_MEMORY);
}

// Where host code has once read a delivery before any region did, the next ones go to the host.
static void empty_parcel(const Message *message, const Pieces *pieces) {
    Mirror *mirror = device_holding(pieces);
    if (mirror && !mirror->is_unpacked_on_host && !hybridc_keeps_host_current) {
        hybridc_unpack_message(message->parcel, message->side, mirror, pieces);
        return;
    }
    claim_pieces(pieces, FOR_OVERWRITING);
    if (message->side == IN_DEVICE_MEMORY)
        hybridc_move_parcel(message->parcel, hybridc_bytes_in(pieces), IN_PINNED_MEMORY);
    const char *bytes = hybridc_parcel_memory(message->parcel, IN_PINNED_MEMORY);
    FOR_EACH(Range, piece, *pieces) {
        memcpy((void *)piece->start, bytes, size_of(*piece));
        bytes += size_of(*piece);
    }
}

static void deliver_message(const Message *message, size_t size) {
    Pieces received = {0};
    FOR_EACH(Range, piece, message->pieces) {
        const size_t part = smaller(size, size_of(*piece));
        hybridc_append_piece(&received, (Range){piece->start, piece->start + part});
        size -= part;
    }
    if (received.count > 0)
        empty_parcel(message, &received);
    hybridc_free_pieces(&received);
}

static void lend_buffers(Operation *operation) {
    static size_t latest_loan;
    hybridc_for_each_mirror(&operation->read, FOR_READING, claim_exactly);
    if (operation->read.count + operation->written.count == 0)
        return;
    operation->loan = ++latest_loan;
    FOR_EACH(Range, range, operation->read)
        hybridc_lend(operation->loan, (void *)range->start, size_of(*range), false);
    FOR_EACH(Range, range, operation->written)
        hybridc_lend(operation->loan, (void *)range->start, size_of(*range), true);
}

void hybridc_start_operation(Operation *operation) {
    hybridc_lock();
    hybridc_device_flush(); // so that kernels run while MPI waits
    hybridc_cause.is_message = true;
    if (operation->outgoing.parcel)
        fill_parcel(&operation->outgoing);
    if (operation->incoming.parcel)
        hybridc_await_parcel(operation->incoming.parcel);
    lend_buffers(operation);
    operation->is_active = true;
    hybridc_unlock();
}

static size_t bytes_received(const MPI_Status *status) {
    int is_cancelled, count;
    MPI_Test_cancelled(status, &is_cancelled);
    MPI_Get_count(status, MPI_PACKED, &count);
    return is_cancelled || count < 0 ? 0 : (size_t)count;
}

void hybridc_complete_operation(Operation *operation, const MPI_Status *status) {
    if (!operation->is_active)
        return;
    const size_t size = operation->incoming.parcel && status ? bytes_received(status) : 0;
    hybridc_lock();
    hybridc_cause.is_message = true;
    deliver_message(&operation->incoming, size);
    hybridc_for_each_mirror(&operation->written, FOR_OVERWRITING, claim_exactly);
    if (operation->loan)
        hybridc_reclaim(operation->loan);
    operation->is_active = false;
    hybridc_unlock();
}

bool hybridc_is_idle_operation(const Operation *operation) {
    return !operation->outgoing.parcel && !operation->incoming.parcel && operation->read.count == 0 &&
           operation->written.count == 0;
}

static void free_message(Message *message) {
    if (message->parcel)
        hybridc_return_parcel(message->parcel);
    hybridc_free_pieces(&message->pieces);
}

void hybridc_free_operation(Operation *operation) {
    hybridc_lock();
    free_message(&operation->outgoing);
    free_message(&operation->incoming);
    hybridc_unlock();
    hybridc_free_pieces(&operation->read);
    hybridc_free_pieces(&operation->written);
}

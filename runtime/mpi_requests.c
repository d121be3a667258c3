// Follows operations from the call that posts them to the one that completes them.
#include "mpi_operations.h"
#include "mpi_strips.h"
#include "session.h"

#include <stdlib.h>

// Several may have one request: MPI hands out the same for all that are complete at once.
typedef struct {
    Operation operation;
    MPI_Request request; // null for the split collective of a file
    MPI_File file;
} Pending;

typedef LIST(Pending) Pendings;

// The second are those whose request the user freed while they were active.
static Pendings pendings, orphans;

static void add_pending(Pendings *list, Pending pending) {
    hybridc_lock();
    APPEND(*list, pending);
    hybridc_unlock();
}

// A call takes what it may complete out of the table, since another thread may be given the same request
// as soon as it has.
static void take_pending(Pendings *taken, MPI_Request request, MPI_File file) {
    hybridc_lock();
    for (size_t n = pendings.count; n-- > 0;)
        if (pendings.items[n].request == request && pendings.items[n].file == file) {
            APPEND(*taken, pendings.items[n]);
            pendings.items[n] = pendings.items[--pendings.count];
        }
    hybridc_unlock();
}

static void put_back(Pendings *taken, Pendings *list) {
    FOR_EACH(Pending, pending, *taken)
        if (pending->operation.is_active || pending->operation.is_persistent)
            add_pending(list, *pending);
        else
            hybridc_free_operation(&pending->operation);
    free(taken->items);
}

static void test_orphans(bool is_last_time) {
    hybridc_lock();
    Pendings taken = orphans;
    orphans = (Pendings){0};
    hybridc_unlock();
    FOR_EACH(Pending, orphan, taken) {
        int is_done;
        MPI_Status status;
        MPI_Test(&orphan->request, &is_done, &status);
        if (is_done)
            hybridc_complete_operation(&orphan->operation, &status);
        if ((is_done || is_last_time) && orphan->request != MPI_REQUEST_NULL)
            MPI_Request_free(&orphan->request);
    }
    put_back(&taken, &orphans);
}

int hybridc_after_blocking(Operation *operation, const MPI_Status *status, int result) {
    hybridc_complete_operation(operation, status);
    hybridc_free_operation(operation);
    test_orphans(false);
    return result;
}

static int follow(Operation *operation, MPI_Request request, MPI_File file, int result) {
    if (result != MPI_SUCCESS || hybridc_is_idle_operation(operation))
        return hybridc_after_blocking(operation, NULL, result);
    add_pending(&pendings, (Pending){*operation, request, file});
    return result;
}

int hybridc_after_posting(Operation *operation, const MPI_Request *request, int result) {
    return follow(operation, result == MPI_SUCCESS ? *request : MPI_REQUEST_NULL, MPI_FILE_NULL, result);
}

int hybridc_after_beginning(Operation *operation, MPI_File file, int result) {
    return follow(operation, MPI_REQUEST_NULL, file, result);
}

int hybridc_after_ending(MPI_File file, int result) {
    Pendings taken = {0};
    take_pending(&taken, MPI_REQUEST_NULL, file);
    FOR_EACH(Pending, pending, taken)
        hybridc_complete_operation(&pending->operation, NULL);
    put_back(&taken, &pendings);
    return result;
}

// A call that may complete some of a list of requests.
typedef struct {
    Pendings taken;
    MPI_Request *before;
    int count;
    MPI_Status *statuses, *own_statuses; // the first are for the call
} Completion;

static Completion before_completion(int count, MPI_Request *requests, MPI_Status *statuses,
                                    int status_count) {
    const size_t length = count > 0 ? (size_t)count : 0;
    Completion call = {
        .before = hybridc_new(length * sizeof(MPI_Request)), .count = count, .statuses = statuses};
    WILL_SET(requests, count);
    for (size_t n = 0; n < length; n++)
        take_pending(&call.taken, call.before[n] = requests[n], MPI_FILE_NULL);
    // NOLINTNEXTLINE(misc-redundant-expression): the standard lets them differ
    if (statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE)
        call.statuses = call.own_statuses = hybridc_new((length + 1) * sizeof *statuses);
    else
        WILL_SET(statuses, status_count);
    hybridc_lock();
    hybridc_device_flush();
    hybridc_unlock();
    return call;
}

// `indices` is NULL if they count from 0. Any of these numbers may be MPI_UNDEFINED.
static int after_completion(Completion *call, int done, const int *indices, int result) {
    for (int n = 0; done != MPI_UNDEFINED && n < done; n++) {
        const int index = indices ? indices[n] : n;
        if (index < 0 || index >= call->count ||
            (result == MPI_ERR_IN_STATUS && call->statuses[n].MPI_ERROR == MPI_ERR_PENDING))
            continue;
        FOR_EACH(Pending, pending, call->taken)
            if (pending->request == call->before[index])
                hybridc_complete_operation(&pending->operation, &call->statuses[n]);
    }
    put_back(&call->taken, &pendings);
    free(call->before);
    free(call->own_statuses);
    test_orphans(false);
    return result;
}

WRAPPER(Wait, MPI_Request *request, MPI_Status *status) {
    Completion call = before_completion(1, request, status, 1);
    return after_completion(&call, 1, NULL, MPI_Wait(request, call.statuses));
}

WRAPPER(Waitall, int count, MPI_Request requests[], MPI_Status *statuses) {
    Completion call = before_completion(count, requests, statuses, count);
    return after_completion(&call, count, NULL, MPI_Waitall(count, requests, call.statuses));
}

WRAPPER(Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status) {
    Completion call = before_completion(count, requests, status, 1);
    WILL_SET(index, 1);
    return after_completion(&call, 1, index, MPI_Waitany(count, requests, index, call.statuses));
}

WRAPPER(Test, MPI_Request *request, int *flag, MPI_Status *status) {
    Completion call = before_completion(1, request, status, 1);
    WILL_SET(flag, 1);
    int result = MPI_Test(request, flag, call.statuses);
    return after_completion(&call, *flag != 0, NULL, result);
}

WRAPPER(Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses) {
    Completion call = before_completion(count, requests, statuses, count);
    WILL_SET(flag, 1);
    int result = MPI_Testall(count, requests, flag, call.statuses);
    return after_completion(&call, *flag ? count : 0, NULL, result);
}

WRAPPER(Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
    Completion call = before_completion(count, requests, status, 1);
    WILL_SET(index, 1);
    WILL_SET(flag, 1);
    return after_completion(&call, 1, index, MPI_Testany(count, requests, index, flag, call.statuses));
}

#define COMPLETES_SOME(name)                                                                                 \
    WRAPPER(name, int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses) {       \
        Completion call = before_completion(count, requests, statuses, count);                               \
        WILL_SET(done, 1);                                                                                   \
        WILL_SET(indices, count);                                                                            \
        int result = MPI_##name(count, requests, done, indices, call.statuses);                              \
        return after_completion(&call, *done, indices, result);                                              \
    }

COMPLETES_SOME(Waitsome)
COMPLETES_SOME(Testsome)

WRAPPER(Request_get_status, MPI_Request request, int *flag, MPI_Status *status) {
    Completion call = before_completion(1, &request, status, 1);
    WILL_SET(flag, 1);
    int result = MPI_Request_get_status(request, flag, call.statuses);
    return after_completion(&call, *flag != 0, NULL, result);
}

// Open MPI may give a persistent request a new handle as it starts.
WRAPPER(Start, MPI_Request *request) {
    Pendings taken = {0};
    WILL_SET(request, 1);
    take_pending(&taken, *request, MPI_FILE_NULL);
    FOR_EACH(Pending, pending, taken)
        hybridc_start_operation(&pending->operation);
    int result = MPI_Start(request);
    FOR_EACH(Pending, pending, taken)
        pending->request = *request;
    put_back(&taken, &pendings);
    return result;
}

WRAPPER(Startall, int count, MPI_Request requests[]) {
    int result = MPI_SUCCESS;
    for (int n = 0; n < count && result == MPI_SUCCESS; n++)
        result = wrapped_Start(&requests[n]);
    return result;
}

// An active operation still needs its parcel, so its request lives on here.
WRAPPER(Request_free, MPI_Request *request) {
    Pendings taken = {0};
    bool is_active = false;
    WILL_SET(request, 1);
    take_pending(&taken, *request, MPI_FILE_NULL);
    FOR_EACH(Pending, pending, taken) {
        pending->operation.is_persistent = false;
        is_active |= pending->operation.is_active;
    }
    put_back(&taken, &orphans);
    if (!is_active)
        return MPI_Request_free(request);
    *request = MPI_REQUEST_NULL;
    test_orphans(false);
    return MPI_SUCCESS;
}

// A rank may learn from it that a message with a freed request has arrived.
WRAPPER(Barrier, MPI_Comm comm) {
    Operation operation = {0};
    hybridc_start_operation(&operation);
    return hybridc_after_blocking(&operation, NULL, MPI_Barrier(comm));
}

WRAPPER(Finalize, void) {
    test_orphans(true);
    return MPI_Finalize();
}

// Some launchers leave the other ranks waiting for one that merely exits.
static void abort_job(void) {
    int has_started, has_ended;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (has_started && !has_ended)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

__attribute__((constructor(101))) static void start_exchanging(void) {
    static const Exchanger exchanger = {hybridc_claim_strips, hybridc_send_strips, hybridc_new_mark,
                                        hybridc_drop_trails};
    hybridc_exchanger = &exchanger;
    hybridc_end_job = abort_job;
}

// MPI-IO. A read may stop at the end of the file, so the rest of its buffer must be current too.
#include "mpi_operations.h"

static Operation start_file_operation(Buffer buffer, Claim claim) {
    Operation operation = {0};
    hybridc_uses(&operation, buffer, claim);
    hybridc_start_operation(&operation);
    return operation;
}

// `place` is the parameters that say where in which file, and `at` the same as arguments.

#define BLOCKING_ACCESS(name, Address, claim, place, at)                                                     \
    WRAPPER(File_##name, UNWRAP place, Address address, int count, MPI_Datatype type, MPI_Status *status) {  \
        Operation operation = start_file_operation(BUFFER(address, count, type), claim);                     \
        WILL_SET(status, status != MPI_STATUS_IGNORE);                                                       \
        return hybridc_after_blocking(&operation, NULL,                                                      \
                                      MPI_File_##name(UNWRAP at, address, count, type, status));             \
    }

#define IMMEDIATE_ACCESS(name, Address, claim, place, at)                                                    \
    WRAPPER(File_i##name, UNWRAP place, Address address, int count, MPI_Datatype type,                       \
            MPI_Request *request) {                                                                          \
        Operation operation = start_file_operation(BUFFER(address, count, type), claim);                     \
        WILL_SET(request, 1);                                                                                \
        return hybridc_after_posting(&operation, request,                                                    \
                                     MPI_File_i##name(UNWRAP at, address, count, type, request));            \
    }

#define SPLIT_ACCESS(name, Address, claim, place, at)                                                        \
    WRAPPER(File_##name##_begin, UNWRAP place, Address address, int count, MPI_Datatype type) {              \
        Operation operation = start_file_operation(BUFFER(address, count, type), claim);                     \
        return hybridc_after_beginning(&operation, file,                                                     \
                                       MPI_File_##name##_begin(UNWRAP at, address, count, type));            \
    }                                                                                                        \
    WRAPPER(File_##name##_end, MPI_File file, Address address, MPI_Status *status) {                         \
        WILL_SET(status, status != MPI_STATUS_IGNORE);                                                       \
        return hybridc_after_ending(file, MPI_File_##name##_end(file, address, status));                     \
    }

#define BOTH_WAYS(define, suffix, place, at)                                                                 \
    define(read##suffix, void *, FOR_WRITING, place, at)                                                     \
        define(write##suffix, const void *, FOR_READING, place, at)
#define AT_POINTER(define, suffix) BOTH_WAYS(define, suffix, (MPI_File file), (file))
#define AT_OFFSET(define, suffix)                                                                            \
    BOTH_WAYS(define, suffix, (MPI_File file, MPI_Offset offset), (file, offset))

AT_POINTER(BLOCKING_ACCESS, )
AT_POINTER(BLOCKING_ACCESS, _all)
AT_POINTER(BLOCKING_ACCESS, _shared)
AT_POINTER(BLOCKING_ACCESS, _ordered)
AT_OFFSET(BLOCKING_ACCESS, _at)
AT_OFFSET(BLOCKING_ACCESS, _at_all)

AT_POINTER(IMMEDIATE_ACCESS, )
AT_POINTER(IMMEDIATE_ACCESS, _shared)
AT_OFFSET(IMMEDIATE_ACCESS, _at)
#if MPI_VERSION > 3 || MPI_SUBVERSION > 0
AT_POINTER(IMMEDIATE_ACCESS, _all)
AT_OFFSET(IMMEDIATE_ACCESS, _at_all)
#endif

AT_POINTER(SPLIT_ACCESS, _all)
AT_POINTER(SPLIT_ACCESS, _ordered)
AT_OFFSET(SPLIT_ACCESS, _at_all)

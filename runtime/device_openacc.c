// The OpenACC device. The OpenACC runtime itself stops the program when a call fails.
#include "device.h"
#include "hybridc_records.h"
#include "profile.h"
#include "ranks.h"
#include "strands.h"

#include <openacc.h>
#include <stdlib.h>

// OpenACC cannot tell. This is about what a large GPU holds.
enum { GPU_THREADS = 256 << 10 };
enum { WARP = 32 };

_Static_assert(HYBRIDC_QUEUE >= 0 || HYBRIDC_QUEUE == (int)acc_async_sync, "the queue must be valid");

static acc_device_t device_type;
static int device_number;
static double *launch_milliseconds, launch_start;

// The current device is a property of each host thread.
static void attach(void) {
    static _Thread_local bool is_attached;
    if (!is_attached)
        acc_set_device_num(device_number, device_type);
    is_attached = true;
}

const char *hybridc_device_start(DeviceFacts *facts) {
    if (acc_get_device_type() == acc_device_none)
        acc_set_device_type(acc_device_default);
    device_type = acc_get_device_type();
    // The ranks of a node take the visible GPUs in turn, unless another than the first has been chosen.
    device_number = acc_get_device_num(device_type);
    if (device_number == 0 && !getenv("ACC_DEVICE_NUM"))
        device_number = hybridc_node_rank() % acc_get_num_devices(device_type);
    attach();
    *facts = (DeviceFacts){
        .name = "the host, since OpenACC found no GPU", .memory = SIZE_MAX / 4, .threads = 1024};
    if (device_type == acc_device_host)
        return NULL;
    const char *name = acc_get_property_string(device_number, device_type, acc_property_name);
    size_t memory = acc_get_property(device_number, device_type, acc_property_free_memory);
    *facts = (DeviceFacts){name ? name : "a GPU", true, memory ? memory : facts->memory, GPU_THREADS, false};
    // GCC allocates the arguments of each launch. A small block that stays keeps the driver's page for such
    // blocks mapped, even once arrays have filled the device.
    return acc_malloc(256) ? NULL : "it has no free memory";
}

// On the host, acc_malloc stops the program if it fails, and aligns no better than malloc.
void *hybridc_device_allocate(size_t size) {
    attach();
    void *memory = device_type == acc_device_host ? aligned_alloc(256, size) : acc_malloc(size);
    if (memory)
        hybridc_device_zero(memory, size);
    return memory;
}

void hybridc_device_free(void *memory) {
    attach();
    if (device_type == acc_device_host)
        free(memory);
    else
        acc_free(memory);
}

// OpenACC has no call that pins memory.
void *hybridc_device_pin(size_t size) {
    return hybridc_new(size);
}

void hybridc_device_upload(void *device, const void *pinned, size_t size) {
    attach();
    acc_memcpy_to_device_async(device, (void *)pinned, size, HYBRIDC_QUEUE);
}

void hybridc_device_download(void *pinned, const void *device, size_t size) {
    attach();
    acc_memcpy_from_device_async(pinned, (void *)device, size, HYBRIDC_QUEUE);
}

void hybridc_device_zero(void *memory, size_t size) {
    uint64_t *words = memory;
    size_t count = size / sizeof *words;
    attach();
#pragma acc parallel loop gang vector deviceptr(words) async(HYBRIDC_QUEUE)
    for (size_t n = 0; n < count; n++)
        words[n] = 0;
}

#pragma acc routine seq
static inline void copy_word(char *to, const char *from, size_t size) {
    if (size == 8)
        *(uint64_t *)to = *(const uint64_t *)from;
    else if (size == 4)
        *(uint32_t *)to = *(const uint32_t *)from;
    else if (size == 2)
        *(uint16_t *)to = *(const uint16_t *)from;
    else
        *to = *from;
}

// A warp runs across rows, and the next few read on along the same rows, which they find in the cache.
void hybridc_device_transpose(const Transposition *job) {
    char *linear = job->linear, *matrix = job->matrix;
    size_t size = job->word, row_words = job->row_words, element_words = job->element_words;
    size_t pitch = job->pitch, first = job->first, count = job->count;
    size_t first_row = first / row_words, last_row = (first + count - 1) / row_words;
    size_t total = ((last_row - first_row) / WARP + 1) * WARP * row_words;
    int is_toward_matrix = job->is_toward_matrix;
    attach();
#pragma acc parallel loop gang vector deviceptr(linear, matrix) async(HYBRIDC_QUEUE)
    for (size_t n = 0; n < total; n++) {
        size_t row = first_row + n / WARP / row_words * WARP + n % WARP, word = n / WARP % row_words;
        size_t index = row * row_words + word - first;
        size_t cell = (word / element_words * pitch + row) * element_words + word % element_words;
        if (index < count && is_toward_matrix)
            copy_word(matrix + cell * size, linear + index * size, size);
        else if (index < count)
            copy_word(linear + index * size, matrix + cell * size, size);
    }
}

// GCC lacks acc_memcpy_device. A matrix of one level is in the host's order.
void hybridc_device_copy(void *to, const void *from, size_t size) {
    size_t all = (uintptr_t)to | (uintptr_t)from | size | 8, word = all & -all;
    hybridc_device_transpose(&(Transposition){.linear = to,
                                              .matrix = (void *)from,
                                              .word = word,
                                              .element_words = 1,
                                              .row_words = 1,
                                              .count = size / word});
}

void hybridc_device_copy_strands(const Transposition *job, const Strand *strands, size_t count) {
    char *linear = job->linear, *matrix = job->matrix;
    size_t size = job->word, row_words = job->row_words, element_words = job->element_words;
    size_t pitch = job->pitch, total = job->count;
    int is_toward_matrix = job->is_toward_matrix;
    attach();
#pragma acc parallel loop gang vector deviceptr(linear, matrix, strands) async(HYBRIDC_QUEUE)
    for (size_t n = 0; n < total; n++) {
        char *cell = matrix + word_in_matrix(n, strands, count, row_words, element_words, pitch) * size;
        copy_word(is_toward_matrix ? cell : linear + n * size, is_toward_matrix ? linear + n * size : cell,
                  size);
    }
}

// OpenACC has no events, so each mark stands for all work, and nothing overtakes.

void hybridc_device_overtake(int mark) {
    (void)mark;
}

void hybridc_device_rejoin(void) {
}

void hybridc_device_await_overtakers(void) {
    hybridc_device_wait();
}

void hybridc_device_flush(void) {
}

void hybridc_device_mark(int mark) {
    (void)mark;
}

void hybridc_device_await(int mark) {
    (void)mark;
    hybridc_device_wait();
}

void hybridc_device_wait(void) {
    attach();
    acc_wait(HYBRIDC_QUEUE);
}

void hybridc_device_launching(double *milliseconds) {
    attach();
    launch_milliseconds = milliseconds;
    if (milliseconds) {
        hybridc_device_wait();
        launch_start = hybridc_milliseconds();
    }
}

void hybridc_device_launched(void) {
    if (launch_milliseconds) {
        hybridc_device_wait();
        *launch_milliseconds += hybridc_milliseconds() - launch_start;
    }
}

// Only CUDA has a profiler that takes names.
void hybridc_device_open_range(const char *name) {
    (void)name;
}

void hybridc_device_close_range(void) {
}

// A thread loads all its words before it stores any, which keeps enough loads in flight.
void hybridc_device_stream(void *to, const void *from, size_t size) {
    enum { PARTS = 4 };
    uint64_t *target = to;
    const uint64_t *source = from;
    size_t part = size / sizeof *source / PARTS;
    attach();
#pragma acc parallel loop gang worker vector num_workers(8) deviceptr(target, source) async(HYBRIDC_QUEUE)
    for (size_t n = 0; n < part; n++) {
        uint64_t a = source[n], b = source[n + part], c = source[n + 2 * part], d = source[n + 3 * part];
        target[n] = a;
        target[n + part] = b;
        target[n + 2 * part] = c;
        target[n + 3 * part] = d;
    }
}

// Only `emulate` spends time on that.
void hybridc_device_spoil(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

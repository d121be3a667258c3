// A device in host memory, as unforgiving as possible: whatever nothing should read is poisoned, and
// threads run in a shuffled order.
#include "device.h"
#include "emulate.h"
#include "strands.h"

enum { BLOCK_ALIGNMENT = 256 };

static uint64_t launch_count;
static double *launch_milliseconds, launch_start;

const char *hybridc_device_start(DeviceFacts *facts) {
    *facts = (DeviceFacts){.name = "an emulated GPU", .memory = SIZE_MAX / 4, .threads = 1024};
    return NULL;
}

// The address that calloc gave is kept just before the block.
void *hybridc_device_allocate(size_t size) {
    char *memory = calloc(1, size + BLOCK_ALIGNMENT);
    if (!memory)
        return NULL;
    void **block = (void **)(memory + BLOCK_ALIGNMENT - (uintptr_t)memory % BLOCK_ALIGNMENT);
    block[-1] = memory;
    return block;
}

void hybridc_device_free(void *memory) {
    free(((void **)memory)[-1]);
}

void *hybridc_device_pin(size_t size) {
    return hybridc_new(size);
}

void hybridc_device_upload(void *device, const void *pinned, size_t size) {
    memcpy(device, pinned, size);
}

void hybridc_device_download(void *pinned, const void *device, size_t size) {
    memcpy(pinned, device, size);
}

void hybridc_device_copy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

void hybridc_device_zero(void *memory, size_t size) {
    memset(memory, 0, size);
}

void hybridc_device_transpose(const Transposition *job) {
    size_t element = job->element_words * job->word, column = job->row_words / job->element_words;
    size_t row = job->first / job->row_words, level = job->first % job->row_words / job->element_words;
    size_t byte = job->first % job->element_words * job->word;
    char *linear = job->linear;
    for (size_t left = job->count * job->word; left > 0; byte = 0) {
        char *cell = (char *)job->matrix + (level * job->pitch + row) * element + byte;
        size_t size = smaller(element - byte, left);
        memcpy(job->is_toward_matrix ? cell : linear, job->is_toward_matrix ? linear : cell, size);
        linear += size;
        left -= size;
        if (++level == column) {
            level = 0;
            row++;
        }
    }
}

void hybridc_device_copy_strands(const Transposition *job, const Strand *strands, size_t count) {
    for (size_t n = 0; n < job->count; n++) {
        char *linear = (char *)job->linear + n * job->word;
        char *cell =
            (char *)job->matrix +
            word_in_matrix(n, strands, count, job->row_words, job->element_words, job->pitch) * job->word;
        memcpy(job->is_toward_matrix ? cell : linear, job->is_toward_matrix ? linear : cell, job->word);
    }
}

// All work is done by the time it is queued, so there is nothing to wait for.

void hybridc_device_overtake(int mark) {
    (void)mark;
}

void hybridc_device_rejoin(void) {
}

void hybridc_device_await_overtakers(void) {
}

void hybridc_device_flush(void) {
}

void hybridc_device_mark(int mark) {
    (void)mark;
}

void hybridc_device_await(int mark) {
    (void)mark;
}

void hybridc_device_wait(void) {
}

void hybridc_device_launching(double *milliseconds) {
    launch_count++;
    hybridc_start_bounds();
    hybridc_start_races();
    launch_milliseconds = milliseconds;
    if (milliseconds)
        launch_start = hybridc_milliseconds();
}

void hybridc_device_launched(void) {
    if (launch_milliseconds)
        *launch_milliseconds += hybridc_milliseconds() - launch_start;
}

// Only CUDA has a profiler that takes names.
void hybridc_device_open_range(const char *name) {
    (void)name;
}

void hybridc_device_close_range(void) {
}

void hybridc_device_stream(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

// A NaN as a float or a double, and a large negative number as an int.
void hybridc_poison(void *memory, size_t size) {
    static const unsigned char pattern[] = {0xf7, 0xff, 0xf7};
    size_t done = smaller(size, 2);
    memcpy(memory, pattern + (uintptr_t)memory % 2, done);
    for (; done < size; done *= 2)
        memcpy((char *)memory + done, memory, smaller(done, size - done));
}

void hybridc_device_spoil(void *memory, size_t size) {
    hybridc_poison(memory, size);
}

// Each round permutes the numbers below a power of two. Repeating it until the number is in range again
// permutes the range.
long hybridc_shuffled(long n, long total) {
    if (total < 2 || n < 0 || n >= total)
        return n;
    int bits = 64 - __builtin_clzll((uint64_t)total - 1);
    uint64_t mask = ((uint64_t)1 << bits) - 1, key = launch_count * 0x9e3779b97f4a7c15u, number = (uint64_t)n;
    do {
        for (int round = 1; round <= 3; round++) {
            number = (number * 0xd1342543de82ef95u + (key >> 13 * round)) & mask;
            number ^= number >> (bits / 2 + 1);
        }
    } while (number >= (uint64_t)total);
    return (long)number;
}

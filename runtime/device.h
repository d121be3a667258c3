// What each device API supplies. All work goes on one queue, in order, and may finish after the call
// returns. Callers hold the runtime's lock, but need not be the thread that started the device.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    bool is_gpu;
    size_t memory; // the free bytes
    long threads;  // how many can be resident at once
    bool is_cuda;
} DeviceFacts;

// Returns NULL, or why the device cannot be used.
const char *hybridc_device_start(DeviceFacts *facts);

// Zeroed memory, aligned to 256 bytes, or NULL if there is too little. `size` is a multiple of 256.
void *hybridc_device_allocate(size_t size);
void hybridc_device_free(void *memory);

// Host memory for uploads and downloads, which is never freed.
void *hybridc_device_pin(size_t size);

void hybridc_device_upload(void *device, const void *pinned, size_t size);
void hybridc_device_download(void *pinned, const void *device, size_t size);
void hybridc_device_copy(void *to, const void *from, size_t size);

// `memory` and `size` are multiples of 8.
void hybridc_device_zero(void *memory, size_t size);

// A copy, either way, between words in the host's order and their places in a transposed matrix.
typedef struct {
    void *linear;         // the first word that is copied
    void *matrix;         // level 0 of row 0
    size_t word;          // in bytes: 1, 2, 4 or 8
    size_t element_words; // in one element
    size_t row_words;     // in one row of the host
    size_t pitch;         // in elements
    size_t first, count;  // the words to copy, numbered in the host's order from level 0 of row 0
    bool is_toward_matrix;
} Transposition;

void hybridc_device_transpose(const Transposition *job);

// The same for the words that a table on the device names; see strands.h. The job's `first` is not used.
struct Strand;
void hybridc_device_copy_strands(const Transposition *job, const struct Strand *strands, size_t count);

// hybridc_device_await returns once all work before the latest hybridc_device_mark of that number is done.
// The first marks are for the ring of transfer buffers, and the rest for mirrors.
enum { DEVICE_MARKS = 4, MIRROR_MARKS = 60 };
void hybridc_device_mark(int mark);
void hybridc_device_await(int mark);

// The uploads, downloads and copies of strands between these two may overtake the work that was queued after
// the mark. Later work follows them. The third waits for them alone.
void hybridc_device_overtake(int mark);
void hybridc_device_rejoin(void);
void hybridc_device_await_overtakers(void);

// Starts the work that has been held back. The device need not have been started.
void hybridc_device_flush(void);

// Waits for all work.
void hybridc_device_wait(void);

// These stand around a launch. Unless `milliseconds` is NULL, its time is added there by the next wait.
void hybridc_device_launching(double *milliseconds);
void hybridc_device_launched(void);

// These stand around a named stretch of work, for the vendor's profiler. They nest.
void hybridc_device_open_range(const char *name);
void hybridc_device_close_range(void);

// The fastest copy that the device has. The addresses and the size are multiples of 256.
void hybridc_device_stream(void *to, const void *from, size_t size);

// Says that nothing may read this memory, of the host or the device, before writing it.
void hybridc_device_spoil(void *memory, size_t size);

// Supplied to the device: stops the program after a call has failed.
__attribute__((noreturn)) void hybridc_device_failed(const char *action, const char *cause);

#ifdef __cplusplus
}
#endif

// The device starts with the first region or the first reading of a clock, so no timer of the user's
// includes the start.
#include "session.h"

#include "hybridc.h"
#include "pool.h"
#include "profile.h"
#include "transfer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

DeviceFacts hybridc_device;
const char *hybridc_latest_kernel, *hybridc_latest_stray;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int lock_depth;

static bool has_tried;
static const char *start_problem;
static pid_t owner;

void hybridc_lock(void) {
    if (lock_depth++ == 0)
        pthread_mutex_lock(&mutex);
}

void hybridc_unlock(void) {
    if (--lock_depth == 0)
        pthread_mutex_unlock(&mutex);
}

// The arrays must be far larger than the cache, so a device without room for them gives no figure.
static void measure_bandwidth(void) {
    enum { COPIES = 5, LARGEST = 1 << 30, SMALLEST = 1 << 28 };
    size_t size = LARGEST;
    char *memory = NULL;
    while (size >= SMALLEST && !(memory = hybridc_try_to_take(2 * size)))
        size /= 2;
    for (int n = 0; memory && n < COPIES; n++) {
        double milliseconds = 0, for_nothing = 0;
        hybridc_device_launching(&milliseconds);
        hybridc_device_stream(memory + size, memory, size);
        hybridc_device_launched();
        // Queued behind the copy, an empty interval shows what timing itself costs the device.
        hybridc_device_launching(&for_nothing);
        hybridc_device_launched();
        hybridc_device_wait();
        hybridc_record_copy(2 * size, milliseconds, for_nothing);
    }
    if (memory)
        hybridc_give_back(memory, 2 * size);
}

// A kernel's failure must not go unseen. A forked child has no device to ask.
static void wait_at_exit(void) {
    if (getpid() != owner)
        return;
    hybridc_lock();
    hybridc_device_wait();
    if (hybridc_is_profiling && hybridc_device.is_gpu)
        measure_bandwidth();
    hybridc_unlock();
}

static bool try_to_start(void) {
    if (has_tried)
        return !start_problem;
    has_tried = true;
    start_problem = hybridc_device_start(&hybridc_device);
    if (start_problem)
        return false;
    size_t limit = hybridc_size_setting("HYBRIDC_DEVICE_MEMORY", hybridc_device.memory);
    hybridc_device.memory = smaller(hybridc_device.memory, limit);
    hybridc_record_device(hybridc_device.name, hybridc_device.is_gpu);
    hybridc_start_transfers();
    owner = getpid();
    atexit(wait_at_exit); // after the start, so that it runs before the driver's own handler
    return true;
}

void hybridc_need_device(void) {
    if (!try_to_start())
        hybridc_stop("no GPU can be used: %s. To run without one, translate for 'openmp' or 'emulate'",
                     start_problem);
}

void hybridc_wait(void) {
    hybridc_lock();
    if (try_to_start())
        hybridc_device_wait();
    hybridc_unlock();
}

void hybridc_device_failed(const char *action, const char *cause) {
    if (!hybridc_latest_kernel)
        hybridc_stop("the device failed to %s: %s", action, cause);
    char note[400] = "the 'emulate' target finds the line of a bad access";
    if (hybridc_latest_stray)
        snprintf(note, sizeof note, "the extent of '%s' is unknown; state its shape with domainDependant",
                 hybridc_latest_stray);
    hybridc_stop_with_note(hybridc_running_site, NULL, note,
                           "the device failed to %s: %s (the latest kernel is %s)", action, cause,
                           hybridc_latest_kernel);
}

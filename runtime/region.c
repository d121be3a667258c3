// The start and end of a region, and its launches. The region holds the lock throughout.
#include "binding.h"
#include "kernel_log.h"
#include "scratch.h"
#include "session.h"

#include <errno.h>
#include <stdatomic.h>

static _Atomic(HybridcRegion *) running;
static int launch_count, saved_errno;
static double counted_bytes; // of the next launch

void hybridc_begin(HybridcRegion *region) {
    HybridcRegion *other = NULL;
    if (!atomic_compare_exchange_strong(&running, &other, region))
        hybridc_stop_with_note(&region->site, &other->site, "this is the region that is running",
                               "a region starts while another is running; only one host thread at a time may "
                               "run regions");
    hybridc_lock();
    saved_errno = errno;
    hybridc_running_site = &region->site;
    hybridc_cause = (Cause){.file = region->site.file, .line = region->site.line, .is_region = true};
    hybridc_need_device();
    hybridc_device_open_range(region->site.text);
    hybridc_start_binding(region);
    launch_count = 0;
    counted_bytes = 0;
}

void hybridc_end(void) {
    hybridc_end_binding();
    hybridc_end_scratch();
    Outcome outcome = hybridc_end_log();
    hybridc_device_close_range();
    hybridc_running_site = NULL;
    errno = saved_errno;
    atomic_store_explicit(&running, NULL, memory_order_release);
    hybridc_unlock();
    hybridc_act_on(outcome); // last, since exit handlers may run regions
}

void hybridc_count_bytes(const void *array, double bytes) {
    const Allocation *allocation = hybridc_allocation_at((uintptr_t)array);
    double most = allocation ? (double)size_of(allocation->range) : bytes;
    counted_bytes += bytes < most ? bytes : most;
}

// Returns where the launch's time goes.
static double *record_launch(KernelRecord *kernel) {
    const GeneralRecord *general = hybridc_running_general();
    hybridc_record_launch(kernel);
    kernel->bytes += counted_bytes;
    kernel->general_bytes += general ? counted_bytes : 0;
    counted_bytes = 0;
    if (!general)
        return &kernel->milliseconds;
    kernel->general = general;
    kernel->general_launches++;
    return &kernel->general_milliseconds;
}

void hybridc_launching(HybridcKernel *kernel) {
    if (!kernel->state)
        kernel->state = hybridc_record_kernel(kernel->name, hybridc_running_site);
    hybridc_renew_binding();
    hybridc_set_launch(launch_count++);
    hybridc_device_launching(hybridc_is_profiling ? record_launch(kernel->state) : NULL);
}

void hybridc_launched(HybridcKernel *kernel) {
    hybridc_latest_kernel = kernel->name;
    hybridc_device_launched();
}

void hybridc_check_size(const HybridcSite *site, long iterations, long size) {
    if (iterations > size)
        hybridc_stop_at(site, "the loop has %ld iterations, but its domSize '%s' is %ld", iterations,
                        site->text, size);
}

// Times the regions of the `openmp` target for the profile.
#include "hybridc.h"
#include "hybridc_cpu_launch.h"
#include "profile.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST(KernelRecord *) regions;

static KernelRecord *record_of(const char *name) {
    FOR_EACH(KernelRecord *, region, regions)
        if (strcmp((*region)->name, name) == 0)
            return *region;
    return APPEND(regions, hybridc_record_kernel(name, NULL));
}

double hybridc_cpu_start(void) {
    return hybridc_is_profiling ? hybridc_milliseconds() : 0;
}

void hybridc_cpu_stop(const char *region, double start) {
    if (!hybridc_is_profiling)
        return;
    double milliseconds = hybridc_milliseconds() - start;
    pthread_mutex_lock(&mutex);
    KernelRecord *record = record_of(region);
    record->launches++;
    record->milliseconds += milliseconds;
    pthread_mutex_unlock(&mutex);
}

void hybridc_cpu_refused(const HybridcSite *region, const char *reason) {
    if (!hybridc_is_profiling)
        return;
    pthread_mutex_lock(&mutex);
    hybridc_record_general(region, reason)->runs++;
    pthread_mutex_unlock(&mutex);
}

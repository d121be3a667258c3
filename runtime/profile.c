#define _DEFAULT_SOURCE
#include "profile_report.h"
#include "ranks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

bool hybridc_is_profiling;
_Thread_local Cause hybridc_cause;

static char *json_path; // NULL for a table on stderr
static long launches;
static double timing_overhead;
static Profile profile = {.device = "the host"};

double hybridc_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static const char *copy_of(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(hybridc_new(size), text, size);
}

// The driver frees its own string before the report is written.
void hybridc_record_device(const char *name, bool is_gpu) {
    profile.device = copy_of(name);
    profile.is_on_gpu = is_gpu;
}

void hybridc_record_copy(size_t bytes, double milliseconds, double overhead) {
    if (profile.bandwidth == 0 || overhead < timing_overhead)
        timing_overhead = overhead;
    milliseconds -= overhead;
    if (milliseconds > 0 && (double)bytes / milliseconds > profile.bandwidth)
        profile.bandwidth = (double)bytes / milliseconds;
}

KernelRecord *hybridc_record_kernel(const char *name, const HybridcSite *region) {
    KernelRecord *kernel = hybridc_new(sizeof *kernel);
    *kernel = (KernelRecord){.name = name, .region = region};
    return APPEND(profile.kernels, kernel);
}

void hybridc_record_launch(KernelRecord *kernel) {
    kernel->launches++;
    launches++;
}

GeneralRecord *hybridc_record_general(const HybridcSite *region, const char *reason) {
    FOR_EACH(GeneralRecord *, general, profile.generals)
        if ((*general)->region == region && strcmp((*general)->reason, reason) == 0)
            return *general;
    GeneralRecord *general = hybridc_new(sizeof *general);
    *general = (GeneralRecord){region, copy_of(reason), 0};
    return APPEND(profile.generals, general);
}

static bool is_namesake(const ArrayRecord *array, const char *name, long object) {
    return array->object == object && (name ? array->name && strcmp(array->name, name) == 0 : !array->name);
}

// The rows of a table are many and have no names, so all but the first few share a record.
ArrayRecord *hybridc_record_array(const char *name, long object) {
    static ArrayRecord unreported;
    if (!hybridc_is_profiling)
        return &unreported;
    enum { MOST_UNNAMED = 16 };
    int namesakes = 0;
    FOR_EACH(ArrayRecord *, array, profile.arrays)
        if (is_namesake(*array, name, object) &&
            (!(*array)->is_in_use || (!name && ++namesakes == MOST_UNNAMED))) {
            (*array)->is_in_use = true;
            return *array;
        }
    ArrayRecord *array = hybridc_new(sizeof *array);
    *array = (ArrayRecord){.name = name, .object = object, .is_in_use = true};
    return APPEND(profile.arrays, array);
}

static TransferRecord *transfer_of(ArrayRecord *array, Cause cause, bool is_upload) {
    cause.file = cause.file ? cause.file : "";
    FOR_EACH(TransferRecord, transfer, array->transfers)
        if (transfer->is_upload == is_upload && same_cause(transfer->cause, cause))
            return transfer;
    cause.file = copy_of(cause.file); // its library may be unloaded
    APPEND(array->transfers, (TransferRecord){.cause = cause, .is_upload = is_upload});
    return LIST_END(array->transfers) - 1;
}

void hybridc_record_transfer(ArrayRecord *array, Cause cause, bool is_upload, size_t bytes,
                             double milliseconds) {
    TransferRecord *transfer = transfer_of(array, cause, is_upload);
    transfer->occasions += transfer->copies == 0 || transfer->latest_launch != launches;
    transfer->latest_launch = launches;
    transfer->copies++;
    transfer->bytes += bytes;
    transfer->milliseconds += milliseconds;
}

// No kernel takes no time, whatever the noise says.
static void deduct_overhead(double *milliseconds, long count) {
    double overhead = timing_overhead * (double)count, most = 0.9 * *milliseconds;
    *milliseconds -= overhead < most ? overhead : most;
}

static void report(void) {
    FOR_EACH(KernelRecord *, item, profile.kernels) {
        KernelRecord *kernel = *item;
        deduct_overhead(&kernel->milliseconds, kernel->launches - kernel->general_launches);
        deduct_overhead(&kernel->general_milliseconds, kernel->general_launches);
    }
    if (!json_path) {
        hybridc_print_profile(&profile);
        return;
    }
    FILE *file = fopen(json_path, "w");
    if (file)
        hybridc_write_profile(&profile, file);
    if (!file || ferror(file) || fclose(file) != 0)
        hybridc_stop_at(NULL, "cannot write the profile '%s': %s", json_path, strerror(errno));
}

// The program may change its working folder before it ends. A rank's number goes before the extension.
static char *own_path(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *dot = strrchr(name, '.');
    const char *extension = dot && dot > name ? dot : name + strlen(name);
    char rank[16] = "";
    if (hybridc_job_rank() >= 0)
        snprintf(rank, sizeof rank, ".%d", hybridc_job_rank());
    char folder[4096];
    bool is_relative = path[0] != '/' && getcwd(folder, sizeof folder);
    size_t size = sizeof folder + strlen(path) + sizeof rank;
    char *result = hybridc_new(size);
    snprintf(result, size, "%s%s%.*s%s%s", is_relative ? folder : "", is_relative ? "/" : "",
             (int)(extension - path), path, rank, extension);
    return result;
}

// External, so that the runtime of each shared library calls the one copy that is in use.
void hybridc_start_profile(void) {
    const char *setting = getenv("HYBRIDC_PROFILE");
    if (hybridc_is_profiling || !setting || !*setting || strcmp(setting, "0") == 0)
        return;
    hybridc_is_profiling = true;
    if (strcmp(setting, "1") != 0)
        json_path = own_path(setting);
    atexit(report);
}

// Registered first, the report runs after the user's exit handlers.
__attribute__((constructor(101))) static void start_profile(void) {
    hybridc_start_profile();
}

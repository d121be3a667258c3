// Picks what is most worth mending, by the time that it could save.
#include "profile_report.h"

#include <stdarg.h>
#include <stdlib.h>

// Without a GPU, times mean nothing, and these rank the advice: bytes a millisecond, and milliseconds.
static const double typical_bus = 1e7, typical_memory = 2e9, typical_latency = 0.01;

// A kernel with this share of the bandwidth has little left to give.
static const double good_share = 0.75;

// Of all kernels' time.
static const double negligible_share = 0.005;

// A start and an end may each copy an array. More than that happens in a loop.
enum { MOST_HARMLESS_COPIES = 2 };
enum { MOST_NAMES = 4, LONGEST_NAMES = 160, LARGEST_PIECE = 4096, WIDEST_GAP = 3 };

typedef struct {
    const Profile *profile;
    Advice *best;
    int count;
    double least_gain;
} Ranking;

typedef struct {
    const ArrayRecord *array;
    const TransferRecord *transfer;
    int number;
} Movement;

// What one line, or one loop, moves again and again.
typedef struct {
    Cause cause;
    int last_line;
    long copies;
    double bytes, milliseconds;
    bool is_foreign, has_bulk, has_downloads;
    int arrays;
    char names[LONGEST_NAMES];
} Traffic;

__attribute__((format(printf, 5, 6))) static void offer(Ranking *ranking, double gain, const char *file,
                                                        int line, const char *format, ...) {
    int place = ranking->count;
    while (place > 0 && ranking->best[place - 1].gain < gain)
        place--;
    if (place == MOST_ADVICE || gain <= ranking->least_gain)
        return;
    ranking->count += ranking->count < MOST_ADVICE;
    Advice *advice = &ranking->best[place];
    memmove(advice + 1, advice, (size_t)(ranking->count - 1 - place) * sizeof *advice);
    *advice = (Advice){.file = file, .line = line, .gain = gain};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(advice->text, sizeof advice->text, format, arguments);
    va_end(arguments);
}

static bool is_bulk(const TransferRecord *transfer) {
    return transfer->bytes / (size_t)transfer->occasions > LARGEST_PIECE;
}

static int by_line(const void *a, const void *b) {
    const Movement *first = a, *second = b;
    Cause one = first->transfer->cause, other = second->transfer->cause;
    int order = strcmp(one.file, other.file);
    order = order ? order : one.line - other.line;
    return order ? order : first->number - second->number;
}

// Sweeps on neighbouring lines are taken for one loop, which should not fill the whole list.
static bool continues(const Traffic *traffic, const TransferRecord *transfer) {
    Cause cause = transfer->cause;
    int gap = traffic->has_bulk && is_bulk(transfer) && !cause.is_region ? WIDEST_GAP : 0;
    return cause.is_region == traffic->cause.is_region && strcmp(cause.file, traffic->cause.file) == 0 &&
           cause.line <= traffic->last_line + gap;
}

static void add_name(Traffic *traffic, const ArrayRecord *array) {
    char quoted[LONGEST_NAMES];
    snprintf(quoted, sizeof quoted, "'%s'", array_name(array));
    if (strstr(traffic->names, quoted))
        return;
    size_t used = strlen(traffic->names);
    if (++traffic->arrays <= MOST_NAMES)
        snprintf(traffic->names + used, LONGEST_NAMES - used, "%s'%s'", used ? ", " : "", array_name(array));
    else if (traffic->arrays == MOST_NAMES + 1)
        snprintf(traffic->names + used, LONGEST_NAMES - used, " and others");
}

static void add_transfer(Traffic *traffic, const ArrayRecord *array, const TransferRecord *transfer) {
    traffic->last_line = transfer->cause.line;
    traffic->copies += transfer->copies;
    traffic->bytes += (double)transfer->bytes;
    traffic->milliseconds += transfer->milliseconds;
    traffic->is_foreign |= array->is_foreign;
    traffic->has_bulk |= is_bulk(transfer);
    traffic->has_downloads |= !transfer->is_upload;
    add_name(traffic, array);
}

static const char *remedy_for(const Traffic *traffic) {
    if (traffic->cause.is_region)
        return traffic->is_foreign ? "allocate in a file that hybridc translates, so that the data can stay"
                                   : "keep the array between steps, and fill it in a region";
    if (traffic->has_bulk)
        return "make its loop a parallelRegion, or run it less often";
    return traffic->has_downloads ? "each copy waits for the device, so do this work in a region"
                                  : "each copy costs about as much as a launch";
}

typedef struct {
    double bytes;
    const char *name;
} Unit;

static const Unit *unit_for(double bytes) {
    static const Unit units[] = {{1, "bytes"}, {1e3, "kB"}, {1e6, "MB"}};
    return &units[(bytes >= 1e4) + (bytes >= 1e7)];
}

static void weigh_traffic(Ranking *ranking, const Traffic *traffic) {
    char mover[64];
    if (traffic->last_line > traffic->cause.line)
        snprintf(mover, sizeof mover, "host code from here to line %d", traffic->last_line);
    else
        snprintf(mover, sizeof mover, "%s", traffic->cause.is_region ? "this region" : "host code here");
    const Unit *unit = unit_for(traffic->bytes);
    double guess = traffic->bytes / typical_bus + (double)traffic->copies * typical_latency;
    offer(ranking, ranking->profile->is_on_gpu ? traffic->milliseconds : guess, traffic->cause.file,
          traffic->cause.line, "%s moves %s in %ld copies, %.0f %s in all; %s", mover, traffic->names,
          traffic->copies, traffic->bytes / unit->bytes, unit->name, remedy_for(traffic));
}

static void weigh_transfers(Ranking *ranking) {
    LIST(Movement) repeated = {0};
    int count = 0;
    FOR_EACH(ArrayRecord *, array, ranking->profile->arrays)
        FOR_EACH(TransferRecord, transfer, (*array)->transfers)
            // The rows of a table share a record, and are copied once each. Messages must move.
            if (transfer->occasions > MOST_HARMLESS_COPIES && !transfer->cause.is_message &&
                ((*array)->name || !transfer->cause.is_region))
                APPEND(repeated, (Movement){*array, transfer, count++});
    if (count == 0)
        return;
    qsort(repeated.items, repeated.count, sizeof *repeated.items, by_line);
    for (const Movement *next = repeated.items; next < LIST_END(repeated);) {
        Traffic traffic = {.cause = next->transfer->cause, .last_line = next->transfer->cause.line};
        for (; next < LIST_END(repeated) && continues(&traffic, next->transfer); next++)
            add_transfer(&traffic, next->array, next->transfer);
        weigh_traffic(ranking, &traffic);
    }
    free(repeated.items);
}

static double memory_speed(const Profile *profile) {
    return profile->bandwidth > 0 ? profile->bandwidth : typical_memory;
}

// A new order takes two passes over the array, each of which reads and writes it.
static void weigh_relayouts(Ranking *ranking, const ArrayRecord *array) {
    double each = 4 * (double)array->bytes / memory_speed(ranking->profile) + typical_latency;
    if (array->relayouts > MOST_HARMLESS_COPIES)
        offer(ranking, (double)array->relayouts * each, NULL, 0,
              "'%s' changes its order on the device %ld times; give its regions the same domName",
              array_name(array), array->relayouts);
}

static void weigh_kernel(Ranking *ranking, const KernelRecord *kernel) {
    const Profile *profile = ranking->profile;
    const char *file = kernel->region ? kernel->region->file : NULL;
    int line = kernel->region ? kernel->region->line : 0;
    double share = bandwidth_share(profile, kernel), least = kernel->general_bytes / memory_speed(profile);
    double each = kernel_milliseconds(kernel) / (double)kernel->launches;
    if (kernel->general)
        offer(ranking, profile->is_on_gpu ? kernel->general_milliseconds - least : least, file, line,
              "%s ran its general form in %ld of %ld launches: %s", kernel->name, kernel->general_launches,
              kernel->launches, kernel->general->reason);
    else if (!kernel->region)
        offer(ranking, kernel->milliseconds, NULL, 0, "%s takes %.0f ms, among the most of any region",
              kernel->name, kernel->milliseconds);
    else if (share >= 0 && share < good_share)
        offer(ranking, kernel->milliseconds * (1 - share), file, line,
              "%s reaches %.0f%% of the bandwidth; %s", kernel->name, 100 * share,
              each < 2 * typical_latency
                  ? "its launches are too small to fill the device, so give each more work"
                  : "if arithmetic is not its limit, see --remarks, and try 'hybridc tune' or --relaxed");
}

int hybridc_advise(const Profile *profile, Advice best[MOST_ADVICE]) {
    Ranking ranking = {profile, best, 0, 0};
    FOR_EACH(KernelRecord *, kernel, profile->kernels)
        ranking.least_gain += profile->is_on_gpu ? negligible_share * kernel_milliseconds(*kernel) : 0;
    weigh_transfers(&ranking);
    FOR_EACH(ArrayRecord *, array, profile->arrays)
        weigh_relayouts(&ranking, *array);
    FOR_EACH(KernelRecord *, kernel, profile->kernels)
        weigh_kernel(&ranking, *kernel);
    return ranking.count;
}

// What `--verify` prints, on standard error: the first difference in the compilers' form, and a table at
// exit.
#include "verify.h"

#include "verify_settings.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static void print_place(const char *file, int line, int column, const char *kind) {
    fprintf(stderr, "%s:%d:%d: %s: ", file, line, column, kind);
}

static long double read_back(const HybridcPart *part, const char *text) {
    if (part->kind != HYBRIDC_FLOATING || part->size > sizeof(double))
        return strtold(text, NULL);
    return part->size == sizeof(float) ? strtof(text, NULL) : strtod(text, NULL);
}

// With the fewest digits that tell it from its neighbours.
static void print_value(const HybridcPart *part, const void *bytes) {
    long double value = hybridc_value_of(part, bytes);
    char text[64];
    int digits = part->kind == HYBRIDC_FLOATING ? FLT_DIG : LDBL_DECIMAL_DIG;
    do
        snprintf(text, sizeof text, "%.*Lg", digits, value);
    while (read_back(part, text) != value && digits++ < LDBL_DECIMAL_DIG);
    fputs(text, stderr);
}

static long floor_divide(long dividend, long divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

// Moves the subscripts by some elements, with carries where their strides are known. Returns false if none
// is.
static bool shift_subscripts(Description *description, long bytes) {
    int rank = description->store->rank, first = rank;
    while (first > 0 && description->strides[first - 1] > 0)
        first--;
    for (int n = first; n < rank; n++)
        bytes += description->subscripts[n] * description->strides[n];
    for (int n = first; n < rank; n++) {
        description->subscripts[n] = floor_divide(bytes, description->strides[n]);
        bytes -= description->subscripts[n] * description->strides[n];
    }
    return first < rank;
}

// The store's own spelling, with the values of its subscripts.
static void print_element(const Difference *element) {
    Description description = hybridc_description;
    const HybridcStore *store = description.store;
    long stride = (long)store->stride, distance = (long)(element->address - description.address),
         steps = floor_divide(distance, stride);
    if (steps != 0 && shift_subscripts(&description, steps * stride)) {
        distance -= steps * stride;
        steps = 0;
    }
    fputs(steps != 0 ? "'(&" : "'", stderr);
    const long *subscript = description.subscripts;
    for (const char *at = store->pattern; *at; at++)
        if (*at == '\n')
            fprintf(stderr, "%ld", *subscript++);
        else
            fputc(*at, stderr);
    if (steps != 0)
        fprintf(stderr, ")[%ld]", steps);
    fputs(element->part.member, stderr);
    if (element->part.count > 1)
        fprintf(stderr, "[%zu]",
                ((size_t)(distance - steps * stride) - element->part.offset) / element->part.size);
    fputc('\'', stderr);
}

static void print_values(const Difference *element) {
    fputs(" is ", stderr);
    print_value(&element->part, element->target);
    fputs(" on " TARGET_NAME " and ", stderr);
    print_value(&element->part, element->serial);
    fprintf(stderr, " in the serial code%s: an error of %.3g, where the tolerance is %g",
            element->is_stray ? ", which does not write it" : "", element->error,
            hybridc_tolerance(&element->part));
}

static bool is_in_store(const char *name, size_t length, long value) {
    const long *known = hybridc_description.variables;
    for (const char *names = hybridc_description.store->variables; *names; names = strchr(names, ' ') + 1)
        if (*known++ == value && strncmp(names, name, length + 1) == 0)
            return true;
    return false;
}

// Returns the separator for the next.
static const char *print_variables(const char *names, const long *values, bool are_of_region,
                                   const char *separator) {
    for (size_t length; *names; names += length + 1, values++) {
        length = strcspn(names, " ");
        if (are_of_region && is_in_store(names, length, *values))
            continue;
        fprintf(stderr, "%s%.*s = %ld", separator, (int)length, names, *values);
        separator = ", ";
    }
    return separator;
}

static void print_store(const Difference *element) {
    const Description *description = &hybridc_description;
    const HybridcStore *store = description->store;
    print_place(store->file, store->line, store->column, "note");
    fprintf(stderr, "the serial code stores %s as '%s'", element->is_stray ? "the nearest element" : "it",
            store->text);
    const char *separator =
        print_variables(description->check.counter_names, description->check.counters, true, ", with ");
    print_variables(store->variables, description->variables, false, separator);
    fputc('\n', stderr);
}

// A callee has its own name for the array, and its own origin.
static void print_array(const HybridcCheck *check, const Difference *element) {
    Range range;
    const char *name = hybridc_array_at(element->address, &range);
    if (!name || size_of(range) == element->part.size)
        return;
    print_place(check->file, check->line, check->column, "note");
    bool is_plain = element->part.kind != HYBRIDC_BYTES && element->entry.store->stride == element->part.size;
    fprintf(stderr, "that is %s %zu of the memory that regions first used as '%s'\n",
            is_plain ? "element" : "byte",
            (element->address - range.start) / (is_plain ? element->part.size : 1), name);
}

static void print_race(const Race *race) {
    print_place(race->site->file, race->site->line, race->site->column, "note");
    fprintf(stderr, "%s\n", race->message);
    print_place(race->other->file, race->other->line, race->other->column, "note");
    fprintf(stderr, "%s\n", race->note);
}

void hybridc_report_difference(const Tally *tally, const HybridcCheck *merged, const Finding *finding,
                               const Race *race) {
    const HybridcCheck *check = tally->check;
    const Difference *element = &finding->first;
    fflush(stdout);
    print_place(check->file, check->line, check->column, "error");
    fprintf(stderr, "region '%s' %s in launch %ld: ", check->name, race ? "has a race" : "differs",
            tally->launches);
    if (hybridc_description.store)
        print_element(element);
    else
        fputs("memory", stderr);
    if (race)
        fputs(" is used by two iterations, so the pragma is false", stderr);
    else
        print_values(element);
    fputc('\n', stderr);
    if (race)
        print_race(race);
    if (hybridc_description.store)
        print_store(element);
    print_array(check, element);
    if (finding->differences > 1 && !race) {
        print_place(check->file, check->line, check->column, "note");
        fprintf(stderr, "%ld elements differ, and this is the first\n", finding->differences);
    }
    if (merged) {
        print_place(check->file, check->line, check->column, "note");
        fprintf(stderr,
                "the region agrees by itself, but not as a part of '%s'; --keep-regions merges none\n",
                merged->name);
    }
}

static void print_tally(const Tally *tally) {
    const HybridcCheck *check = tally->check;
    fprintf(stderr, "%-32s %10ld %14.3g  %s:%d: ", check->name, tally->launches, tally->largest_error,
            check->file, check->line);
    if (tally->differing > 0)
        fprintf(stderr, "%s in %ld", tally->has_race ? "has a race" : "differs", tally->differing);
    else if (tally->checked > 0)
        fputs("agrees", stderr);
    if (tally->excused > 0)
        fprintf(stderr, "; in %ld, other rounding moves the serial result as far", tally->excused);
    if (tally->checked < tally->launches)
        fprintf(stderr, "%snot checked in %ld, since %s", tally->checked > 0 ? "; " : "",
                tally->launches - tally->checked,
                tally->obstacle ? tally->obstacle : "the program ended there");
    fputc('\n', stderr);
}

bool hybridc_report_tallies(Tally *const *tallies, size_t count) {
    size_t checked = 0, differing = 0;
    fflush(stdout);
    if (count > 0) {
        hybridc_start_report("verify");
        fprintf(stderr, ", on " TARGET_NAME "\n%-32s %10s %14s\n", "region", "launches", "largest error");
    }
    for (size_t n = 0; n < count; n++) {
        print_tally(tallies[n]);
        checked += tallies[n]->checked > 0;
        differing += tallies[n]->differing > 0;
    }
    if (differing > 0)
        fprintf(stderr, "regions that differ from the serial code: %zu of %zu\n", differing, count);
    else if (checked > 0)
        fprintf(stderr, "regions that agree with the serial code: %zu of %zu\n", checked, count);
    else
        fputs("hybridc: error: no region was checked\n", stderr);
    fflush(stderr);
    return checked > 0 && differing == 0;
}

// An error is relative to the largest magnitude that the launch gave the array, since a small element may be
// the difference of large ones. Integers must be equal.
#include "verify.h"

#include "verify_settings.h"

#include <math.h>
#include <stdlib.h>

// Larger values mark missing data, and say nothing of the rest.
static const double smallest_fill_value = 1e20;

// The target may be this many times as far from the serial value as other rounding takes that.
static const double rounding_margin = 100;

static bool is_default = true, uses_rounding;
static double double_tolerance = 1e-9, float_tolerance = 1e-4, absolute_tolerance;

static const HybridcPart one_byte = {"", 0, 1, 1, HYBRIDC_BYTES, 0};

void hybridc_read_tolerance(void) {
    const char *text = getenv("HYBRIDC_TOLERANCE");
    text = text && *text ? text : GIVEN_TOLERANCE;
    if (!*text)
        return;
    char *end;
    is_default = false;
    double_tolerance = float_tolerance = strtod(text, &end);
    if (end > text && *end == ',' && end[1])
        absolute_tolerance = strtod(end + 1, &end);
    if (*end || !(double_tolerance >= 0 && absolute_tolerance >= 0) ||
        isinf(double_tolerance + absolute_tolerance))
        hybridc_stop_at(NULL, "HYBRIDC_TOLERANCE is '%s'; expected the likes of 1e-12 or 1e-12,1e-20", text);
}

bool hybridc_has_default_tolerance(void) {
    return is_default;
}

double hybridc_tolerance(const HybridcPart *part) {
    return part->kind != HYBRIDC_FLOATING ? 0
           : part->size == sizeof(float)  ? float_tolerance
                                          : double_tolerance;
}

long double hybridc_value_of(const HybridcPart *part, const void *bytes) {
    union {
        float single;
        double ordinary;
        long double extended;
        uint64_t bits;
    } value = {.bits = 0};
    memcpy(&value, bytes, part->size);
    if (part->kind == HYBRIDC_FLOATING)
        return part->size == sizeof(float)    ? value.single
               : part->size == sizeof(double) ? value.ordinary
                                              : value.extended;
    size_t spare_bits = 64 - 8 * part->size;
    if (part->kind == HYBRIDC_SIGNED)
        return (long double)((int64_t)(value.bits << spare_bits) >> spare_bits);
    return (long double)value.bits;
}

static Scale *scale_of(const HybridcPart *part) {
    while (hybridc_journal.scales.count <= (size_t)part->scale)
        APPEND(hybridc_journal.scales, (Scale){0});
    return &hybridc_journal.scales.items[part->scale];
}

void hybridc_widen_scale(const HybridcPart *part, const void *bytes) {
    if (part->kind != HYBRIDC_FLOATING)
        return;
    double magnitude = (double)fabsl(hybridc_value_of(part, bytes)), *scale = &scale_of(part)->magnitude;
    if (magnitude > *scale && magnitude < smallest_fill_value)
        *scale = magnitude;
}

static double error_of(const HybridcPart *part, const void *target_bytes, const void *serial_bytes) {
    long double target = hybridc_value_of(part, target_bytes), serial = hybridc_value_of(part, serial_bytes);
    if (target == serial || (isnan(target) && isnan(serial)))
        return 0;
    if (!isfinite(target) || !isfinite(serial))
        return INFINITY;
    bool is_floating = part->kind == HYBRIDC_FLOATING;
    long double distance = fabsl(target - serial),
                scale = fmaxl(fabsl(serial), is_floating ? scale_of(part)->magnitude : 1);
    if (is_floating && distance <= absolute_tolerance)
        return 0;
    return (double)(distance / (scale > 0 ? scale : distance));
}

// Returns whether it is beyond the tolerance, and then fills in the values and the error.
static bool weigh(Finding *finding, Difference *element, const void *target, const void *serial) {
    element->error = error_of(&element->part, target, serial);
    finding->largest_error = fmax(finding->largest_error, element->error);
    if (element->error <= hybridc_tolerance(&element->part))
        return false;
    finding->differences++;
    memcpy(element->target, target, element->part.size);
    memcpy(element->serial, serial, element->part.size);
    return true;
}

typedef void Visitor(const Entry *entry, const HybridcPart *part, size_t offset, Finding *finding);

// From the last scalar to the first.
static void visit_scalars(const Entry *entry, Visitor *visit, Finding *finding) {
    const HybridcStore *store = entry->store;
    for (size_t element = (entry->size - 1) / store->stride + 1; element-- > 0;)
        for (const HybridcPart *part = store->parts + store->part_count; part-- > store->parts;)
            for (size_t n = part->count; n-- > 0;) {
                size_t offset = element * store->stride + part->offset + n * part->size;
                if (offset + part->size <= entry->size)
                    visit(entry, part, offset, finding);
            }
}

// Infinite if only one is a number.
static double distance_between(const HybridcPart *part, const void *a, const void *b) {
    long double first = hybridc_value_of(part, a), second = hybridc_value_of(part, b);
    if (first == second || (isnan(first) && isnan(second)))
        return 0;
    return isfinite(first) && isfinite(second) ? (double)fabsl(first - second) : INFINITY;
}

static double rounding_of(const HybridcPart *part, size_t place) {
    return distance_between(part, hybridc_journal.farthest.items + place,
                            hybridc_journal.after.items + place);
}

static void probe_scalar(const Entry *entry, const HybridcPart *part, size_t offset, Finding *finding) {
    const char *now = (const char *)entry->address + offset;
    size_t place = entry->offset + offset;
    (void)finding;
    if (distance_between(part, now, hybridc_journal.after.items + place) > rounding_of(part, place))
        memcpy(hybridc_journal.farthest.items + place, now, part->size);
}

void hybridc_measure_rounding(size_t first, size_t end, bool is_first_time) {
    Journal *journal = &hybridc_journal;
    for (const Entry *entry = journal->entries.items + first; entry < journal->entries.items + end; entry++) {
        RESERVE(journal->farthest, entry->offset + entry->size);
        if (is_first_time)
            memcpy(journal->farthest.items + entry->offset, journal->after.items + entry->offset,
                   entry->size);
        visit_scalars(entry, probe_scalar, NULL);
    }
}

static void measure_scalar(const Entry *entry, const HybridcPart *part, size_t offset, Finding *finding) {
    (void)finding;
    hybridc_widen_scale(part, hybridc_journal.after.items + entry->offset + offset);
    if (!uses_rounding)
        return;
    Scale *scale = scale_of(part);
    double rounding = rounding_of(part, entry->offset + offset);
    scale->count++;
    if (rounding > 0 && isfinite(rounding)) {
        scale->moved++;
        scale->logarithms += log(rounding);
    }
}

// An element may escape other rounding by chance, so where much of its array moves, the usual move counts
// too.
static bool is_rounding(const HybridcPart *part, size_t place) {
    double distance =
        distance_between(part, hybridc_journal.target.items + place, hybridc_journal.after.items + place);
    double own = rounding_of(part, place);
    if (part->kind != HYBRIDC_FLOATING)
        return distance <= own;
    const Scale *scale = scale_of(part);
    double usual = 4 * scale->moved >= scale->count ? exp(scale->logarithms / (double)scale->moved) : 0;
    return distance <= rounding_margin * fmax(own, usual);
}

// The latest entry for some bytes decides how they are compared. There is no finding for a field that is
// never stored.
static void compare_scalar(const Entry *entry, const HybridcPart *part, size_t offset, Finding *finding) {
    size_t place = entry->offset + offset;
    const char *target = hybridc_journal.target.items + place, *serial = hybridc_journal.after.items + place,
               *before = hybridc_journal.before.items + place;
    if (hybridc_mark_bytes(range_at((char *)entry->address + offset, part->size)) || !finding ||
        entry->role == HYBRIDC_SCRATCH || memcmp(target, serial, part->size) == 0 ||
        (entry->role == HYBRIDC_MAYBE_SCRATCH && memcmp(target, before, part->size) == 0))
        return;
    Difference element = {.entry = *entry, .address = entry->address + offset, .part = *part};
    if (uses_rounding && error_of(part, target, serial) > hybridc_tolerance(part) && is_rounding(part, place))
        finding->excused++;
    else if (weigh(finding, &element, target, serial))
        finding->first = element;
}

static bool is_identical(size_t first) {
    for (size_t n = first; n < hybridc_journal.entries.count; n++) {
        const Entry *entry = &hybridc_journal.entries.items[n];
        if (entry->role != HYBRIDC_SCRATCH &&
            memcmp(hybridc_journal.target.items + entry->offset, hybridc_journal.after.items + entry->offset,
                   entry->size) != 0)
            return false;
    }
    return true;
}

// In a stretch, what a member's scratch held before is not what the merged regions leave there.
void hybridc_compare(size_t first, const HybridcStretch *stretch, bool knows_rounding, Finding *findings) {
    if (is_identical(first))
        return;
    uses_rounding = knows_rounding;
    FOR_EACH(Scale, scale, hybridc_journal.scales)
        *scale = (Scale){.magnitude = scale->magnitude};
    const Entry *entries = hybridc_journal.entries.items;
    for (size_t n = first; n < hybridc_journal.entries.count; n++)
        visit_scalars(&entries[n], measure_scalar, NULL);
    hybridc_clear_marks();
    for (size_t n = hybridc_journal.entries.count; n-- > first;) {
        bool is_result = stretch && stretch->members[entries[n].member] && entries[n].role == HYBRIDC_RESULT;
        visit_scalars(&entries[n], compare_scalar,
                      !stretch    ? findings
                      : is_result ? &findings[entries[n].member]
                                  : NULL);
    }
}

static size_t distance_to(const Entry *entry, uintptr_t address) {
    uintptr_t last = entry->address + entry->size - 1;
    return address < entry->address ? entry->address - address : address > last ? address - last : 0;
}

// The scalar at an address, if the memory there is like that of the entry.
static Difference element_like(const Entry *entry, uintptr_t address) {
    Difference element = {.entry = *entry, .address = address, .part = one_byte, .is_stray = true};
    if (!entry->store)
        return element;
    element.is_stray = distance_to(entry, address) > 0;
    long stride = (long)entry->store->stride;
    size_t offset = (size_t)(((long)(address - entry->address) % stride + stride) % stride);
    for (int n = 0; n < entry->store->part_count; n++) {
        const HybridcPart *part = &entry->store->parts[n];
        if (offset - part->offset < part->count * part->size) {
            element.part = *part;
            element.address -= (offset - part->offset) % part->size;
        }
    }
    return element;
}

Difference hybridc_element_at(size_t first, uintptr_t address) {
    Range array;
    hybridc_array_at(address, &array);
    Entry nearest = {0};
    for (size_t n = first; n < hybridc_journal.entries.count; n++) {
        const Entry *entry = &hybridc_journal.entries.items[n];
        bool is_related =
            distance_to(entry, address) == 0 || contains(array, range_at((void *)entry->address, 1));
        if (is_related && (!nearest.store || distance_to(entry, address) < distance_to(&nearest, address)))
            nearest = *entry;
    }
    return element_like(&nearest, address);
}

// With the serial stores undone, all that has changed is the target's own doing.
static void compare_snapshot(size_t first, const Snapshot *snapshot, Finding *finding) {
    char *now = (char *)snapshot->range.start;
    size_t size = size_of(snapshot->range);
    if (memcmp(now, snapshot->bytes, size) == 0)
        return;
    Entry model = hybridc_element_at(first, snapshot->range.start).entry;
    for (size_t n = 0; n < size; n++) {
        if (now[n] == snapshot->bytes[n])
            continue;
        Difference element = element_like(&model, snapshot->range.start + n);
        if (!contains(snapshot->range, range_at((void *)element.address, element.part.size)))
            element = element_like(&(Entry){0}, snapshot->range.start + n);
        size_t start = element.address - snapshot->range.start;
        if (weigh(finding, &element, now + start, snapshot->bytes + start) && finding->differences == 1) {
            element.entry = hybridc_element_at(first, element.address).entry;
            element.is_stray = true;
            finding->first = element;
        }
        n = start + element.part.size - 1;
    }
    memcpy(now, snapshot->bytes, size);
}

void hybridc_find_strays(size_t first, Finding *finding) {
    FOR_EACH(Snapshot, snapshot, hybridc_snapshots)
        compare_snapshot(first, snapshot, finding);
}

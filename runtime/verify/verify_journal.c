// Logs what the serial code overwrites, so that the target can start from the same inputs.
#include "verify.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdlib.h>

enum { PAGE = 4096, WORD = 64, FEWEST_SLOTS = 64 };

// A bit for each byte.
typedef struct {
    uintptr_t number;
    uint64_t words[PAGE / WORD];
} Page;

__thread int hybridc_is_logging;
Journal hybridc_journal;
Description hybridc_description;

static LIST(Page) pages;
static LIST(size_t) slots; // a hash table of 1 + the index of each page

static const Tally *running;
static int running_member;
static uintptr_t watched_address;
static RangeSet locals, blocks; // memory that lives only within the region, and the part of it that is heap
static RangeSet scratch; // on `openmp` the first thread may use the original, and leave any values there
static const char *obstacle;

static size_t *slot_of(uintptr_t number) {
    size_t n = (number * 0x9e3779b97f4a7c15u >> 32) & (slots.count - 1);
    while (slots.items[n] && pages.items[slots.items[n] - 1].number != number)
        n = (n + 1) & (slots.count - 1);
    return &slots.items[n];
}

static void make_slots(size_t count) {
    memset(RESERVE(slots, count), 0, count * sizeof *slots.items);
    slots.count = count;
    for (size_t n = 0; n < pages.count; n++)
        *slot_of(pages.items[n].number) = n + 1;
}

static Page *page_of(uintptr_t address) {
    if (2 * pages.count >= slots.count)
        make_slots(2 * slots.count);
    size_t *slot = slot_of(address / PAGE);
    if (!*slot) {
        APPEND(pages, (Page){.number = address / PAGE});
        *slot = pages.count;
    }
    return &pages.items[*slot - 1];
}

void hybridc_clear_marks(void) {
    pages.count = 0;
    make_slots(FEWEST_SLOTS);
}

bool hybridc_mark_bytes(Range range) {
    bool were_marked = true;
    for (size_t count; range.start < range.end; range.start += count) {
        count = smaller(size_of(range), WORD - range.start % WORD);
        uint64_t bits = UINT64_MAX >> (WORD - count) << range.start % WORD;
        uint64_t *word = &page_of(range.start)->words[range.start % PAGE / WORD];
        were_marked &= (*word & bits) == bits;
        *word |= bits;
    }
    return were_marked;
}

void hybridc_clear_journal(void) {
    hybridc_journal.entries.count = hybridc_journal.before.count = hybridc_journal.scales.count = 0;
}

void hybridc_start_logging(const Tally *tally, int member, uintptr_t watched) {
    running = tally;
    running_member = member;
    watched_address = watched;
    locals.count = blocks.count = scratch.count = 0;
    obstacle = NULL;
    hybridc_clear_marks();
    hybridc_is_logging = true;
}

const char *hybridc_stop_logging(void) {
    hybridc_is_logging = false;
    return blocks.count > 0 ? "it keeps memory that it allocates" : obstacle;
}

static HybridcRole role_of(int number) {
    return (size_t)number < running->roles.count ? running->roles.items[number] : HYBRIDC_RESULT;
}

static void add_entry(const HybridcStore *store, Range range, HybridcRole role) {
    Journal *journal = &hybridc_journal;
    size_t offset = journal->before.count;
    APPEND(journal->entries, (Entry){range.start, size_of(range), offset, store, role, running_member});
    memcpy(RESERVE(journal->before, offset + size_of(range)) + offset, (void *)range.start, size_of(range));
    journal->before.count += size_of(range);
}

// Bytes of no known type stay unmarked, so that a later store can say what they are.
int hybridc_log_store(const HybridcStore *store, const volatile void *address, HybridcSize size) {
    Range range = range_at(address, size);
    HybridcRole role = role_of(store->number);
    if (watched_address) {
        if (range.start > watched_address || watched_address >= range.end)
            return false;
        hybridc_description = (Description){.store = store, .address = range.start, .check = *running->check};
        return true;
    }
    if (role == HYBRIDC_LOCAL || covers(&locals, range))
        return false;
    if (role == HYBRIDC_MAYBE_SCRATCH && covers(&scratch, range))
        role = HYBRIDC_SCRATCH;
    bool is_repeated = store->parts[0].kind != HYBRIDC_BYTES && hybridc_mark_bytes(range);
    if (!is_repeated)
        add_entry(store, range, role);
    // The rounding of a sum goes with the size of its terms.
    if ((is_repeated || store->is_update) && size == store->parts[0].size)
        hybridc_widen_scale(store->parts, (void *)range.start);
    return false;
}

void hybridc_describe_store(const long *subscripts, ...) {
    Description *description = &hybridc_description;
    va_list details;
    va_start(details, subscripts);
    for (int n = 0; n < description->store->rank; n++) {
        description->subscripts[n] = subscripts[n];
        description->strides[n] = va_arg(details, long);
    }
    long *value = description->variables;
    for (const char *name = description->store->variables; *name; name = strchr(name, ' ') + 1)
        *value++ = va_arg(details, long);
    va_end(details);
}

void *hybridc_log_local(int number, const volatile void *address, HybridcSize size) {
    Range range = range_at(address, size);
    HybridcRole role = hybridc_is_logging ? role_of(number) : HYBRIDC_RESULT;
    RangeSet *set = role == HYBRIDC_LOCAL ? &locals : role == HYBRIDC_SCRATCH ? &scratch : NULL;
    if (set && !covers(set, range))
        hybridc_add_range(set, range);
    return (void *)range.start;
}

void *hybridc_log_allocation(void *address) {
    if (hybridc_is_logging && address) {
        hybridc_add_range(&locals, range_at(address, malloc_usable_size(address)));
        hybridc_add_range(&blocks, range_at(address, 1));
    }
    return address;
}

void *hybridc_log_release(void *address) {
    if (!hybridc_is_logging || !address)
        return address;
    if (!covers(&blocks, range_at(address, 1)))
        obstacle = "it frees memory that it did not allocate";
    hybridc_remove_range(&blocks, range_at(address, 1));
    return address;
}

static void load_all(size_t first, char *bytes) {
    for (size_t n = first; n < hybridc_journal.entries.count; n++) {
        const Entry *entry = &hybridc_journal.entries.items[n];
        memcpy(bytes + entry->offset, (void *)entry->address, entry->size);
    }
}

void hybridc_keep_serial(size_t first) {
    load_all(first, RESERVE(hybridc_journal.after, hybridc_journal.before.count));
}

void hybridc_keep_target(size_t first) {
    load_all(first, RESERVE(hybridc_journal.target, hybridc_journal.before.count));
}

static void store_all(size_t first, const char *bytes) {
    for (size_t n = hybridc_journal.entries.count; n-- > first;) {
        const Entry *entry = &hybridc_journal.entries.items[n];
        memcpy((void *)entry->address, bytes + entry->offset, entry->size);
    }
}

void hybridc_undo(size_t first) {
    store_all(first, hybridc_journal.before.items);
}

void hybridc_redo(size_t first) {
    store_all(first, hybridc_journal.after.items);
}

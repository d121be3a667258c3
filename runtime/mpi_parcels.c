#include "mpi_parcels.h"

#include "pool.h"
#include "session.h"
#include "strands.h"

// Pinning memory is slow, but so many parcels of a size are worth more than a wait for one.
enum { SMALLEST_PARCEL = 4096, MOST_BUSY_PARCELS = 16 };

struct Parcel {
    size_t capacity;
    char *memory[2];    // for each side, once it is needed
    unsigned long busy; // until there have been so many waits
};

typedef LIST(Strand) Strands;

static LIST(Parcel *) spare_parcels;
static unsigned long parcel_waits;

static void await_parcels(void) {
    hybridc_device_await_overtakers();
    parcel_waits++;
}

void hybridc_await_parcel(const Parcel *parcel) {
    if (parcel->busy > parcel_waits)
        await_parcels();
}

Parcel *hybridc_take_parcel(size_t size) {
    size_t capacity = SMALLEST_PARCEL, busy = 0;
    while (capacity < size)
        capacity *= 2;
    for (size_t n = spare_parcels.count; n-- > 0;) {
        Parcel *parcel = spare_parcels.items[n];
        if (parcel->capacity == capacity && (parcel->busy <= parcel_waits || ++busy == MOST_BUSY_PARCELS)) {
            SPLICE(spare_parcels, n, 1, 0);
            hybridc_await_parcel(parcel);
            return parcel;
        }
    }
    Parcel *parcel = hybridc_new(sizeof *parcel);
    parcel->capacity = capacity;
    return parcel;
}

void hybridc_return_parcel(Parcel *parcel) {
    APPEND(spare_parcels, parcel);
}

char *hybridc_parcel_memory(Parcel *parcel, Side side) {
    if (parcel->memory[side])
        return parcel->memory[side];
    hybridc_need_device();
    if (side == IN_PINNED_MEMORY)
        return parcel->memory[side] = hybridc_device_pin(parcel->capacity);
    parcel->memory[side] = hybridc_take("a message", parcel->capacity);
    hybridc_device_wait(); // for the kernels that had this block
    return parcel->memory[side];
}

// A mark that is used again only moves to a later point, which is safe to wait for.
int hybridc_new_mark(void) {
    static unsigned count;
    int mark = DEVICE_MARKS + (int)(count++ % MIRROR_MARKS);
    hybridc_device_mark(mark);
    return mark;
}

void hybridc_move_parcel(Parcel *parcel, size_t size, Side side) {
    char *pinned = hybridc_parcel_memory(parcel, IN_PINNED_MEMORY);
    char *device = hybridc_parcel_memory(parcel, IN_DEVICE_MEMORY);
    if (side == IN_PINNED_MEMORY)
        hybridc_device_download(pinned, device, size);
    else
        hybridc_device_upload(device, pinned, size);
    hybridc_device_wait();
}

// The widest that divides all offsets and sizes.
static size_t word_for(const Layout *layout, const Pieces *pieces) {
    const HybridcMap map = hybridc_map_of(layout);
    size_t all = 8 | (is_transposed(layout->order) ? layout->order.element : map.origin);
    FOR_EACH(Range, piece, *pieces)
        all |= (piece->start - map.origin) | size_of(*piece);
    return all & -all;
}

static void find_strands(Strands *strands, const Pieces *pieces, uintptr_t origin, size_t word) {
    size_t linear = 0, runs = 0;
    strands->count = 0;
    FOR_EACH(Range, piece, *pieces) {
        size_t first = (piece->start - origin) / word, words = size_of(*piece) / word;
        Strand *last = runs > 0 ? LIST_END(*strands) - 1 : NULL;
        if (runs == 1)
            last->stride = first - last->first;
        if (last && last->words == words && first == last->first + runs * last->stride) {
            runs++;
        } else {
            APPEND(*strands, (Strand){linear, first, words, 0});
            runs = 1;
        }
        linear += words;
    }
}

static Transposition job_for(const Layout *layout, const Pieces *pieces) {
    const size_t word = word_for(layout, pieces);
    const bool has_rows = is_transposed(layout->order);
    const size_t element_words = has_rows ? layout->order.element / word : 1;
    return (Transposition){.matrix = (void *)hybridc_map_of(layout).data,
                           .word = word,
                           .element_words = element_words,
                           .row_words = has_rows ? element_words * layout->order.column : 1,
                           .pitch = layout->pitch,
                           .count = hybridc_bytes_in(pieces) / word};
}

static void start_overtaking(Mirror *mirror) {
    mirror->has_strips = true;
    hybridc_device_overtake(mirror->mark ? mirror->mark : hybridc_new_mark());
}

// Memory is taken first, since that may need the main queue.
static void copy_strands(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces, bool is_upload) {
    static Strands strands;
    Transposition job = job_for(&mirror->layout, pieces);
    find_strands(&strands, pieces, hybridc_map_of(&mirror->layout).origin, job.word);
    const size_t size = job.count * job.word, table_size = strands.count * sizeof *strands.items;
    Parcel *table = hybridc_take_parcel(table_size);
    void *pinned_table = memcpy(hybridc_parcel_memory(table, IN_PINNED_MEMORY), strands.items, table_size);
    void *device_table = hybridc_parcel_memory(table, IN_DEVICE_MEMORY);
    char *pinned = side == IN_PINNED_MEMORY ? hybridc_parcel_memory(parcel, side) : NULL;
    job.linear = hybridc_parcel_memory(parcel, IN_DEVICE_MEMORY);
    job.is_toward_matrix = is_upload;

    start_overtaking(mirror);
    hybridc_device_upload(device_table, pinned_table, table_size);
    if (pinned && is_upload)
        hybridc_device_upload(job.linear, pinned, size);
    hybridc_device_copy_strands(&job, device_table, strands.count);
    if (pinned && !is_upload)
        hybridc_device_download(pinned, job.linear, size);
    table->busy = parcel_waits + 1;
    hybridc_return_parcel(table);
}

static void copy_pieces(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces, bool is_upload) {
    const Range first = pieces->items[0];
    if (pieces->count == 1 && side == IN_PINNED_MEMORY && hybridc_is_contiguous(&mirror->layout, first)) {
        char *pinned = hybridc_parcel_memory(parcel, side),
             *device = hybridc_locate(&mirror->layout, first.start);
        start_overtaking(mirror);
        if (is_upload)
            hybridc_device_upload(device, pinned, size_of(first));
        else
            hybridc_device_download(pinned, device, size_of(first));
    } else {
        copy_strands(parcel, side, mirror, pieces, is_upload);
    }
    hybridc_device_rejoin();
    parcel->busy = parcel_waits + 1;
}

void hybridc_pack(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces) {
    copy_pieces(parcel, side, mirror, pieces, false);
    await_parcels();
}

void hybridc_unpack(Parcel *parcel, Side side, Mirror *mirror, const Pieces *pieces) {
    copy_pieces(parcel, side, mirror, pieces, true);
}

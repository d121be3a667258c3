// The pieces of a datatype are offsets from its origin, and negative ones wrap around.
#include "mpi_datatypes.h"

#include <stdlib.h>

// The arguments of the call that made a datatype, as the standard lists them for MPI_Type_get_contents.
typedef struct {
    int combiner, type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
} Recipe;

MPI_Aint hybridc_extent_of(MPI_Datatype type) {
    MPI_Aint bound, extent;
    MPI_Type_get_extent(type, &bound, &extent);
    return extent;
}

// A null datatype is for the call itself to report.
Range hybridc_span_of(Buffer buffer) {
    if (buffer.count <= 0 || buffer.type == MPI_DATATYPE_NULL)
        return (Range){0, 0};
    MPI_Aint offset, extent, travel = (buffer.count - 1) * hybridc_extent_of(buffer.type);
    MPI_Type_get_true_extent(buffer.type, &offset, &extent);
    uintptr_t start = (uintptr_t)buffer.address + (uintptr_t)(offset + (travel < 0 ? travel : 0));
    return range_at((void *)start, extent > 0 ? (size_t)(extent + labs(travel)) : 0);
}

static void append_copies(Pieces *pieces, const Pieces *one, MPI_Aint offset, long count, MPI_Aint stride) {
    uintptr_t shift = (uintptr_t)offset;
    if (one->count == 1 && size_of(one->items[0]) == (size_t)stride) {
        uintptr_t start = one->items[0].start + shift;
        hybridc_append_piece(pieces, (Range){start, start + (size_t)(count * stride)});
        return;
    }
    for (long n = 0; n < count; n++, shift += (uintptr_t)stride)
        FOR_EACH(Range, piece, *one)
            hybridc_append_piece(pieces, (Range){piece->start + shift, piece->end + shift});
}

static void repeat_pieces(Pieces *pieces, MPI_Aint offset, long count, MPI_Aint stride) {
    Pieces one = *pieces;
    *pieces = (Pieces){0};
    append_copies(pieces, &one, offset, count, stride);
    hybridc_free_pieces(&one);
}

// For the types that have no recipe, and distributed arrays, whose bytes all come in order of address.
// Unpacking ones into zeros shows where the gaps are.
static Pieces probed_pieces(MPI_Datatype type) {
    Pieces pieces = {0};
    MPI_Aint offset, span;
    int size, position = 0;
    MPI_Type_get_true_extent(type, &offset, &span);
    MPI_Type_size(type, &size);
    if (size == span) {
        hybridc_append_piece(&pieces, (Range){(uintptr_t)offset, (uintptr_t)(offset + span)});
        return pieces;
    }
    char *mask = hybridc_new((size_t)span + 1), *ones = memset(hybridc_new((size_t)size), 1, (size_t)size);
    const uintptr_t origin = (uintptr_t)mask - (uintptr_t)offset;
    MPI_Datatype committed;
    MPI_Type_dup(type, &committed);
    MPI_Type_commit(&committed);
    MPI_Unpack(ones, size, &position, (void *)origin, 1, committed, MPI_COMM_SELF);
    MPI_Type_free(&committed);
    for (char *run = mask; (run = memchr(run, 1, (size_t)(mask + span - run))); run += strlen(run))
        hybridc_append_piece(&pieces,
                             (Range){(uintptr_t)run - origin, (uintptr_t)run - origin + strlen(run)});
    free(ones);
    free(mask);
    return pieces;
}

static bool is_predefined(int combiner) {
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

// A predefined type has only its combiner.
static Recipe recipe_of(MPI_Datatype type) {
    Recipe recipe = {0};
    int integers, addresses, types;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &recipe.combiner);
    if (is_predefined(recipe.combiner))
        return recipe;
    recipe.type_count = types;
    recipe.integers = hybridc_new((size_t)integers * sizeof *recipe.integers);
    recipe.addresses = hybridc_new((size_t)addresses * sizeof *recipe.addresses);
    recipe.types = hybridc_new((size_t)types * sizeof(MPI_Datatype));
    MPI_Type_get_contents(type, integers, addresses, types, recipe.integers, recipe.addresses, recipe.types);
    return recipe;
}

static void free_recipe(Recipe *recipe) {
    for (int n = 0; n < recipe->type_count; n++) {
        int unused, combiner;
        MPI_Type_get_envelope(recipe->types[n], &unused, &unused, &unused, &combiner);
        if (!is_predefined(combiner))
            MPI_Type_free(&recipe->types[n]);
    }
    free(recipe->integers);
    free(recipe->addresses);
    free(recipe->types);
}

static Pieces pieces_of_type(MPI_Datatype type);

// Of a contiguous type or a vector.
static Pieces regular_pieces(MPI_Datatype element, int blocks, int length, MPI_Aint stride) {
    Pieces pieces = pieces_of_type(element);
    repeat_pieces(&pieces, 0, length, hybridc_extent_of(element));
    repeat_pieces(&pieces, 0, blocks, stride);
    return pieces;
}

static Pieces indexed_pieces(const Recipe *recipe, bool has_lengths, bool is_in_bytes) {
    const int count = recipe->integers[0], *lengths = recipe->integers + 1;
    const int *indices = lengths + (has_lengths ? count : 1);
    const MPI_Aint extent = hybridc_extent_of(recipe->types[0]);
    Pieces pieces = {0}, one = pieces_of_type(recipe->types[0]);
    for (int n = 0; n < count; n++)
        append_copies(&pieces, &one, is_in_bytes ? recipe->addresses[n] : indices[n] * extent,
                      lengths[has_lengths ? n : 0], extent);
    hybridc_free_pieces(&one);
    return pieces;
}

static Pieces struct_pieces(const Recipe *recipe) {
    Pieces pieces = {0};
    for (int n = 0; n < recipe->type_count; n++)
        hybridc_append_buffer(
            &pieces, (Buffer){(void *)recipe->addresses[n], recipe->integers[n + 1], recipe->types[n]});
    return pieces;
}

static Pieces subarray_pieces(const Recipe *recipe) {
    const int rank = recipe->integers[0], *sizes = recipe->integers + 1, *lengths = sizes + rank;
    const int *starts = lengths + rank, order = starts[rank];
    Pieces pieces = pieces_of_type(recipe->types[0]);
    MPI_Aint stride = hybridc_extent_of(recipe->types[0]);
    for (int n = 0; n < rank; n++) {
        int axis = order == MPI_ORDER_C ? rank - 1 - n : n;
        repeat_pieces(&pieces, starts[axis] * stride, lengths[axis], stride);
        stride *= sizes[axis];
    }
    return pieces;
}

static Pieces pieces_by_recipe(MPI_Datatype type, const Recipe *recipe) {
    const int *integers = recipe->integers;
    switch (recipe->combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return pieces_of_type(recipe->types[0]);
    case MPI_COMBINER_CONTIGUOUS:
        return regular_pieces(recipe->types[0], 1, integers[0], 0);
    case MPI_COMBINER_VECTOR:
        return regular_pieces(recipe->types[0], integers[0], integers[1],
                              integers[2] * hybridc_extent_of(recipe->types[0]));
    case MPI_COMBINER_HVECTOR:
        return regular_pieces(recipe->types[0], integers[0], integers[1], recipe->addresses[0]);
    case MPI_COMBINER_INDEXED:
        return indexed_pieces(recipe, true, false);
    case MPI_COMBINER_HINDEXED:
        return indexed_pieces(recipe, true, true);
    case MPI_COMBINER_INDEXED_BLOCK:
        return indexed_pieces(recipe, false, false);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return indexed_pieces(recipe, false, true);
    case MPI_COMBINER_STRUCT:
        return struct_pieces(recipe);
    case MPI_COMBINER_SUBARRAY:
        return subarray_pieces(recipe);
    default:
        return probed_pieces(type);
    }
}

// MPI may describe an empty type by a recipe that has no ingredients.
static Pieces pieces_of_type(MPI_Datatype type) {
    int size;
    MPI_Type_size(type, &size);
    if (size == 0)
        return (Pieces){0};
    Recipe recipe = recipe_of(type);
    Pieces pieces = pieces_by_recipe(type, &recipe);
    free_recipe(&recipe);
    return pieces;
}

void hybridc_append_buffer(Pieces *pieces, Buffer buffer) {
    Pieces one = pieces_of_type(buffer.type);
    append_copies(pieces, &one, (MPI_Aint)buffer.address, buffer.count, hybridc_extent_of(buffer.type));
    hybridc_free_pieces(&one);
}

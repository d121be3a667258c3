// MPI's collectives. An argument that the standard calls insignificant on a rank may hold anything there, and
// is not looked at.
#include "mpi_operations.h"

#include <stdlib.h>

// One side of a collective that has a block for each peer. The arrays may be NULL.
typedef struct {
    const void *address;
    int count;
    MPI_Datatype type;
    const int *counts, *offsets; // the offsets count extents, or bytes if there are `types`
    const MPI_Datatype *types;
    const MPI_Aint *long_offsets;
} Blocks;

static bool is_between_groups(MPI_Comm comm) {
    int is_inter;
    MPI_Comm_test_inter(comm, &is_inter);
    return is_inter;
}

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static int size_of_group(MPI_Comm comm) {
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

static int peers_in(MPI_Comm comm) {
    int size;
    (is_between_groups(comm) ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &size);
    return size;
}

static bool is_root(int root, MPI_Comm comm) {
    return root == (is_between_groups(comm) ? MPI_ROOT : rank_in(comm));
}

// Whether this rank has a part to give to the root, or to get from it.
static bool has_part(int root) {
    return root != MPI_ROOT && root != MPI_PROC_NULL;
}

static Claim result_claim(const void *source) {
    return source == MPI_IN_PLACE ? FOR_WRITING : FOR_OVERWRITING;
}

static Buffer block_at(const Blocks *blocks, int n) {
    MPI_Datatype type = blocks->types ? blocks->types[n] : blocks->type;
    const int count = blocks->counts ? blocks->counts[n] : blocks->count;
    MPI_Aint offset = blocks->long_offsets ? blocks->long_offsets[n]
                      : blocks->offsets    ? blocks->offsets[n]
                                           : (MPI_Aint)n * count;
    if (!blocks->types && count > 0)
        offset *= hybridc_extent_of(type);
    return BUFFER((uintptr_t)blocks->address + (uintptr_t)offset, count, type);
}

// `ranks` is NULL unless some peers may be MPI_PROC_NULL.
static void use_blocks(Operation *operation, Blocks blocks, int peers, const int *ranks, Claim claim) {
    if (blocks.address == MPI_IN_PLACE)
        return;
    hybridc_read(blocks.counts, (size_t)peers * sizeof(int));
    hybridc_read(blocks.offsets, (size_t)peers * sizeof(int));
    hybridc_read(blocks.types, (size_t)peers * sizeof(MPI_Datatype));
    hybridc_read(blocks.long_offsets, (size_t)peers * sizeof(MPI_Aint));
    for (int n = 0; n < peers; n++)
        if (!ranks || ranks[n] != MPI_PROC_NULL)
            hybridc_uses(operation, block_at(&blocks, n), claim);
}

static void broadcast(Operation *operation, Buffer buffer, int root, MPI_Comm comm) {
    if (root != MPI_PROC_NULL)
        hybridc_uses(operation, buffer, is_root(root, comm) ? FOR_READING : FOR_OVERWRITING);
}

static void gather_all(Operation *operation, Buffer part, Blocks whole, MPI_Comm comm) {
    hybridc_uses(operation, part, FOR_READING);
    use_blocks(operation, whole, peers_in(comm), NULL, result_claim(part.address));
}

static void gather(Operation *operation, Buffer part, Blocks whole, int root, MPI_Comm comm) {
    if (has_part(root))
        hybridc_uses(operation, part, FOR_READING);
    if (is_root(root, comm))
        use_blocks(operation, whole, peers_in(comm), NULL, result_claim(part.address));
}

static void scatter(Operation *operation, Blocks whole, Buffer part, int root, MPI_Comm comm) {
    if (is_root(root, comm))
        use_blocks(operation, whole, peers_in(comm), NULL, FOR_READING);
    if (has_part(root))
        hybridc_uses(operation, part, FOR_OVERWRITING);
}

static void swap_with_all(Operation *operation, Blocks out, Blocks in, MPI_Comm comm) {
    use_blocks(operation, out, peers_in(comm), NULL, FOR_READING);
    use_blocks(operation, in, peers_in(comm), NULL, result_claim(out.address));
}

// MPI may show the result to the user's operator as it forms, and rank 0 gets none from MPI_Exscan.
static void reduce(Operation *operation, const void *from, long terms, void *to, long results,
                   MPI_Datatype type) {
    hybridc_uses(operation, BUFFER(from, terms, type), FOR_READING);
    hybridc_uses(operation, BUFFER(to, from == MPI_IN_PLACE ? terms : results, type), FOR_WRITING);
}

static void reduce_and_scatter(Operation *operation, const void *from, void *to, const int *counts,
                               MPI_Datatype type, MPI_Comm comm) {
    const int size = size_of_group(comm);
    long terms = 0;
    hybridc_read(counts, (size_t)size * sizeof *counts);
    for (int n = 0; n < size; n++)
        terms += counts[n];
    reduce(operation, from, terms, to, counts[rank_in(comm)], type);
}

// A grid lacks neighbours at its edges.
static void swap_on_grid(Operation *operation, Blocks out, Blocks in, MPI_Comm comm) {
    int axes;
    MPI_Cartdim_get(comm, &axes);
    int *ranks = hybridc_new(2 * (size_t)axes * sizeof *ranks);
    for (int axis = 0, *pair = ranks; axis < axes; axis++, pair += 2)
        MPI_Cart_shift(comm, axis, 1, &pair[0], &pair[1]);
    use_blocks(operation, out, 2 * axes, ranks, FOR_READING);
    use_blocks(operation, in, 2 * axes, ranks, FOR_OVERWRITING);
    free(ranks);
}

static void swap_on_graph(Operation *operation, Blocks out, Blocks in, MPI_Comm comm) {
    int sources, targets, is_weighted;
    MPI_Dist_graph_neighbors_count(comm, &sources, &targets, &is_weighted);
    int *ranks = hybridc_new(2 * (size_t)(sources + targets) * sizeof *ranks),
        *weights = ranks + sources + targets;
    MPI_Dist_graph_neighbors(comm, sources, ranks, weights, targets, ranks + sources, weights + sources);
    use_blocks(operation, out, targets, ranks + sources, FOR_READING);
    use_blocks(operation, in, sources, ranks, FOR_OVERWRITING);
    free(ranks);
}

static void swap_with_neighbours(Operation *operation, Blocks out, Blocks in, MPI_Comm comm) {
    int topology, count;
    MPI_Topo_test(comm, &topology);
    if (topology == MPI_CART) {
        swap_on_grid(operation, out, in, comm);
    } else if (topology == MPI_DIST_GRAPH) {
        swap_on_graph(operation, out, in, comm);
    } else if (topology == MPI_GRAPH) {
        MPI_Graph_neighbors_count(comm, rank_in(comm), &count);
        use_blocks(operation, out, count, NULL, FOR_READING);
        use_blocks(operation, in, count, NULL, FOR_OVERWRITING);
    }
}

static void gather_neighbours(Operation *operation, Buffer part, Blocks whole, MPI_Comm comm) {
    hybridc_uses(operation, part, FOR_READING);
    swap_with_neighbours(operation, (Blocks){.address = MPI_IN_PLACE}, whole, comm);
}

// The last arguments describe `operation`. `comm` follows the parameters that are given.
#define COLLECTIVE(blocking, immediate, parameters, arguments, ...)                                          \
    WRAPPER(blocking, UNWRAP parameters, MPI_Comm comm) {                                                    \
        Operation *operation = &(Operation){0};                                                              \
        __VA_ARGS__;                                                                                         \
        hybridc_start_operation(operation);                                                                  \
        return hybridc_after_blocking(operation, NULL, MPI_##blocking(UNWRAP arguments, comm));              \
    }                                                                                                        \
    WRAPPER(immediate, UNWRAP parameters, MPI_Comm comm, MPI_Request *request) {                             \
        Operation *operation = &(Operation){0};                                                              \
        __VA_ARGS__;                                                                                         \
        WILL_SET(request, 1);                                                                                \
        hybridc_start_operation(operation);                                                                  \
        return hybridc_after_posting(operation, request, MPI_##immediate(UNWRAP arguments, comm, request));  \
    }

// Each side of a collective, as parameters, as arguments and as a description.
#define PLAIN_PARAMETERS(side, Address) Address side, int side##_count, MPI_Datatype side##_type
#define PLAIN(side) side, side##_count, side##_type
#define AS_BUFFER(side) BUFFER(side, side##_count, side##_type)
#define AS_EVEN(side) ((Blocks){.address = side, .count = side##_count, .type = side##_type})

#define V_PARAMETERS(side, Address)                                                                          \
    Address side, const int side##_counts[], const int side##_offsets[], MPI_Datatype side##_type
#define V(side) side, side##_counts, side##_offsets, side##_type
#define AS_V(side)                                                                                           \
    ((Blocks){.address = side, .counts = side##_counts, .offsets = side##_offsets, .type = side##_type})

#define W_PARAMETERS(side, Address, Offset)                                                                  \
    Address side, const int side##_counts[], const Offset side##_offsets[], const MPI_Datatype side##_type[]
#define AS_W(side, member)                                                                                   \
    ((Blocks){.address = side, .counts = side##_counts, .member = side##_offsets, .types = side##_type})

#define PLAIN_SIDES PLAIN_PARAMETERS(from, const void *), PLAIN_PARAMETERS(to, void *)
#define GATHERING_SIDES PLAIN_PARAMETERS(from, const void *), V_PARAMETERS(to, void *)
#define V_SIDES V_PARAMETERS(from, const void *), V_PARAMETERS(to, void *)
#define W_SIDES(Offset) W_PARAMETERS(from, const void *, Offset), W_PARAMETERS(to, void *, Offset)
#define TERM_PARAMETERS const void *from, void *to, int count, MPI_Datatype type, MPI_Op op
#define TERMS from, to, count, type, op

COLLECTIVE(Bcast, Ibcast, (PLAIN_PARAMETERS(to, void *), int root), (PLAIN(to), root),
           broadcast(operation, AS_BUFFER(to), root, comm))
COLLECTIVE(Gather, Igather, (PLAIN_SIDES, int root), (PLAIN(from), PLAIN(to), root),
           gather(operation, AS_BUFFER(from), AS_EVEN(to), root, comm))
COLLECTIVE(Gatherv, Igatherv, (GATHERING_SIDES, int root), (PLAIN(from), V(to), root),
           gather(operation, AS_BUFFER(from), AS_V(to), root, comm))
COLLECTIVE(Scatter, Iscatter, (PLAIN_SIDES, int root), (PLAIN(from), PLAIN(to), root),
           scatter(operation, AS_EVEN(from), AS_BUFFER(to), root, comm))
COLLECTIVE(Scatterv, Iscatterv, (V_PARAMETERS(from, const void *), PLAIN_PARAMETERS(to, void *), int root),
           (V(from), PLAIN(to), root), scatter(operation, AS_V(from), AS_BUFFER(to), root, comm))

COLLECTIVE(Allgather, Iallgather, (PLAIN_SIDES), (PLAIN(from), PLAIN(to)),
           gather_all(operation, AS_BUFFER(from), AS_EVEN(to), comm))
COLLECTIVE(Allgatherv, Iallgatherv, (GATHERING_SIDES), (PLAIN(from), V(to)),
           gather_all(operation, AS_BUFFER(from), AS_V(to), comm))
COLLECTIVE(Alltoall, Ialltoall, (PLAIN_SIDES), (PLAIN(from), PLAIN(to)),
           swap_with_all(operation, AS_EVEN(from), AS_EVEN(to), comm))
COLLECTIVE(Alltoallv, Ialltoallv, (V_SIDES), (V(from), V(to)),
           swap_with_all(operation, AS_V(from), AS_V(to), comm))
COLLECTIVE(Alltoallw, Ialltoallw, (W_SIDES(int)), (V(from), V(to)),
           swap_with_all(operation, AS_W(from, offsets), AS_W(to, offsets), comm))

COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (PLAIN_SIDES), (PLAIN(from), PLAIN(to)),
           gather_neighbours(operation, AS_BUFFER(from), AS_EVEN(to), comm))
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (GATHERING_SIDES), (PLAIN(from), V(to)),
           gather_neighbours(operation, AS_BUFFER(from), AS_V(to), comm))
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (PLAIN_SIDES), (PLAIN(from), PLAIN(to)),
           swap_with_neighbours(operation, AS_EVEN(from), AS_EVEN(to), comm))
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (V_SIDES), (V(from), V(to)),
           swap_with_neighbours(operation, AS_V(from), AS_V(to), comm))
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, (W_SIDES(MPI_Aint)), (V(from), V(to)),
           swap_with_neighbours(operation, AS_W(from, long_offsets), AS_W(to, long_offsets), comm))

COLLECTIVE(Allreduce, Iallreduce, (TERM_PARAMETERS), (TERMS), reduce(operation, from, count, to, count, type))
COLLECTIVE(Scan, Iscan, (TERM_PARAMETERS), (TERMS), reduce(operation, from, count, to, count, type))
COLLECTIVE(Exscan, Iexscan, (TERM_PARAMETERS), (TERMS), reduce(operation, from, count, to, count, type))
COLLECTIVE(Reduce, Ireduce, (TERM_PARAMETERS, int root), (TERMS, root),
           reduce(operation, from, has_part(root) ? count : 0, to, is_root(root, comm) ? count : 0, type))
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (TERM_PARAMETERS), (TERMS),
           reduce(operation, from, (long)count *size_of_group(comm), to, count, type))
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *from, void *to, const int counts[], MPI_Datatype type, MPI_Op op),
           (from, to, counts, type, op), reduce_and_scatter(operation, from, to, counts, type, comm))

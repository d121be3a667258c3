// Orders a kernel's named loops as the device's memory is ordered. The loop along which most accesses are
// contiguous runs along a warp. One that the accesses ignore comes next, so that its threads share them.
#include "ir/jumps.h"
#include "optimise/optimise.h"

#include <math.h>

enum {
    TYPICAL_TRIPS = 16,
    WARP = 32,
    DEFAULT_WIDTH = 64,
    DEFAULT_HEIGHT = 2,
    TILED_HEIGHT = 4,
    PATCH_WIDTH = 8
};

typedef struct {
    Node *parallel;
    double votes;    // the accesses that are contiguous along it
    double distance; // the typical logarithm of its stride on the device
    guint depth;
} Candidate;

// Levels of a transposed array lie further apart than any of its rows.
static double device_stride(const Survey *survey, const View *view, Polynomial stride) {
    for (guint n = 0; view->opaque_strides && n < view->opaque_strides->len; n++)
        if (polynomials_equal(stride, polynomial_of(survey->facts, view->opaque_strides->pdata[n])))
            return pow(TYPICAL_TRIPS, n);
    Polynomial rest, rows = polynomial_divide(stride, polynomial_of(survey->facts, view->column), &rest);
    return rest.count > 0 ? (double)INT32_MAX : polynomial_sample(rows, NULL, NULL);
}

// A field counts for far more than a profile or a surface.
static double size_of(const Access *access) {
    double size = 1;
    for (const Context *loop = access->context; loop; loop = loop->outer)
        size *= stride_along(access, loop).count > 0 ? TYPICAL_TRIPS : 1;
    return size;
}

// The same for an extended array, whose pointer leads to this column's copy.
static double scratch_stride(const Survey *survey, const Access *access, const Context *loop) {
    const Node *declaration = facts_of(survey->facts, access->address.root)->declaration;
    Node *start = declaration ? declaration->children[0] : NULL;
    if (stride_along(access, loop).count > 0)
        return (double)INT32_MAX;
    if (!start || start->kind != NODE_BINARY || !loop->counter)
        return 0;
    Polynomial stride = coefficient_of(polynomial_of(survey->facts, start->children[1]), loop->counter);
    return fabs(polynomial_sample(stride, NULL, NULL));
}

// 0 if the access does not follow the loop.
static double distance_along(const Region *region, const Survey *survey, const Access *access,
                             const Context *loop) {
    if (!lies_in(access->context, loop))
        return 0;
    if (access->address.is_pointee && !is_host_memory(&access->address))
        return scratch_stride(survey, access, loop);
    const View *view = access->address.root ? view_of(region->binding, access->address.root)
                                            : reached_view(region->binding, access);
    Polynomial stride = stride_along(access, loop);
    return view && view->column && stride.count > 0 ? fmax(device_stride(survey, view, stride), 1) : 0;
}

static Candidate candidate_of(const Region *region, const Survey *survey, const Context *loop) {
    Candidate candidate = {.parallel = loop->parallel, .depth = (guint)loop->depth};
    double weights = 0;
    FOR_EACH(Access, access, survey->accesses) {
        double distance = distance_along(region, survey, access, loop);
        if (distance == 0)
            continue;
        double weight = (access->is_write ? 2 : 1) * size_of(access);
        candidate.votes += distance == 1 ? weight : 0;
        candidate.distance += weight * log(distance);
        weights += weight;
    }
    candidate.distance /= fmax(weights, 1);
    return candidate;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->depth > b->depth ? -1 : 1;
}

GPtrArray *loops_by_axis(const Region *region, const Survey *survey) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    Candidate best = {0};
    FOR_EACH(Context, loop, survey->contexts)
        if (loop->parallel) {
            Candidate candidate = candidate_of(region, survey, loop);
            g_array_append_val(candidates, candidate);
            best = candidate.votes >= best.votes ? candidate : best;
        }
    g_array_sort(candidates, compare_candidates);
    GPtrArray *loops = g_ptr_array_new();
    for (guint n = 0; n < candidates->len; n++) {
        Node *parallel = g_array_index(candidates, Candidate, n).parallel;
        g_ptr_array_insert(loops, parallel == best.parallel ? 0 : -1, parallel);
    }
    return loops;
}

// Columns that lie close together need about as many iterations, so a warp should take a compact patch.
static bool iterates_on_data(const Kernel *kernel) {
    FOR_EACH_NODE(node, kernel->launch)
        if (node->kind == NODE_FOR && has_exit(node->children[FOR_BODY]) &&
            cost_of(node->children[FOR_BODY]) >= 2 * HEAVY_COST)
            return !kernel->shares_memory && !contains_kind(node, NODE_PARALLEL);
    return false;
}

// Small blocks fit shared memory best.
static void choose_block(const Region *region, Kernel *kernel, guint axes) {
    kernel->block_width = kernel->shares_memory ? WARP : DEFAULT_WIDTH;
    kernel->block_height = kernel->shares_memory ? 1 : kernel->is_tiled ? TILED_HEIGHT : DEFAULT_HEIGHT;
    int threads = kernel->block_width * kernel->block_height,
        width =
            setting(region, kernel, "width", kernel->row_sums || iterates_on_data(kernel) ? PATCH_WIDTH : 0);
    if (kernel->is_fast && width > 0 && threads % width == 0) {
        kernel->block_width = width;
        kernel->block_height = threads / width;
    }
    FOR_EACH(BlockShape, shape, region->options->blocks)
        if (g_str_equal(shape->region, region->nest->name)) {
            kernel->block_width = shape->x;
            kernel->block_height = shape->y;
        }
    if (axes < 2) {
        kernel->block_width *= kernel->block_height;
        kernel->block_height = 1;
    }
}

static bool follows_outer_loops(Polynomial start, const Context *loop) {
    g_autoptr(GPtrArray) atoms = atoms_in(start);
    FOR_EACH(Atom, atom, atoms) {
        const Context *outer = loop->outer;
        while (outer && !(outer->counter == atom && outer->step == 1))
            outer = outer->outer;
        if (atom->kind != ATOM_UNIFORM && !outer)
            return false;
    }
    return true;
}

static Node *either_bits(Node *a, Node *b) {
    return is_constant(a, 0) ? b : is_constant(b, 0) ? a : make_binary(OP_BIT_OR, a, b);
}

static Node *low_bits_of(const Survey *survey, Polynomial start, const Context *loop) {
    Node *bits = make_int(0);
    for (const Context *outer = loop->outer; outer; outer = outer->outer) {
        Polynomial stride = outer->counter ? coefficient_of(start, outer->counter) : polynomial_constant(0);
        if (!outer->counter || stride.count == 0)
            continue;
        if (!is_uniform_polynomial(stride))
            return NULL;
        start = polynomial_subtract(
            start, polynomial_multiply(stride, polynomial_of(survey->facts, outer->counter->node)));
        bits = either_bits(bits, polynomial_node(stride, &type_long));
    }
    return is_uniform_polynomial(start)
               ? for_host(survey->facts, either_bits(bits, polynomial_node(start, &type_long)))
               : NULL;
}

// Storing a part of a sector makes the device fetch the rest, and a halo lets rows start anywhere.
static void find_row_start(const Region *region, Kernel *kernel, const Survey *survey, const Node *parallel) {
    enum { SECTOR_BYTES = 32 };
    FOR_EACH(Access, store, survey->accesses) {
        const Context *loop = store->context;
        while (loop && loop->parallel != parallel)
            loop = loop->outer;
        const View *view = store->address.root ? view_of(region->binding, store->address.root) : NULL;
        if (!store->is_write || store->is_read || !loop || loop->step != 1 || !view || view->opaque_strides ||
            SECTOR_BYTES % view->element->size != 0 || distance_along(region, survey, store, loop) != 1)
            continue;
        Polynomial level, row = polynomial_divide(store->address.offset,
                                                  polynomial_of(survey->facts, view->column), &level);
        // Division leaves the top level as level -1 of the next row.
        row = polynomial_subtract(row, polynomial_constant(polynomial_sample(level, NULL, NULL) < 0));
        Polynomial start = polynomial_subtract(row, polynomial_of(survey->facts, loop->counter->node));
        kernel->row_bits = follows_outer_loops(start, loop) ? low_bits_of(survey, start, loop) : NULL;
        kernel->row_start =
            kernel->row_bits ? for_host(survey->facts, polynomial_node(start, &type_long)) : NULL;
        kernel->sector = SECTOR_BYTES / (int)view->element->size;
        return;
    }
}

void choose_axes(const Region *region, Kernel *kernel) {
    update_survey(&kernel->survey, kernel->launch);
    const Survey survey = kernel->survey;
    g_autoptr(GPtrArray) ordered = loops_by_axis(region, &survey);
    g_autoptr(GPtrArray) loops = loops_of(kernel->launch);
    FOR_EACH(Node, loop, loops) {
        guint axis = 0;
        g_ptr_array_find(ordered, loop, &axis);
        kernel->axes[loop_index] = (int)axis;
    }
    kernel->row_sums = ordered->len > 1 ? find_row_sums(region, kernel, &survey, ordered->pdata[1]) : NULL;
    choose_block(region, kernel, loops->len);
    if (kernel->is_tiled && ordered->len > 1 && is_enabled(region->options, "align"))
        find_row_start(region, kernel, &survey, ordered->pdata[0]);
}

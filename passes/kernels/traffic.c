// Tells the profile the least bytes that each launch must move: each element that it reads once, and each
// that it writes once. The count is made before the optimiser, and taken from loop bounds, so a guard that
// depends on data is held to pass, and a loop whose length the host cannot know to run once.
#include "kernels/views.h"

#include <math.h>

// Accesses this many iterations apart, as in a stencil, share their elements.
enum { WIDEST_STENCIL = 4, MOST_STENCIL_LOOPS = 4 };

// The shifts along one loop, in iterations, of the accesses that share a footprint.
typedef struct {
    int low, high;
} Shifts;

// The elements that an access touches, which stand for those of its neighbours too.
typedef struct {
    const Access *access;
    GPtrArray *loops; // of Context: those along which it moves, by falling stride
    Node *condition;  // a choice that the host knows; NULL if it always happens
    bool is_write, is_guarded;
    Shifts reaches[MOST_STENCIL_LOOPS]; // a guard may keep an access within the loops' range, so it adds none
} Footprint;

typedef struct {
    Facts *facts;
    const Survey *survey;
    Node *launch;
    GPtrArray *footprints;
    GPtrArray *trips, *counts; // each trip count, as a Node, and the Variable that holds it
    Node *block;
} Census;

static bool is_in_launch(const Census *census, const Node *statement) {
    const Stretch *outer = g_hash_table_lookup(census->survey->stretches, census->launch);
    const Stretch *inner = g_hash_table_lookup(census->survey->stretches, statement);
    return !inner || inner->number > outer->number;
}

static bool moves_along(const Census *census, const Access *access, const Context *loop) {
    Variable *counter = loop->counter->node->variable;
    if (!access->address.is_exact)
        return depends_on(census->facts, access->lvalue, counter);
    if (has_atom(access->address.offset, loop->counter))
        return true;
    g_autoptr(GPtrArray) atoms = atoms_in(access->address.offset);
    FOR_EACH(Atom, atom, atoms)
        if (atom->kind == ATOM_VARYING && depends_on(census->facts, atom->node, counter))
            return true;
    return false;
}

static bool match_known_loop(const Facts *facts, Node *loop, LoopHeader *header) {
    return match_loop_header(loop, header) && is_uniform(facts, header->first) &&
           is_uniform(facts, header->limit) && (!header->step || is_uniform(facts, header->step));
}

static double typical_stride(const Access *access, const Context *loop) {
    return fabs(polynomial_sample(coefficient_of(access->address.offset, loop->counter), NULL, NULL));
}

static int by_falling_stride(const void *a, const void *b, void *access) {
    double first = typical_stride(access, *(Context *const *)a),
           second = typical_stride(access, *(Context *const *)b);
    return (first < second) - (first > second);
}

static void add_choice(const Census *census, Footprint *footprint, const Node *branch) {
    if (branch->kind != NODE_IF || !is_uniform(census->facts, branch->children[IF_CONDITION]))
        return;
    Node *test = for_host(census->facts, branch->children[IF_CONDITION]);
    test = contains_node(branch->children[IF_THEN], footprint->access->node) ? test : make_not(test);
    footprint->condition = footprint->condition ? make_binary(OP_AND, test, footprint->condition) : test;
}

static Footprint footprint_of(const Census *census, Access *access) {
    Footprint footprint = {.access = access, .loops = g_ptr_array_new()};
    for (Context *context = access->context; context && is_in_launch(census, context->node);
         context = context->outer) {
        LoopHeader header;
        if (context->counter && moves_along(census, access, context) &&
            match_known_loop(census->facts, context->node, &header))
            g_ptr_array_add(footprint.loops, context);
        add_choice(census, &footprint, context->node);
        footprint.is_guarded |= !is_loop(context->node);
    }
    g_ptr_array_sort_with_data(footprint.loops, by_falling_stride, access);
    return footprint;
}

static bool are_of_one_array(const Access *a, const Access *b) {
    return have_same_root(a, b) && (a->address.root || g_str_equal(access_name(a), access_name(b)));
}

static const Field *member_of(const Access *access) {
    return access->lvalue->kind == NODE_MEMBER ? access->lvalue->field : NULL;
}

static void widen(Footprint *wider, const Footprint *other, const int *shifts) {
    if (wider->is_guarded || other->is_guarded || wider->is_write != other->is_write ||
        wider->loops->len != other->loops->len)
        return;
    for (int n = 0; n < MOST_STENCIL_LOOPS; n++)
        wider->reaches[n] =
            (Shifts){MIN(wider->reaches[n].low, shifts[n]), MAX(wider->reaches[n].high, shifts[n])};
}

// Returns whether they share their elements. In doubt they do, which keeps the count a lower bound.
static bool absorb(Footprint *wider, const Footprint *other) {
    const Access *a = wider->access, *b = other->access;
    if (!are_of_one_array(a, b) || member_of(a) != member_of(b))
        return false;
    Polynomial shift = polynomial_subtract(a->address.offset, b->address.offset);
    if (!a->address.is_exact || !b->address.is_exact || !is_uniform_polynomial(shift))
        return true;
    double distance = polynomial_sample(shift, NULL, NULL);
    int shifts[MOST_STENCIL_LOOPS] = {0};
    FOR_EACH(Context, loop, wider->loops) {
        double stride = typical_stride(a, loop);
        int steps = stride > 0 ? (int)CLAMP(round(distance / stride), -WIDEST_STENCIL, WIDEST_STENCIL) : 0;
        distance -= stride * steps;
        if (loop_index < MOST_STENCIL_LOOPS && llabs(loop->step) == 1)
            shifts[loop_index] = steps;
    }
    if (distance == 0)
        widen(wider, other, shifts);
    return distance == 0;
}

// What the kernel has written, it need not read.
static void add_footprint(Census *census, Footprint added, bool is_write) {
    added.is_write = is_write;
    FOR_EACH(Footprint, known, census->footprints)
        if ((known->is_write || !is_write) && known->loops->len >= added.loops->len &&
            absorb(known, &added)) {
            if (known->is_write == is_write && known->condition &&
                !nodes_equal(known->condition, added.condition))
                known->condition =
                    added.condition ? make_binary(OP_OR, known->condition, node_copy(added.condition)) : NULL;
            return;
        }
    for (guint n = census->footprints->len; n-- > 0;) {
        const Footprint *known = census->footprints->pdata[n];
        if (known->is_write == is_write && absorb(&added, known))
            g_ptr_array_remove_index(census->footprints, n);
    }
    Footprint *kept = ARENA_NEW(Footprint);
    *kept = added;
    kept->loops = g_ptr_array_ref(added.loops);
    kept->condition = added.condition ? node_copy(added.condition) : NULL;
    g_ptr_array_add(census->footprints, kept);
}

static Node *trips_of(Census *census, const Context *loop) {
    LoopHeader header;
    match_loop_header(loop->node, &header);
    Node *trips = make_cast(&type_double, for_host(census->facts, trip_count(&header)));
    if (!contains_kind(trips, NODE_VARIABLE))
        return trips;
    FOR_EACH(Node, known, census->trips)
        if (nodes_equal(known, trips))
            return make_variable(census->counts->pdata[known_index]);
    Variable *count = declare_in(census->block, arena_format("%s_trips", header.counter->name), trips);
    g_ptr_array_add(census->trips, trips);
    g_ptr_array_add(census->counts, count);
    return make_variable(count);
}

// The size times the trips of all loops, or of all but one.
static Node *volume_of(Census *census, const Footprint *footprint, double size, const Context *skipped) {
    Node *bytes = make_floating(&type_double, size);
    FOR_EACH(Context, loop, footprint->loops)
        if (loop != skipped)
            bytes = make_binary(OP_MULTIPLY, bytes, trips_of(census, loop));
    return bytes;
}

// The loops' box, and the faces by which a stencil goes beyond it.
static Node *bytes_of(Census *census, const Footprint *footprint) {
    double size = (double)footprint->access->lvalue->type->size;
    Node *bytes = volume_of(census, footprint, size, NULL);
    for (guint n = 0; n < MIN(footprint->loops->len, MOST_STENCIL_LOOPS); n++) {
        int faces = footprint->reaches[n].high - footprint->reaches[n].low;
        if (faces > 0)
            bytes = make_binary(OP_ADD, bytes,
                                volume_of(census, footprint, size * faces, footprint->loops->pdata[n]));
    }
    return footprint->condition ? make_conditional(footprint->condition, bytes, make_zero(&type_double))
                                : bytes;
}

// One call for an array and a direction, so that the runtime can cap the sum by the array's size.
static void count_first_array(Census *census) {
    const Footprint *first = g_ptr_array_steal_index(census->footprints, 0);
    Node *bytes = bytes_of(census, first);
    g_ptr_array_unref(first->loops);
    for (guint n = census->footprints->len; n-- > 0;) {
        const Footprint *other = census->footprints->pdata[n];
        if (other->is_write != first->is_write || !are_of_one_array(other->access, first->access))
            continue;
        bytes = make_binary(OP_ADD, bytes, bytes_of(census, other));
        g_ptr_array_remove_index(census->footprints, n);
    }
    const Address *address = &first->access->address;
    Node *array = address->root && is_host_memory(address) ? make_variable(address->root) : make_int(0);
    node_append(census->block, make_evaluate(make_call("hybridc_count_bytes", &type_void, 2,
                                                       make_cast(pointer_to(&type_void), array), bytes)));
}

static Node *counting_code(const Survey *survey, Node *launch) {
    g_autoptr(GPtrArray) footprints = g_ptr_array_new();
    g_autoptr(GPtrArray) trips = g_ptr_array_new();
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    Census census = {survey->facts, survey, launch, footprints, trips, counts, make_block()};
    const Stretch *stretch = g_hash_table_lookup(survey->stretches, launch);
    for (guint n = stretch->first_access; n < stretch->end_of_accesses; n++) {
        Access *access = survey->accesses->pdata[n];
        if (!access->is_certain || (access->address.root && !access->address.is_pointee))
            continue;
        Footprint footprint = footprint_of(&census, access);
        bool is_total = access->node->kind == NODE_COMBINE && footprint.loops->len == 0;
        if (access->is_read && !is_total)
            add_footprint(&census, footprint, false);
        if (access->is_write && !is_total)
            add_footprint(&census, footprint, true);
        g_ptr_array_unref(footprint.loops);
    }
    while (footprints->len > 0)
        count_first_array(&census);
    return census.block;
}

static void count_in(const Survey *survey, Node *host) {
    for (int n = 0; n < host->count; n++) {
        Node *child = host->children[n];
        if (child && child->kind != NODE_LAUNCH && is_statement(child))
            count_in(survey, child);
        Node *code = child && child->kind == NODE_LAUNCH ? counting_code(survey, child) : NULL;
        if (code && code->count > 0)
            host->children[n] = make_sequence(
                make_if(make_variable(runtime_constant("hybridc_is_profiling")), code, NULL), child);
    }
}

void count_traffic(Region *region) {
    count_in(&region->binding->survey, region->body);
}

// Turns a kernel into the work of one thread. The runtime deals out *patches* of its two outer loops, in
// strips that keep a stencil's rows in cache.
#include "cpu/cpu.h"
#include "ir/copy.h"
#include "ir/jumps.h"
#include "kernels/sharing.h"
#include "lanes/lanes.h"

#include <math.h>

typedef struct {
    Region *region;
    Kernel *form;
    const VectorLoops *loops;
    Node *rows, *width; // the loops that are divided; `rows` may be NULL
    Variable *patch;
    Node *before, *after; // the thread's patches
} Divider;

static Node *patch_member(const Divider *divider, const char *name) {
    Field *field = ARENA_NEW(Field);
    *field = (Field){.name = name, .type = &type_long, .bit_width = -1};
    return make_member(make_variable(divider->patch), field);
}

static LoopHeader header_of(Node *loop) {
    LoopHeader header;
    match_loop_header(loop, &header);
    return header;
}

static bool is_counted(const Facts *facts, Node *loop) {
    LoopHeader header = header_of(loop);
    return has_uniform_trips(facts, &header);
}

static bool is_in_lanes(const Divider *divider, Node *loop) {
    return g_ptr_array_find(divider->loops->in_lanes, loop, NULL);
}

static void choose_loops(Divider *divider, const Facts *facts) {
    g_autoptr(GPtrArray) named = loops_of(divider->form->launch);
    divider->width = ((Node *)named->pdata[0])->children[0];
    Node *second = named->len > 1 ? ((Node *)named->pdata[1])->children[0] : NULL;
    if (second && !is_in_lanes(divider, divider->width) && is_counted(facts, second)) {
        divider->rows = divider->width;
        divider->width = second;
    }
}

static bool is_heavy(Node *tree) {
    return tree && cost_of(tree) >= HEAVY_COST / 2;
}

static bool tests_data(Node *condition) {
    FOR_EACH_NODE(node, condition)
        if (node->kind == NODE_INDEX || node->type->kind == TYPE_FLOATING)
            return true;
    return false;
}

static bool has_uneven_cost(const Facts *facts, Node *launch) {
    FOR_EACH_NODE(node, launch) {
        Node **parts = node->children;
        LoopHeader header;
        if (is_loop(node) && (!match_loop_header(node, &header) || !has_uniform_trips(facts, &header) ||
                              has_exit(parts[FOR_BODY])))
            return true;
        if (node->kind == NODE_IF && tests_data(parts[IF_CONDITION]) &&
            (is_heavy(parts[IF_THEN]) || is_heavy(parts[IF_ELSE])))
            return true;
    }
    return false;
}

// How many rows of the array one row of the kernel touches.
static guint rows_touched(const Survey *survey, const Context *rows, const Variable *root) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Access *first = NULL;
    FOR_EACH(Access, access, survey->accesses) {
        Polynomial stride =
            access->address.root == root ? stride_along(access, rows) : polynomial_constant(0);
        if (stride.count == 0)
            continue;
        first = first ? first : access;
        double distance =
            polynomial_sample(polynomial_subtract(access->address.offset, first->address.offset), NULL, NULL);
        g_hash_table_add(
            seen, GINT_TO_POINTER(lround(fmod(distance / polynomial_sample(stride, NULL, NULL), G_MAXINT))));
    }
    return g_hash_table_size(seen);
}

// The bytes that each element of a row brings into the cache until the next row; 0 if that uses none again.
static double reused_bytes(const Divider *divider, const Survey *survey) {
    const Context *rows = divider->rows ? context_of(survey, divider->rows, 0) : NULL;
    double bytes = 0;
    bool is_stencil = false;
    FOR_EACH(View, view, divider->region->binding->views) {
        guint touched = rows ? rows_touched(survey, rows, view->root) : 0;
        bytes += (double)touched * (double)view->element->size;
        is_stencil |= touched > 1;
    }
    return is_stencil ? bytes : 0;
}

static Node *trips_for_host(const Facts *facts, Node *loop) {
    LoopHeader header = header_of(loop);
    return for_host(facts, trip_count(&header));
}

static void declare_work(const Divider *divider, const Survey *survey) {
    Kernel *form = divider->form;
    bool is_vector = is_in_lanes(divider, divider->width) ||
                     g_ptr_array_find(divider->loops->simple, divider->width, NULL);
    Variable *granule = runtime_constant("HYBRIDC_LANES");
    Node *work = make_call(
        "hybridc_work", runtime_type("HybridcWork"), 6,
        divider->rows ? trips_for_host(survey->facts, divider->rows) : make_int(1),
        trips_for_host(survey->facts, divider->width), is_vector ? make_variable(granule) : make_int(1),
        node_copy(divider->region->binding->work), make_floating(&type_double, reused_bytes(divider, survey)),
        make_int(has_uneven_cost(survey->facts, form->launch)));
    form->setup = make_block();
    form->grid = declare_in(form->setup, "work", work);
}

// A slice of a model has one or two columns in a row, which would leave most lanes off.
static void promise_columns(const Divider *divider, const Facts *facts) {
    enum { FEWEST_COLUMNS = 3 };
    if (divider->rows && is_in_lanes(divider, divider->width) && !divider->loops->is_forced &&
        !divider->region->is_merged && contains_kind(divider->width->children[FOR_BODY], NODE_FOR))
        add_promise(
            divider->region->binding,
            make_binary(OP_GREATER_EQUAL, trips_for_host(facts, divider->width), make_int(FEWEST_COLUMNS)));
}

// The thread allocates its arrays before its loops, so their lengths must be in the host's terms.
static void hoist_lengths(const Divider *divider, const Facts *facts) {
    FOR_EACH_NODE(node, divider->form->launch) {
        Variable *local = node->kind == NODE_DECLARE ? node->variable : NULL;
        if (local && local->type->kind == TYPE_ARRAY && local->type->extent)
            local->type = array_of_extent(local->type->element,
                                          declare_in(divider->before, arena_format("%s_length", local->name),
                                                     for_host(facts, make_variable(local->type->extent))));
    }
}

// Each thread has its own part of a total, and adds it at the end.
static void divide_totals(const Divider *divider) {
    g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, divider->form->launch) {
        if (node->kind != NODE_COMBINE)
            continue;
        Node *target = node->children[0];
        Variable *total = target->children[0]->variable, *part = g_hash_table_lookup(parts, total);
        if (!part) {
            part = declare_in(divider->before, "part", identity_of(node->op, target->type));
            g_hash_table_insert(parts, total, part);
            Node *exists = make_call("HYBRIDC_EXISTS", &type_int, 1, node_copy(target));
            node_append(divider->after, make_evaluate(make_call("hybridc_lock_totals", &type_void, 0)));
            node_append(
                divider->after,
                make_if(exists, plain_update(node->op, node_copy(target), make_variable(part)), NULL));
            node_append(divider->after, make_evaluate(make_call("hybridc_unlock_totals", &type_void, 0)));
        }
        node->children[0] = make_variable(part);
    }
}

static Node *part_of_loop(Node *loop, Trips trips) {
    LoopHeader header = header_of(loop);
    Node *block = make_block();
    if (has_plain_header(&header)) {
        Variable *end = declare_in(block, arena_format("%s_end", header.counter->name),
                                   counter_after(&header, trips.end));
        loop->children[FOR_START] = make_declare(header.counter, counter_after(&header, trips.first));
        loop->children[FOR_CONDITION] =
            make_binary(OP_LESS, make_variable(header.counter), make_variable(end));
    } else {
        Variable *trip = new_variable("trip", &type_long, loop->location);
        Node *body = loop->children[FOR_BODY];
        prepend_all(body,
                    make_block_of(make_declare(header.counter, counter_after(&header, make_variable(trip)))));
        loop = make_counting_loop(trip, trips.end, body);
        loop->children[FOR_START] = make_declare(trip, trips.first);
    }
    node_append(block, loop);
    return block;
}

static Node *on_vectors(const Divider *divider, Node *loop, Trips trips) {
    Node *count = make_binary(OP_SUBTRACT, node_copy(trips.end), node_copy(trips.first));
    Node *paying = divider->loops->is_forced ? NULL : vector_trips(loop, count), *block = make_block();
    if (!paying)
        return in_lock_step(loop, trips, divider->before);
    Variable *rest = declare_in(block, "rest", make_binary(OP_ADD, node_copy(trips.first), paying));
    node_append(block, in_lock_step(loop, (Trips){trips.first, make_variable(rest)}, divider->before));
    node_append(block, part_of_loop(loop, (Trips){make_variable(rest), trips.end}));
    return block;
}

static Node *finish_loop(Node *node, void *context) {
    const Divider *divider = context;
    if (node->kind == NODE_PARALLEL)
        return node->children[0];
    if (node->kind != NODE_FOR)
        return node;
    if (g_ptr_array_find(divider->loops->simple, node, NULL))
        node->text = "omp simd";
    bool is_divided = node == divider->rows || node == divider->width;
    if (!is_divided && !is_in_lanes(divider, node))
        return node;
    LoopHeader header = header_of(node);
    Trips trips = node == divider->rows
                      ? (Trips){patch_member(divider, "first_row"), patch_member(divider, "end_row")}
                  : is_divided ? (Trips){patch_member(divider, "first"), patch_member(divider, "end")}
                               : (Trips){make_integer(&type_long, 0), trip_count(&header)};
    return is_in_lanes(divider, node) ? on_vectors(divider, node, trips) : part_of_loop(node, trips);
}

static void finish_scalar_code(const Divider *divider, Node *body) {
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_COMBINE)
            *node = *located(plain_update(node->op, node->children[0], node->children[1]), node->location);
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_DECLARE && is_work_array(node->variable))
            move_to_thread(body, node, divider->before, "hybridc_thread_scratch");
}

void divide_among_threads(Region *region, Kernel *form, const VectorLoops *loops) {
    Divider divider = {.region = region,
                       .form = form,
                       .loops = loops,
                       .before = make_block(),
                       .after = make_block(),
                       .patch = new_variable("patch", runtime_type("HybridcPatch"), (Location){0})};
    update_survey(&form->survey, form->launch);
    choose_loops(&divider, form->survey.facts);
    declare_work(&divider, &form->survey);
    promise_columns(&divider, form->survey.facts);
    hoist_lengths(&divider, form->survey.facts);
    survey_clear(&form->survey);
    divide_totals(&divider);
    Node *body = rewrite(form->launch->children[0], finish_loop, &divider);
    finish_scalar_code(&divider, body);

    form->slot = new_variable("work", pointer_to(form->grid->type), (Location){0});
    form->work = divider.before;
    node_append(form->work, make_declare(divider.patch, make_zero(divider.patch->type)));
    Node *has_patch = make_call("hybridc_next_patch", &type_int, 2, make_variable(form->slot),
                                make_address(make_variable(divider.patch)));
    node_append(form->work, node_new(NODE_FOR, NULL, (Location){0}, 4, NULL, has_patch, NULL, body));
    append_all(form->work, divider.after);
    tidy(form->work);
    form->arguments = inputs_of(form->work);
    g_ptr_array_remove(form->arguments, form->slot);
}

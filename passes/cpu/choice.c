// Chooses the loops that run on vectors: the one across columns, those along the levels, or none.
//
// The cost of a tree is a rough count of instructions for each of its points. A vector shares the cost of
// arithmetic and of neighbouring elements among its lanes, but takes both sides of a branch, and fetches
// elements that lie apart one by one.
#include "cpu/cpu.h"
#include "lanes/lanes.h"
#include "optimise/order.h"

#include <math.h>

enum {
    FEWEST_LANES = 4,
    TYPICAL_TRIPS = 32,
    TYPICAL_ITERATIONS = 4,
    LONGEST_LOOP = 256,
    LARGEST_COLUMN = 512
};
enum { LANES_NEVER, LANES_ACROSS, LANES_ALONG, LANES_BY_COST }; // of `--set lanes`

static const double VECTOR_SHARE = 1.0 / 3, STRIDED_COST = 1.5, GATHERED_COST = 4, UNCACHED_COST = 16,
                    INTEGER_COST = 0.1;
static const double BY_LANE_COST = 3;   // to take a vector apart for an operation, and put it together
static const double BRANCH_SHARE = 0.6; // of the iterations that take each side
static const double CHAIN_FACTOR = 3;   // where each iteration waits for the one before
static const double LEAST_GAIN = 1.1;

typedef struct {
    Work *work;
    unsigned trust;
    int mode;
    GHashTable *accesses; // from an lvalue to its Access
    GPtrArray *chosen;
} Chooser;

typedef enum { SPACING_NONE, SPACING_ROW, SPACING_STRIDED, SPACING_ANY } Spacing;

static Spacing spacing_of(const Chooser *chooser, const Access *access, const Context *lanes) {
    Facts *facts = chooser->work->facts;
    const Variable *counter = lanes->counter->node->variable;
    bool is_own = access->address.root && !access->address.is_pointee &&
                  is_declared_by(facts, access->address.root, lanes->node);
    if (!address_depends_on(facts, access->lvalue, counter))
        return is_own ? SPACING_ROW : SPACING_NONE;
    Polynomial stride = stride_along(access, lanes);
    int64_t elements = 0;
    if (is_own || !access->address.root || stride.count == 0)
        return SPACING_ANY;
    bool is_row = is_constant_polynomial(stride, &elements) && elements * lanes->step == 1 &&
                  access->address.element == access->lvalue;
    return is_row ? SPACING_ROW : SPACING_STRIDED;
}

static double trips_of(const Chooser *chooser, Node *loop) {
    LoopHeader header;
    int64_t trips = TYPICAL_TRIPS;
    if (!match_counted_loop(loop, &header) || !header.limit)
        return TYPICAL_ITERATIONS;
    Node *count = trip_count(&header);
    if (count->kind == NODE_INTEGER)
        return fmax(1, fmin((double)count->integer, LONGEST_LOOP));
    if (!header.step && is_call_of(count, "hybridc_count"))
        is_constant_polynomial(polynomial_of(chooser->work->facts, count->children[1]), &trips);
    return fmax(1, fmin((double)trips, LONGEST_LOOP));
}

// The lanes of a block share the cache. That holds a column of each, but not a slab.
static bool spans_slab(const Chooser *chooser, const Access *access, const Context *lanes) {
    double elements = 1;
    for (const Context *loop = access->context; loop && loop != lanes; loop = loop->outer)
        if (loop->counter &&
            address_depends_on(chooser->work->facts, access->lvalue, loop->counter->node->variable))
            elements *= trips_of(chooser, loop->node);
    return elements > LARGEST_COLUMN;
}

static double access_cost(const Chooser *chooser, const Access *access, const Context *lanes) {
    const double costs[] = {VECTOR_SHARE, VECTOR_SHARE, STRIDED_COST, GATHERED_COST};
    Spacing spacing = lanes ? spacing_of(chooser, access, lanes) : SPACING_NONE;
    if (spacing == SPACING_ROW && access->lvalue->type->size < type_int.size && !access->context->counter)
        spacing = SPACING_ANY; // no instruction moves these under a branch's mask
    double cost = !lanes                                                          ? 1
                  : spacing != SPACING_NONE && spans_slab(chooser, access, lanes) ? UNCACHED_COST
                                                                                  : costs[spacing];
    return access->is_read && access->is_write ? 2 * cost : cost;
}

static double memory_cost(const Chooser *chooser, Node *expression, const Context *lanes) {
    double cost = 0;
    FOR_EACH_NODE(node, expression) {
        const Access *access =
            node->kind == NODE_VARIABLE ? NULL : g_hash_table_lookup(chooser->accesses, node);
        cost += access ? access_cost(chooser, access, lanes) : 0;
    }
    return cost;
}

static double arithmetic_cost(Node *expression) {
    double cost = cost_of(expression);
    FOR_EACH_NODE(node, expression)
        cost += node->kind == NODE_BINARY && is_integer(node->type) ? INTEGER_COST : 0;
    return cost;
}

static bool is_long(const Type *type) {
    return is_integer(type) && type->size == type_long.size;
}

// Only AVX-512 converts longs, and no vectors divide integers.
static bool lacks_instruction(const Node *node) {
    if (node->kind == NODE_CAST) {
        const Type *from = node->children[0]->type, *to = node->type;
        return (is_long(from) && to->kind == TYPE_FLOATING) || (is_long(to) && from->kind == TYPE_FLOATING);
    }
    return (node->op == OP_DIVIDE || node->op == OP_REMAINDER) && is_integer(node->type) &&
           (is_long(node->type) || without_casts(node->children[1])->kind != NODE_INTEGER);
}

// What the lanes do not share after all. A function of floats is no faster on a vector of doubles. Without a
// `counter`, any value may vary.
static double unshared_cost(const Facts *facts, Node *tree, const Variable *counter) {
    g_autoptr(GHashTable) calls = calls_by_lane(tree);
    double cost = 0;
    FOR_EACH_NODE(node, tree) {
        Node *called = node->kind == NODE_CALL ? called_function(node)->body : NULL;
        bool is_alone = g_hash_table_contains(calls, node) || lacks_instruction(node) ||
                        (is_library_call(node) && node->type->size < type_double.size);
        if (!(called || is_alone) || (counter && !depends_on(facts, node, counter)))
            continue;
        int own = cost_of(node);
        for (int n = 0; n < node->count; n++)
            own -= cost_of(node->children[n]);
        cost += called ? unshared_cost(facts, called, NULL) : BY_LANE_COST + own * (1 - VECTOR_SHARE);
    }
    return cost;
}

static bool is_recurrence(const Chooser *chooser, Node *loop) {
    Sweep sweep;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    return !contains_kind(loop->children[FOR_BODY], NODE_FOR) && find_sweep(chooser->work, loop, &sweep) &&
           carried_dependence(chooser->work, &sweep) &&
           !meets_only_across_blocks(chooser->work, &sweep, rows);
}

static bool is_independent(const Chooser *chooser, const Context *loop) {
    Sweep sweep;
    if (loop->parallel || (loop->node->directive && (chooser->trust & TRUST_PRAGMAS)))
        return true;
    return (chooser->trust & TRUST_PROOFS) && find_sweep(chooser->work, loop->node, &sweep) &&
           !carried_dependence(chooser->work, &sweep);
}

static bool may_run_in_lanes(const Chooser *chooser, const Context *loop, GPtrArray *rows) {
    Sweep sweep;
    return is_independent(chooser, loop) ||
           ((chooser->trust & TRUST_PROOFS) && find_sweep(chooser->work, loop->node, &sweep) &&
            meets_only_across_blocks(chooser->work, &sweep, rows));
}

static double statement_cost(Chooser *chooser, Node *node, const Context *lanes, double factor);

static double iterations_cost(Chooser *chooser, Node *loop, const Context *lanes) {
    double cost = 0, factor = loop->kind == NODE_FOR && is_recurrence(chooser, loop) ? CHAIN_FACTOR : 1;
    for (int n = loop->kind == NODE_FOR; n < loop->count; n++)
        cost += statement_cost(chooser, loop->children[n], lanes, factor);
    return cost * trips_of(chooser, loop);
}

// A forced choice takes the innermost loop of its kind.
static bool is_forced(const Chooser *chooser, const Context *loop, bool has_inner_choice) {
    return !has_inner_choice && (chooser->mode == LANES_ALONG || loop->parallel);
}

// Also chooses, between this loop and the best of those inside it.
static double loop_cost(Chooser *chooser, Node *node) {
    guint outer_choices = chooser->chosen->len;
    double scalar = iterations_cost(chooser, node, NULL), trips = trips_of(chooser, node);
    const Context *loop = node->kind == NODE_FOR ? context_of(&chooser->work->survey, node, 0) : NULL;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    if (!loop || !loop->counter || !may_run_in_lanes(chooser, loop, rows))
        return scalar;
    double vector = iterations_cost(chooser, node, loop) * ceil(trips / FEWEST_LANES) * FEWEST_LANES / trips;
    bool is_wanted = chooser->mode == LANES_BY_COST
                         ? vector * LEAST_GAIN < scalar
                         : is_forced(chooser, loop, chooser->chosen->len > outer_choices);
    const char *obstacle = is_wanted ? lock_step_obstacle(node) : NULL;
    if (obstacle)
        remark(chooser->work, node->location, "this loop cannot run in lock step, since it holds %s",
               obstacle);
    if (!is_wanted || obstacle)
        return scalar;
    g_ptr_array_set_size(chooser->chosen, (gint)outer_choices);
    g_ptr_array_add(chooser->chosen, node);
    return vector;
}

// `lanes` is the loop around it that runs on vectors, if any. `factor` weighs its arithmetic.
static double statement_cost(Chooser *chooser, Node *node, const Context *lanes, double factor) {
    if (!node)
        return 0;
    if (!is_statement(node))
        return arithmetic_cost(node) * factor * (lanes ? VECTOR_SHARE : 1) +
               memory_cost(chooser, node, lanes) +
               (lanes ? unshared_cost(chooser->work->facts, node, lanes->counter->node->variable) : 0);
    if (is_loop(node))
        return lanes ? iterations_cost(chooser, node, lanes) : loop_cost(chooser, node);
    double cost = node->kind == NODE_COMBINE ? CHAIN_FACTOR * (lanes ? VECTOR_SHARE : 1) : 0;
    for (int n = 0; n < node->count; n++) {
        bool is_side = node->kind == NODE_IF && n != IF_CONDITION && !lanes;
        cost += statement_cost(chooser, node->children[n], lanes, factor) * (is_side ? BRANCH_SHARE : 1);
    }
    return cost;
}

// Compilers vectorise plain arithmetic on rows by themselves, and fit twice as many floats in a vector.
static bool is_simple(const Chooser *chooser, Node *loop) {
    const Context *context = context_of(&chooser->work->survey, loop, 0);
    LoopHeader header;
    if (!match_loop_header(loop, &header) || !has_plain_header(&header) || !is_independent(chooser, context))
        return false;
    bool has_doubles = false;
    FOR_EACH_NODE(node, loop->children[FOR_BODY]) {
        const Access *access =
            node->kind == NODE_VARIABLE ? NULL : g_hash_table_lookup(chooser->accesses, node);
        bool is_plain_statement = node->kind == NODE_BLOCK || node->kind == NODE_EVALUATE ||
                                  (node->kind == NODE_DECLARE && is_scalar(node->variable->type));
        if ((is_statement(node) && !is_plain_statement) ||
            (node->kind == NODE_CALL && !is_call_of(node, "fabsf") && !is_call_of(node, "sqrtf")) ||
            node->kind == NODE_CONDITIONAL || node->op == OP_AND || node->op == OP_OR ||
            (access && spacing_of(chooser, access, context) > SPACING_ROW) ||
            (access && access->is_write && spacing_of(chooser, access, context) == SPACING_NONE))
            return false;
        has_doubles |= access && node->type->size == type_double.size;
    }
    return !has_doubles;
}

bool has_plain_header(const LoopHeader *header) {
    return !header->step && !header->is_subtracting && header->declares_counter &&
           (header->relation == OP_LESS || header->relation == OP_LESS_EQUAL) &&
           types_equal(header->counter->type, header->limit->type);
}

VectorLoops choose_vector_loops(Work *work, unsigned trust) {
    VectorLoops loops = {.in_lanes = g_ptr_array_new(), .simple = g_ptr_array_new()};
    g_autoptr(GHashTable) accesses = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    Chooser chooser = {work, trust,
                       MIN(setting(work->region, work->kernel, "lanes", LANES_BY_COST), LANES_BY_COST),
                       accesses, chosen};
    if (chooser.mode == LANES_NEVER)
        return loops;
    loops.is_forced = chooser.mode != LANES_BY_COST;
    resurvey(work);
    FOR_EACH(Access, access, work->survey.accesses)
        g_hash_table_insert(accesses, access->lvalue, access);
    statement_cost(&chooser, work->kernel->launch, NULL, 1);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    FOR_EACH(Node, loop, chosen) {
        may_run_in_lanes(&chooser, context_of(&work->survey, loop, 0), rows);
        g_ptr_array_add(!loops.is_forced && is_simple(&chooser, loop) ? loops.simple : loops.in_lanes, loop);
    }
    promise_wide_rows(work, rows);
    return loops;
}

void vector_loops_clear(VectorLoops *loops) {
    g_clear_pointer(&loops->in_lanes, g_ptr_array_unref);
    g_clear_pointer(&loops->simple, g_ptr_array_unref);
}

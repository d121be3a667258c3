// Refuses a named loop whose iterations surely depend on each other. What cannot be decided is trusted.
#include "analysis/affine.h"
#include "analysis/dependence.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

static const char *counter_name(const Usage *usage) {
    return usage->loop->counter->node->variable->name;
}

// How the author would make the loop sequential.
static const char *withdrawal(const Usage *usage) {
    const Directive *directive = usage->loop->parallel->directive;
    if (!directive->is_from_openmp)
        return arena_format("leave '%s' out of domName", counter_name(usage));
    return usage->loop->outer ? "lower 'collapse'" : "remove the pragma";
}

// The operator with which the store accumulates into what it reads; NULL if it does not look so.
static const char *accumulation_of(const Access *read, const Access *write) {
    Operator op = write->node->op;
    if (write->node->kind == NODE_ASSIGN && op == OP_NONE) {
        const Node *value = without_casts(write->node->children[1]);
        if (!contains_node(value, read->node) || !nodes_equal(read->lvalue, write->lvalue))
            return NULL;
        op = value->kind == NODE_BINARY && without_casts(value->children[0]) == read->node ? value->op
                                                                                           : OP_NONE;
        if (is_call_of(value, "fmax") || is_call_of(value, "fmin"))
            op = is_call_of(value, "fmax") ? OP_MAX : OP_MIN;
    } else if (read != write) {
        return NULL;
    }
    return op == OP_NONE ? NULL
                         : operator_spelling(op == OP_SUBTRACT ? OP_ADD
                                             : op == OP_DIVIDE ? OP_MULTIPLY
                                                               : op);
}

// Whether the variable is in scope at the pragma of the usage's loop.
static bool can_be_in_clause(const Usage *usage) {
    const Node *declaration = facts_of(usage->facts, usage->address.root)->declaration;
    for (const Context *loop = usage->loop->outer; declaration && loop; loop = loop->outer)
        if (loop->parallel && loop->parallel->directive == usage->loop->parallel->directive &&
            contains_node(loop->node, declaration))
            return false;
    return true;
}

static void report_accumulation(const Usage *usage, Location location, const char *name, const char *clause) {
    report_error(location, "the iterations over '%s' all accumulate into '%s'; add %s", counter_name(usage),
                 name, clause);
    const Directive *directive = usage->loop->parallel->directive;
    if (!directive->end.file)
        return;
    report_note(directive->end, "the clause goes here");
    report_fix(directive->end, 0, arena_format(" %s", clause));
}

static void report_carried(const Region *region, const Usage *usage, const Access *read,
                           const Access *write) {
    const char *name = access_name(read), *op = accumulation_of(read, write);
    const Outer *outer = find_outer(region, usage->address.root);
    Location location = read->lvalue->location.file ? read->lvalue->location : read->node->location;
    if (outer && outer->origin && outer->origin->storage == STORAGE_STATIC_LOCAL &&
        outer->origin->function != region->nest->function)
        report_error(location,
                     "the static variable '%s' carries a value from one iteration over '%s' to the next; "
                     "make it automatic, or an array with an element for each",
                     name, counter_name(usage));
    else if (op && !can_be_in_clause(usage))
        report_error(location,
                     "the iterations over '%s' all accumulate into '%s', which a reduction clause cannot "
                     "name; %s",
                     counter_name(usage), name, withdrawal(usage));
    else if (op)
        report_accumulation(usage, location, name,
                            arena_format("reduction(%s: %s)", op, clause_text(region, usage, write->lvalue)));
    else
        report_error(location,
                     "this reads '%s' where another iteration over '%s' writes it; write to a second array, "
                     "or %s",
                     name, counter_name(usage), withdrawal(usage));
    if (read != write)
        report_note(write->node->location, "it is written here");
}

static void check_scratch(const Region *region, const Usage *usage) {
    FOR_EACH(Access, read, usage->accesses) {
        if (!read->is_read || is_covered(usage->facts, usage->loop, read, usage->accesses))
            continue;
        FOR_EACH(Access, write, usage->accesses)
            if (write->is_write &&
                reads_carried_value(usage->facts, usage->loop, read, write, usage->accesses)) {
                report_carried(region, usage, read, write);
                return;
            }
    }
}

static gboolean is_repetition(gconstpointer first, gconstpointer second) {
    const Access *a = first, *b = second;
    return a->context == b->context && a->is_write == b->is_write && a->is_read == b->is_read &&
           nodes_equal(a->lvalue, b->lvalue);
}

static guint context_hash(gconstpointer access) {
    return g_direct_hash(((const Access *)access)->context);
}

// Comparing all pairs would take too long in a whole physics package. There one store stands for all the
// accesses that plainly stay in the same column.
static GPtrArray *distinct_accesses(const Usage *usage) {
    enum { MOST_COMPARED = 200 };
    GPtrArray *distinct = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(context_hash, is_repetition);
    const Access *store = NULL;
    FOR_EACH(Access, access, usage->accesses) {
        if (!g_hash_table_add(known, access) ||
            (store && distinct->len >= MOST_COMPARED && access->address.is_exact &&
             share_own_subscript(usage->facts, usage->loop, access, store)))
            continue;
        g_ptr_array_add(distinct, access);
        if (!store && access->is_write && access->address.is_exact)
            store = access;
    }
    return distinct;
}

static bool is_empty_loop(Facts *facts, Node *node) {
    LoopHeader header;
    int64_t first = 0, limit = 0;
    if (node->kind != NODE_FOR || !match_loop_header(node, &header) ||
        !is_constant_polynomial(polynomial_of(facts, header.first), &first) ||
        !is_constant_polynomial(polynomial_of(facts, header.limit), &limit))
        return false;
    header.first = make_int(first);
    header.limit = make_int(limit);
    return is_constant(trip_count(&header), 0);
}

// Constant sizes may leave an outer loop empty, and the subscripts inside it then mean nothing.
static bool is_never_reached(const Nest *nest, const Usage *usage) {
    for (const Context *outer = usage->loop->outer; outer; outer = outer->outer)
        if (outer->counter && is_empty_loop((Facts *)usage->facts, outer->node))
            return true;
    g_autoptr(Facts) facts = gather_facts(nest->function->body);
    FOR_EACH_NODE(node, nest->function->body)
        if (is_empty_loop(facts, node) && contains_node(node->children[FOR_BODY], nest->loop))
            return true;
    return false;
}

// Returns whether it reported one.
static bool check_conflicts(const Region *region, const Usage *usage, GPtrArray *accesses, bool of_reads) {
    FOR_EACH(Access, access, accesses)
        FOR_EACH(Access, write, accesses) {
            if (access->is_read != of_reads || !write->is_write ||
                !surely_conflict(usage->facts, usage->loop, access, write))
                continue;
            if (is_never_reached(region->nest, usage))
                return false;
            if (of_reads) {
                report_carried(region, usage, access, write);
                return true;
            }
            report_error(access->node->location,
                         "two iterations over '%s' write the same element of '%s'; %s", counter_name(usage),
                         access_name(access), withdrawal(usage));
            if (write != access)
                report_note(write->node->location, "the other write is here");
            return true;
        }
    return false;
}

static void check_usage(Region *region, Usage *usage) {
    if (!is_scratch(region, usage)) {
        g_autoptr(GPtrArray) accesses = distinct_accesses(usage);
        if (!check_conflicts(region, usage, accesses, true))
            check_conflicts(region, usage, accesses, false);
        return;
    }
    bool is_covered = usage->clause || are_reads_covered(usage);
    if (!is_covered)
        check_scratch(region, usage);
    if (usage->loop->parallel != outermost_loop(region))
        return;
    Scratch *scratch = ARENA_NEW(Scratch);
    *scratch = (Scratch){.usage = usage, .is_covered = is_covered};
    g_ptr_array_add(region->scratches, scratch);
}

static void check_generators(Node *tree) {
    static const char *const generators[] = {"rand", "random", "drand48", "lrand48", "mrand48", NULL};
    FOR_EACH_NODE(node, tree) {
        const Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
        if (callee && !callee->body && g_strv_contains(generators, callee->name))
            report_error(node->location,
                         "'%s' carries its state from one iteration to the next; draw the numbers before the "
                         "region, or give each iteration a generator",
                         callee->name);
    }
}

void check_races(Region *region) {
    const Survey survey = region->survey;
    int errors = error_count();
    if (outermost_loop(region))
        check_generators(outermost_loop(region));
    FOR_EACH(Context, loop, survey.contexts) {
        if (!loop->parallel || error_count() > errors)
            continue;
        if (!loop->counter) {
            report_error(
                loop->node->location,
                "the variable of this parallel loop may change inside it; give the loop one of its own");
            continue;
        }
        g_autoptr(GPtrArray) usages = written_roots(&survey, loop);
        FOR_EACH(Usage, usage, usages)
            check_usage(region, usage);
    }
}

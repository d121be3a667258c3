// Finds the host loops that look parallel, and words their pragmas. trial.c has the last word on each.
#include "explain/explain.h"

#include "analysis/accumulation.h"
#include "analysis/call_graph.h"
#include "analysis/math_library.h"
#include "host/changes.h"
#include "host/coherence_checks.h"
#include "host/tokens.h"
#include "support/diagnostics.h"

// A loop that is known to be shorter is not worth a launch.
enum { FEWEST_ITERATIONS = 64, MOST_NAMES = 3 };

typedef struct {
    Explanation *explanation;
    GHashTable *in_regions; // the functions that regions call, or those that we suggest
    GHashTable *in_sweeps;  // those that host loops over arrays call
    GPtrArray *usual_names; // of the program's own pragmas
} Search;

static bool can_be_named(Function *function, Node *loop) {
    hold_messages();
    check_named_loop(function, loop);
    bool has_right_form = error_count() == 0;
    drop_messages();
    if (!has_right_form)
        return false;
    // A callee may change a bound too.
    const Changes *changes = changes_in(loop->children[FOR_BODY]);
    for (int part = FOR_CONDITION; part <= FOR_STEP; part++)
        FOR_EACH_NODE(node, loop->children[part])
            if (node->kind == NODE_VARIABLE && may_change(changes, node))
                return false;
    return true;
}

// A device can only free what the same iteration has allocated.
static bool only_computes(Node *loop) {
    static const char *const harmless[] = {"memcpy", "memmove", "memset", "__assert_fail", NULL};
    g_autoptr(GPtrArray) callees = reachable_functions(loop);
    bool allocates = false, frees = false;
    FOR_EACH(Function, callee, callees)
        if (g_str_equal(callee->name, "malloc") || g_str_equal(callee->name, "calloc"))
            allocates = true;
        else if (g_str_equal(callee->name, "free"))
            frees = true;
        else if (!callee->body && !is_math_function(callee->name) && !g_strv_contains(harmless, callee->name))
            return false;
    return allocates == frees;
}

// The one loop among the statements of a loop's body; else NULL.
static Node *inner_loop(const Node *loop) {
    Node *body = loop->children[FOR_BODY], *inner = NULL;
    if (body->kind != NODE_BLOCK)
        return is_loop(body) ? body : NULL;
    int loops = 0;
    for (int n = 0; n < body->count; n++)
        if (is_loop(body->children[n]) && loops++ == 0)
            inner = body->children[n];
    return loops == 1 ? inner : NULL;
}

static const char *counter_name(Node *loop) {
    LoopHeader header;
    match_loop_header(loop, &header);
    return g_intern_string(header.counter->name);
}

static bool is_short(Node *nest) {
    double iterations = 1;
    LoopHeader header;
    for (Node *loop = nest; loop; loop = inner_loop(loop)) {
        if (!match_loop_header(loop, &header))
            return false;
        const Node *trips = trip_count(&header);
        iterations *= trips->kind == NODE_INTEGER ? (double)trips->integer : FEWEST_ITERATIONS;
    }
    return iterations < FEWEST_ITERATIONS;
}

// A scalar from outside the loop, which stays in its place.
static bool is_fixed_scalar(Node *loop, Node *target) {
    if (!is_arithmetic(target->type) || !target->span.first)
        return false;
    FOR_EACH_NODE(node, target)
        if (node->kind == NODE_CALL ||
            (node->kind == NODE_VARIABLE &&
             (g_ptr_array_find((GPtrArray *)declared_in(loop), node->variable, NULL) ||
              (node != target && is_scalar(node->type) && may_change(changes_in(loop), node)))))
            return false;
    return true;
}

// An item gets OP_NONE if the loop also stores to it in another way, as it does to a temporary.
static void collect_items(const HostPlace *place, Node *node, const Node *test, GPtrArray *items) {
    if (!node)
        return;
    for (int n = 0; n < node->count; n++)
        collect_items(place, node->children[n],
                      node->kind == NODE_IF && n == IF_THEN ? node->children[0] : test, items);
    Node *target = stored_lvalue(node);
    if (!target || !is_fixed_scalar(place->node, target))
        return;
    Operator op = accumulation_in(node, test);
    FOR_EACH(ClauseItem, known, items)
        if (nodes_equal(known->target, target)) {
            known->op = known->op == op ? op : OP_NONE;
            return;
        }
    ClauseItem *item = ARENA_NEW(ClauseItem);
    *item = (ClauseItem){
        .op = op, .target = target, .target_text = source_text(place->function->unit, target->span)};
    g_ptr_array_add(items, item);
}

static Directive *new_directive(const HostPlace *place) {
    Directive *directive = ARENA_NEW(Directive);
    *directive = (Directive){.location = place->node->location,
                             .names = g_ptr_array_new(),
                             .sizes = g_ptr_array_new(),
                             .reductions = g_ptr_array_new(),
                             .privates = g_ptr_array_new(),
                             .arrays = g_ptr_array_new(),
                             .applies_to = APPLIES_TO_CPU | APPLIES_TO_GPU};
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    collect_items(place, place->node, NULL, items);
    FOR_EACH(ClauseItem, item, items)
        if (item->op != OP_NONE)
            g_ptr_array_add(directive->reductions, item);
    return directive;
}

static bool are_all_nameable(Function *function, Node *loop, Directive *directive) {
    Node *region = node_new(NODE_REGION, NULL, loop->location, 1, loop);
    region->directive = directive;
    g_autoptr(GPtrArray) loops = named_loops(region);
    FOR_EACH(Node, named, loops)
        if (!can_be_named(function, named))
            return false;
    return true;
}

// A third loop is most often the vertical one, which the optimiser deals with, unless other pragmas name it.
static void add_names(const Search *search, Function *function, Node *nest, Directive *directive) {
    GPtrArray *names = directive->names;
    for (Node *loop = nest; loop && can_be_named(function, loop) && names->len < MOST_NAMES;
         loop = inner_loop(loop)) {
        if (names->len == MOST_NAMES - 1 && !g_ptr_array_find(search->usual_names, counter_name(loop), NULL))
            return;
        g_ptr_array_add(names, (char *)counter_name(loop));
        if (!are_all_nameable(function, nest, directive)) {
            g_ptr_array_set_size(names, (gint)names->len - 1);
            return;
        }
    }
}

static int compare_names(const void *left, const void *right) {
    return g_strcmp0(*(char *const *)left, *(char *const *)right);
}

static const char *pragma_for(const Directive *directive, GPtrArray *names) {
    g_ptr_array_sort(names, compare_names);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "#pragma hybrid parallelRegion domName(%s)", comma_list(names));
    for (Operator op = OP_ADD; op <= OP_MAX; op++) {
        g_autoptr(GPtrArray) targets = g_ptr_array_new();
        FOR_EACH(ClauseItem, item, directive->reductions)
            if (item->op == op)
                g_ptr_array_add(targets, (char *)item->target_text);
        if (targets->len > 0)
            g_string_append_printf(text, " reduction(%s: %s)", operator_spelling(op), comma_list(targets));
    }
    return arena_format("%s", text->str);
}

static bool uses_device_arrays(Node *loop) {
    g_autoptr(GPtrArray) callees = reachable_functions(loop);
    for (guint n = 0; n <= callees->len; n++)
        FOR_EACH_NODE(node, n ? ((Function *)callees->pdata[n - 1])->body : loop)
            if ((node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE) && is_arithmetic(node->type) &&
                needs_check(objects_of_lvalue(node)))
                return true;
    return false;
}

static void add_callees(GHashTable *functions, Node *tree) {
    g_autoptr(GPtrArray) callees = reachable_functions(tree);
    FOR_EACH(Function, callee, callees)
        g_hash_table_add(functions, callee);
}

// Whether its counter picks elements, and so counts no steps in time.
static bool is_sweep(Node *loop) {
    LoopHeader header;
    if (loop->kind != NODE_FOR || !match_counted_loop(loop, &header) || may_launch(loop))
        return false;
    FOR_EACH_NODE(node, loop->children[FOR_BODY])
        if ((node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER)) &&
            mentions(node->children[1], header.counter))
            return true;
    return false;
}

static bool follows_iteration(Node *inner, Node *outer) {
    LoopHeader header;
    match_counted_loop(outer, &header);
    FOR_EACH(Variable, local, declared_in(outer))
        if (local->type->kind != TYPE_FLOATING && mentions(inner, local) &&
            !g_ptr_array_find((GPtrArray *)declared_in(inner), local, NULL))
            return true;
    return mentions(inner, header.counter);
}

// Whether the loop works on one row or column of a sweep around it.
static bool lies_in_sweep(const HostPlace *place) {
    for (const HostPlace *outer = place->outer; outer; outer = outer->outer)
        if (is_sweep(outer->node) && follows_iteration(place->node, outer->node))
            return true;
    return false;
}

static bool suggest(Search *search, const HostPlace *place) {
    Node *loop = place->node;
    if (!can_be_named(place->function, loop) || may_launch(loop) || is_short(loop) || !only_computes(loop))
        return false;
    Directive *directive = new_directive(place);
    add_names(search, place->function, loop, directive);
    if (directive->names->len == 0 || (directive->names->len == 1 && lies_in_sweep(place)))
        return false;
    g_autoptr(GPtrArray) names = independent_loops(search->explanation, place->function, loop, directive);
    if (names->len == 0 || names->pdata[0] != counter_name(loop) || (names->len == 1 && lies_in_sweep(place)))
        return false;
    Suggestion *suggestion = ARENA_NEW(Suggestion);
    *suggestion = (Suggestion){loop->location,           place->function, pragma_for(directive, names),
                               uses_device_arrays(loop), names->len > 1,  place->driver};
    g_ptr_array_add(search->explanation->suggestions, suggestion);
    add_callees(search->in_regions, loop);
    return true;
}

// Column code that the host calls is left as it is.
static bool visit(const HostPlace *place, void *context) {
    Search *search = context;
    Node *node = place->node;
    if (!is_statement(node) || node->kind == NODE_REGION ||
        g_hash_table_contains(search->in_regions, place->function))
        return false;
    if (is_sweep(node))
        add_callees(search->in_sweeps, node);
    return !is_loop(node) || !suggest(search, place);
}

static int urgency_of(const Suggestion *suggestion) {
    return 4 * (suggestion->driver.function != NULL) + 2 * suggestion->uses_device_arrays +
           suggestion->is_nest;
}

static int compare_suggestions(const void *left, const void *right) {
    return urgency_of(*(Suggestion *const *)right) - urgency_of(*(Suggestion *const *)left);
}

void find_suggestions(Explanation *explanation) {
    g_autoptr(GHashTable) in_regions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) in_sweeps = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) usual_names = g_ptr_array_new();
    FOR_EACH(RegionSummary, region, explanation->regions) {
        add_callees(in_regions, region->nest->loop);
        FOR_EACH(char, name, region->nest->directive->names)
            add_unique(usual_names, (char *)g_intern_string(name));
    }
    walk_host_code(explanation, visit, &(Search){explanation, in_regions, in_sweeps, usual_names});
    // A loop over the levels of one column would be launched for each column.
    GPtrArray *suggestions = explanation->suggestions;
    for (guint n = suggestions->len; n-- > 0;) {
        const Suggestion *suggestion = suggestions->pdata[n];
        if (g_hash_table_contains(in_regions, suggestion->function) ||
            (g_hash_table_contains(in_sweeps, suggestion->function) && !suggestion->is_nest))
            g_ptr_array_remove_index(suggestions, n);
    }
    g_ptr_array_sort(suggestions, compare_suggestions);
}

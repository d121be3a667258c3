// An `omp for` names enough iterations for a CPU. A device needs more, so the loops inside it become parallel
// too where that is proved safe.
#include "from_openmp/from_openmp.h"

#include "explain/explain.h"
#include "ir/jumps.h"
#include "kernels/flatten.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

// A larger loop may be cut into kernels, which its premises would not allow in the general form.
enum { MOST_DIMENSIONS = 4, FEWEST_TRIPS = 4, MOST_NODES = 16000 };

typedef struct {
    Context *loop;
    Premises premises;
} Addition;

static void continue_at(Node *node, Label *label) {
    if (!node || !is_statement(node) || is_loop(node))
        return;
    if (node->kind == NODE_CONTINUE)
        *node = *located(make_jump(NODE_GOTO, label), node->location);
    for (int n = 0; n < node->count; n++)
        continue_at(node->children[n], label);
}

// A named loop ends each iteration at the end of its body.
static void remove_continues(Node *tree) {
    FOR_EACH_NODE(loop, contains_kind(tree, NODE_CONTINUE) ? tree : NULL)
        if (loop->kind == NODE_FOR) {
            Label *label = new_label("next");
            continue_at(loop->children[FOR_BODY], label);
            close_with_label(loop->children[FOR_BODY], label);
        }
}

static bool is_short(Node *loop) {
    LoopHeader header;
    const Node *trips = match_loop_header(loop, &header) ? trip_count(&header) : NULL;
    return trips && trips->kind == NODE_INTEGER && trips->integer < FEWEST_TRIPS;
}

static bool is_counted_by_host(const Region *region, const Context *loop) {
    const Facts *facts = region->survey.facts;
    LoopHeader header;
    return loop && loop->counter && loop->is_exact && match_loop_header(loop->node, &header) &&
           header.declares_counter && is_uniform(facts, header.first) && is_uniform(facts, header.limit) &&
           !has_exit(loop->node->children[FOR_BODY]) && !has_entry(region->body, &loop->node, 1);
}

// Output and stops go to a log, which puts the iterations in order.
static bool has_unknown_effects(const Region *region, Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_REGION ||
            (node->kind == NODE_CALL && !is_pure_call(node) && !mentions(node, region->log)))
            return true;
    return false;
}

static void tell(const Region *region, const char *kind, const Node *loop, const char *text) {
    note_finding(region->options, region->nest, kind, loop->location, "%s", text);
    if (region->options->wants_remarks)
        report_remark(loop->location, "%s", text);
}

// Says why the loop cannot be added; NULL if it can.
static const char *find_obstacle(const Region *region, Addition *addition) {
    Context *loop = addition->loop;
    if (!is_counted_by_host(region, loop))
        return "the host cannot count its iterations";
    if (node_count(loop->node) > MOST_NODES)
        return "it is too large";
    if (has_unknown_effects(region, loop->node))
        return "it allocates memory, or holds column code";
    loop->parallel = node_new(NODE_PARALLEL, NULL, loop->node->location, 1, loop->node);
    const char *link = find_link(region, loop, &addition->premises);
    loop->parallel = NULL;
    return link ? arena_format("'%s' may link its iterations; if it does not, widen 'collapse'", link) : NULL;
}

static bool try_adding(const Region *region, Node *loop, GArray *additions) {
    Addition addition = {context_of(&region->survey, loop, 0), {.conditions = g_ptr_array_new()}};
    const char *obstacle = find_obstacle(region, &addition);
    if (obstacle)
        tell(region, "refused", loop,
             arena_format("this loop is not added to the region, since %s", obstacle));
    else
        g_array_append_val(additions, addition);
    return !obstacle;
}

// The loop that is all the work of a block, so that no kernel has to run before or after it; else NULL.
static Node *lone_loop(const Facts *facts, Node *block) {
    for (int n = 0; n + 1 < block->count; n++) {
        const Node *statement = block->children[n];
        if (statement->kind != NODE_DECLARE ||
            (statement->children[0] &&
             !(definition_of(facts, statement->variable) && is_stable(facts, statement->children[0]))))
            return NULL;
    }
    Node *last = block->count > 0 ? block->children[block->count - 1] : block;
    return last->kind == NODE_FOR                      ? last
           : last->kind == NODE_BLOCK && last != block ? lone_loop(facts, last)
                                                       : NULL;
}

static void add_chain(const Region *region, Node *loop, int room, GArray *additions) {
    for (; room > 0 && loop && !is_short(loop) && try_adding(region, loop, additions); room--)
        loop = lone_loop(region->survey.facts, loop->children[FOR_BODY]);
}

// The host can run a recurrence, such as one over levels, around the loops that it holds.
static bool add_chain_in(const Region *region, Node *loop, GArray *additions) {
    guint earlier = additions->len;
    for (; loop; loop = lone_loop(region->survey.facts, loop->children[FOR_BODY])) {
        add_chain(region, loop, MOST_DIMENSIONS - 1, additions);
        if (additions->len > earlier || !is_counted_by_host(region, context_of(&region->survey, loop, 0)))
            break;
    }
    return additions->len > earlier;
}

// Returns whether each loop that is worth it has been added.
static bool add_each_loop(const Region *region, Node *statement, GArray *additions) {
    if (!statement || !is_statement(statement))
        return true;
    if (statement->kind == NODE_DECLARE)
        return statement->variable->type->kind != TYPE_ARRAY;
    if (is_loop(statement))
        return statement->kind == NODE_FOR &&
               (add_chain_in(region, statement, additions) || is_short(statement));
    for (int n = 0; n < statement->count; n++)
        if (!add_each_loop(region, statement->children[n], additions))
            return false;
    return true;
}

static bool has_scratch_array(const Region *region, Context *loop) {
    g_autoptr(GPtrArray) usages = written_roots(&region->survey, loop);
    FOR_EACH(Usage, usage, usages)
        if (!has_uniform_address(usage->facts, ((Access *)usage->accesses->pdata[0])->lvalue) &&
            is_scratch(region, usage))
            return true;
    return false;
}

// Loops side by side become a kernel each. That pays for the rows of a field. A column, with its recurrences
// and its local arrays, is better kept in one thread.
static void find_additions(const Region *region, Context *named, int depth, GArray *additions) {
    Node *body = named->node->children[FOR_BODY], *lone = lone_loop(region->survey.facts, body);
    bool keeps_order = mentions(region->body, region->log);
    guint earlier = additions->len;
    if (depth > 1 || keeps_order)
        add_chain(region, lone, MOST_DIMENSIONS - depth, additions);
    else if (lone)
        add_chain_in(region, lone, additions);
    else if (has_scratch_array(region, named) || !add_each_loop(region, body, additions))
        g_array_set_size(additions, earlier);
}

static void make_parallel(Region *region, const Addition *addition) {
    Node *loop = addition->loop->node;
    const Premises *premises = &addition->premises;
    LoopHeader header;
    match_loop_header(loop, &header);
    Node *canonical = canonical_loop(&header, loop->location);
    canonical->children[FOR_BODY] = loop->children[FOR_BODY];
    *loop = *node_new(NODE_PARALLEL, NULL, loop->location, 1, canonical);
    loop->directive = region->nest->directive;
    loop->is_implicit = true;
    loop->is_only_fast = premises->needs_separate_arrays || premises->conditions->len > 0;
    g_ptr_array_extend(region->premises, premises->conditions, NULL, NULL);
    tell(region, "added", loop,
         arena_format("the loop over '%s' is added to the region: its iterations are independent%s",
                      header.counter->name,
                      loop->is_only_fast ? " if rows and arrays do not overlap, which each launch checks"
                                         : ""));
}

static int depth_of(const Context *context) {
    return context ? depth_of(context->outer) + (context->parallel != NULL) : 0;
}

void add_inner_loops(Region *region) {
    if (!region->nest->directive->is_from_openmp || !is_on_device(region))
        return;
    remove_continues(region->body);
    update_survey(&region->survey, region->body);
    g_autoptr(GArray) additions = g_array_new(false, false, sizeof(Addition));
    FOR_EACH(Context, loop, region->survey.contexts)
        if (loop->parallel && loop->counter && !contains_kind(loop->node, NODE_PARALLEL))
            find_additions(region, loop, depth_of(loop), additions);
    for (guint n = 0; n < additions->len; n++)
        make_parallel(region, &g_array_index(additions, Addition, n));
    update_survey(&region->survey, region->body);
}

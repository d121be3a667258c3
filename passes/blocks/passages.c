// Divides block code into the longest passages that are safe. What lies between them runs once a block, and
// `split` later gives each part its kernel.
#include "blocks/blocks.h"

#include "explain/explain.h"
#include "ir/jumps.h"
#include "optimise/order.h"
#include "support/diagnostics.h"

static void explain(const Blocks *blocks, Location location, const char *text) {
    const Region *region = blocks->region;
    location = location.file ? location : region->nest->loop->location;
    report_remark(location, "%s", text);
    note_finding(region->options, region->nest, "refused", location, "%s", text);
}

static bool holds_column_loop(const Blocks *blocks, const Node *statement) {
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        if (lies_within(&(Work){.survey = blocks->survey}, loop->statement, statement))
            return true;
    return false;
}

static ColumnLoop *as_column_loop(const Blocks *blocks, const Node *statement) {
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        if (loop->statement == statement)
            return loop;
    return NULL;
}

static bool bounds_a_loop(const Blocks *blocks, const Variable *variable) {
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        for (Side side = LOW; side <= HIGH; side++)
            if (mentions(polynomial_node(loop->ends[side], &type_long), variable))
                return true;
    return false;
}

// Whether a statement without column loops can be repeated by the threads of a passage that ends at `end`.
static bool may_lead(const Blocks *blocks, const Node *block, int position, int end) {
    Node *statement = block->children[position];
    if (is_barrier(statement) || statement->kind == NODE_LABEL ||
        (statement->kind == NODE_DECLARE &&
         (is_mentioned_from(block, end, statement->variable) || bounds_a_loop(blocks, statement->variable))))
        return false;
    g_autoptr(GPtrArray) accesses = accesses_within(&(Work){.survey = blocks->survey}, statement);
    FOR_EACH(Access, access, accesses)
        if (access->is_write &&
            (access->address.is_pointee || is_mentioned_from(block, end, access->address.root)))
            return false;
    return true;
}

// The passage from `first` to `end`, with the statements from `earliest` on that prepare it; NULL if its
// variables cannot be sorted into those inside and those outside.
static Passage *closed_passage(const Blocks *blocks, const Passage *core, int earliest, const Node *loop) {
    int start = core->start;
    while (start > earliest && may_lead(blocks, core->block, start - 1, core->end))
        start--;
    const int starts[] = {start, core->start};
    for (int n = 0; n < (start < core->start ? 2 : 1); n++) {
        Passage *passage = examine_passage(blocks, core->block, starts[n], core->end);
        if (!passage->obstacle && close_passage(blocks, passage, loop))
            return passage;
    }
    return NULL;
}

static int next_with_columns(const Blocks *blocks, const Node *block, int position) {
    while (position < block->count && !holds_column_loop(blocks, block->children[position]))
        position++;
    return position;
}

// The longest that starts at `first`. Sets `limit` to the shortest that is not safe, if any.
static Passage *longest_passage(const Blocks *blocks, Node *block, int earliest, int first, const Node *loop,
                                Passage **limit) {
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(int));
    for (int last = first; last < block->count; last = next_with_columns(blocks, block, last + 1))
        g_array_append_vals(ends, &(int){last + 1}, 1);
    // A longer passage has all the obstacles of a shorter one, and the whole is most often safe.
    guint safe = 0, unsafe = ends->len + 1;
    for (guint count = ends->len; safe + 1 < unsafe; count = (safe + unsafe) / 2) {
        Passage *trial = examine_passage(blocks, block, first, g_array_index(ends, int, count - 1));
        *limit = trial->obstacle ? trial : *limit;
        *(trial->obstacle ? &unsafe : &safe) = count;
    }
    for (; safe > 0; safe--) {
        Passage core = {.block = block, .start = first, .end = g_array_index(ends, int, safe - 1)};
        Passage *passage = closed_passage(blocks, &core, earliest, loop);
        if (passage)
            return passage;
    }
    return NULL;
}

static void plan_within(const Blocks *blocks, Node *statement, const Node *loop, GPtrArray *passages);

static void plan_block(const Blocks *blocks, Node *block, const Node *loop, GPtrArray *passages) {
    if (has_inner_jumps(blocks->region->body, block)) {
        explain(blocks, block->location,
                "one thread runs all the columns of a block here, since a jump crosses the loops over them");
        return;
    }
    int earliest = 0;
    for (int first = next_with_columns(blocks, block, 0); first < block->count;
         first = next_with_columns(blocks, block, earliest)) {
        Passage *limit = NULL, *passage = longest_passage(blocks, block, earliest, first, loop, &limit);
        Node *statement = block->children[first];
        const ColumnLoop *alone = as_column_loop(blocks, statement);
        earliest = passage ? passage->end : first + 1;
        bool is_parallel = statement->kind == NODE_PARALLEL && (!passage || passage->loops->len == 1);
        if (limit && !is_parallel && (passage ? !limit->lacks_range : alone != NULL))
            explain(blocks, limit->location,
                    arena_format(passage ? "the loops over columns need another kernel by here: %s"
                                         : "one thread runs all the columns of a block here: %s",
                                 limit->obstacle));
        if (passage && !is_parallel)
            g_ptr_array_add(passages, passage);
        else if (!alone)
            plan_within(blocks, statement, loop, passages);
    }
}

static void plan_within(const Blocks *blocks, Node *statement, const Node *loop, GPtrArray *passages) {
    if (statement->kind == NODE_BLOCK) {
        plan_block(blocks, statement, loop, passages);
        return;
    }
    for (int n = 0; n < statement->count; n++) {
        Node *part = statement->children[n];
        if (part && is_statement(part) &&
            (statement->kind == NODE_PARALLEL ? n == 0 : holds_column_loop(blocks, part)))
            plan_within(blocks, part, is_loop(statement) ? statement : loop, passages);
    }
}

// The routines of a scheme become one list of statements, in which a passage may start and end anywhere.
static Node *without_scopes(Node *node, void *context) {
    const Node *body = context;
    if (node->kind == NODE_REGION)
        return node->children[0];
    if (node->kind != NODE_BLOCK || has_inner_jumps(body, node))
        return node;
    Node *statements = make_block();
    for (int n = 0; n < node->count; n++) {
        Node *part = node->children[n];
        if (part->kind == NODE_BLOCK && !has_inner_jumps(body, part))
            append_all(statements, part);
        else
            node_append(statements, part);
    }
    node->children = statements->children;
    node->count = statements->count;
    return node;
}

// A scheme chooses among its variants by constants, and those not chosen would only stand in the way.
static Node *with_constants(Node *node, void *facts) {
    Node *value = node->kind == NODE_VARIABLE && !node->variable->is_extent
                      ? definition_of(facts, node->variable)
                      : NULL;
    return value && value->kind == NODE_INTEGER ? located(node_copy(value), node->location) : decided(node);
}

static bool find_loops(Blocks *blocks, const char *name) {
    update_survey(&blocks->survey, blocks->region->body);
    blocks->facts = blocks->survey.facts;
    name_bases(blocks);
    name = name ? name : likely_column_name(blocks);
    g_clear_pointer(&blocks->loops, g_ptr_array_unref);
    blocks->loops = name ? find_column_loops(blocks, name) : g_ptr_array_new();
    g_hash_table_remove_all(blocks->loop_of);
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        g_hash_table_insert(blocks->loop_of, loop->context, loop);
    find_limits(blocks);
    return blocks->loops->len > 0;
}

// A variant that is not chosen may have held all the updates of a reduction.
static void drop_unused_totals(const Region *region) {
    Node *kept = make_block();
    for (int n = 0; n < region->setup->count; n++) {
        Node *statement = region->setup->children[n];
        const Variable *total = statement->kind == NODE_DECLARE ? statement->variable : NULL;
        if (!total || !g_ptr_array_find(region->totals, total, NULL) || mentions(region->body, total) ||
            mentions(region->setup, total) || mentions(region->epilogue, total))
            node_append(kept, statement);
    }
    region->setup->children = kept->children;
    region->setup->count = kept->count;
}

static void prepare_statements(Blocks *blocks) {
    Node *body = blocks->region->body;
    g_autoptr(GPtrArray) scopes = g_ptr_array_new();
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_BLOCK && node->count > 0 &&
            node->children[node->count - 1]->kind == NODE_LABEL && holds_column_loop(blocks, node))
            g_ptr_array_add(scopes, node);
    rewrite(body, with_constants, blocks->facts);
    for (guint n = scopes->len; n-- > 0;)
        replace_exits(body, scopes->pdata[n]);
    rewrite(body, without_scopes, body);
    tidy(body);
    localise_allocations(blocks->region);
}

static void spread_name(Blocks *blocks, const char *name) {
    Region *region = blocks->region;
    if (!find_loops(blocks, name))
        return;
    prepare_statements(blocks);
    if (find_loops(blocks, name) && fold_into_rows(blocks))
        find_loops(blocks, name);
    g_autoptr(GPtrArray) passages = g_ptr_array_new();
    if (blocks->loops->len > 0)
        plan_within(blocks, outermost_loop(region), NULL, passages);
    make_threads(blocks, passages);
    region->is_block_code |= passages->len > 0;
    propagate(region);
    drop_unused_totals(region);
}

// Most regions have none, and so need no survey.
static bool has_inner_loop_named(const Node *node, const char *name, bool is_parallel, int *count) {
    if (!node || !is_statement(node))
        return false;
    const Node *start = node->kind == NODE_FOR ? node->children[FOR_START] : NULL;
    if (start && start->kind == NODE_DECLARE && g_str_equal(start->variable->name, name))
        return !is_parallel || ++*count > 1;
    for (int n = 0; n < node->count; n++)
        if (has_inner_loop_named(node->children[n], name, node->kind == NODE_PARALLEL, count))
            return true;
    return false;
}

void spread_columns(Region *region) {
    if (!outermost_loop(region) || !is_enabled(region->options, "blocks"))
        return;
    g_autoptr(GHashTable) loop_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    Blocks blocks = {.region = region, .loop_of = loop_of, .bases = bases};
    FOR_EACH(char, name, region->nest->directive->names)
        if (has_inner_loop_named(region->body, name, false, &(int){0}))
            spread_name(&blocks, name);
    if (region->nest->directive->is_from_openmp && !region->is_block_code)
        spread_name(&blocks, NULL);
    survey_clear(&blocks.survey);
    g_clear_pointer(&blocks.loops, g_ptr_array_unref);
}

// Finds what varies between lanes, and where some are off.
//
// A varying `if` and a divergent `goto` each open a *gap*: a stretch of code in which some lanes are off, and
// at whose end they come on again. A variable varies if it takes a varying value, or is set in a gap that
// ends within its scope. So the counter of a loop that lanes leave early stays uniform.
#include "lanes/steps.h"

// Statements are numbered where they start and where they end.
typedef struct {
    int start, end;
} Stretch;

struct Divergence {
    GHashTable *stretches; // from each statement, each Variable's scope and each Label to its Stretch
    GHashTable *varying;   // the variables
    GHashTable *own;
    GHashTable *openers; // the statements that open a gap
    GArray *gaps;        // of Stretch
    GPtrArray *statements, *loops, *jumps;
    int clock;
};

static Stretch *stretch_of(const Divergence *divergence, const void *key) {
    return g_hash_table_lookup(divergence->stretches, key);
}

static Stretch *add_stretch(Divergence *divergence, const void *key, Stretch stretch) {
    Stretch *kept = g_memdup2(&stretch, sizeof stretch);
    g_hash_table_insert(divergence->stretches, (gpointer)key, kept);
    return kept;
}

static void number(Divergence *divergence, Node *statement) {
    if (!statement || !is_statement(statement))
        return;
    Stretch *stretch = add_stretch(divergence, statement, (Stretch){++divergence->clock, 0});
    g_ptr_array_add(divergence->statements, statement);
    if (statement->kind == NODE_FOR)
        g_ptr_array_add(divergence->loops, statement);
    for (int n = 0; n < statement->count; n++)
        number(divergence, statement->children[n]);
    stretch->end = ++divergence->clock;
    if (statement->kind == NODE_LABEL)
        add_stretch(divergence, statement->label, *stretch);
    for (int n = 0; statement->kind == NODE_BLOCK && n < statement->count; n++)
        if (statement->children[n]->kind == NODE_DECLARE)
            add_stretch(divergence, statement->children[n]->variable, *stretch);
}

static bool is_within(int time, const Stretch *stretch) {
    return stretch->start < time && time < stretch->end;
}

// Whether the statement lies in a gap that ends before `limit`.
static bool lies_in_gap(const Divergence *divergence, const Node *statement, int limit) {
    int time = stretch_of(divergence, statement)->start;
    for (guint n = 0; n < divergence->gaps->len; n++) {
        const Stretch *gap = &g_array_index(divergence->gaps, Stretch, n);
        if (is_within(time, gap) && gap->end < limit)
            return true;
    }
    return false;
}

bool is_masked(const Divergence *divergence, const Node *statement) {
    return lies_in_gap(divergence, statement, G_MAXINT);
}

bool keeps_other_lanes(const Divergence *divergence, const Node *statement, const Variable *variable) {
    const Stretch *scope = stretch_of(divergence, variable);
    return !scope || lies_in_gap(divergence, statement, scope->end);
}

bool is_divergent_jump(const Divergence *divergence, const Node *jump) {
    return g_hash_table_contains(divergence->openers, jump);
}

bool may_leave_no_lane(const Divergence *divergence, const Node *block, const Node *statement) {
    const Stretch *own = stretch_of(divergence, statement);
    // Up to a label, lanes only go off, and the test before has found some on.
    Stretch source = {statement->kind == NODE_LABEL ? stretch_of(divergence, block)->start : own->start - 1,
                      own->end};
    FOR_EACH(Node, jump, divergence->jumps)
        if (is_within(stretch_of(divergence, jump)->start, &source) &&
            stretch_of(divergence, jump->label)->start > own->end)
            return true;
    return false;
}

bool has_varying_address(const Divergence *divergence, const Node *lvalue) {
    if (lvalue->kind == NODE_MEMBER)
        return has_varying_address(divergence, lvalue->children[0]);
    for (int n = 0; n < lvalue->count; n++)
        if (is_varying(divergence, lvalue->children[n]))
            return true;
    return false;
}

bool is_varying(const Divergence *divergence, const Node *expression) {
    if (expression->kind == NODE_VARIABLE)
        return g_hash_table_contains(divergence->varying, expression->variable);
    if (expression->kind == NODE_ADDRESS || expression->kind == NODE_DECAY)
        return has_varying_address(divergence, expression->children[0]);
    return g_hash_table_contains(divergence->own, expression) || has_varying_address(divergence, expression);
}

// Lanes that jump out of a loop are off in all its later iterations.
static Stretch gap_of_jump(const Divergence *divergence, const Node *jump) {
    Stretch gap = {stretch_of(divergence, jump)->start, stretch_of(divergence, jump->label)->start};
    FOR_EACH(Node, loop, divergence->loops) {
        const Stretch *stretch = stretch_of(divergence, loop);
        if (is_within(gap.start, stretch) && !is_within(gap.end, stretch))
            gap.start = stretch->start;
    }
    return gap;
}

static bool open_gap(Divergence *divergence, Node *statement) {
    bool opens = statement->kind == NODE_IF
                     ? is_varying(divergence, statement->children[IF_CONDITION])
                     : lies_in_gap(divergence, statement, stretch_of(divergence, statement->label)->start);
    if (!opens || !g_hash_table_add(divergence->openers, statement))
        return false;
    Stretch gap =
        statement->kind == NODE_IF ? *stretch_of(divergence, statement) : gap_of_jump(divergence, statement);
    g_array_append_val(divergence->gaps, gap);
    if (statement->kind == NODE_GOTO)
        g_ptr_array_add(divergence->jumps, statement);
    return true;
}

// Returns whether it found something new.
static bool visit(Divergence *divergence, Node *statement) {
    if (statement->kind == NODE_IF || statement->kind == NODE_GOTO)
        return open_gap(divergence, statement);
    if (statement->kind == NODE_DECLARE)
        return statement->children[0] && is_varying(divergence, statement->children[0]) &&
               g_hash_table_add(divergence->varying, statement->variable);
    Node **sides = statement->kind == NODE_EVALUATE && stored_lvalue(statement->children[0])
                       ? statement->children[0]->children
                       : NULL;
    return sides && sides[0]->kind == NODE_VARIABLE && !is_varying(divergence, sides[0]) &&
           (is_varying(divergence, sides[1]) ||
            keeps_other_lanes(divergence, statement, sides[0]->variable)) &&
           g_hash_table_add(divergence->varying, sides[0]->variable);
}

Divergence *find_divergence(Node *body, GPtrArray *varying, GHashTable *own) {
    Divergence *divergence = g_new(Divergence, 1);
    *divergence = (Divergence){.stretches = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                               .varying = g_hash_table_new(NULL, NULL),
                               .own = own,
                               .openers = g_hash_table_new(NULL, NULL),
                               .gaps = g_array_new(false, false, sizeof(Stretch)),
                               .statements = g_ptr_array_new(),
                               .loops = g_ptr_array_new(),
                               .jumps = g_ptr_array_new()};
    FOR_EACH(Variable, variable, varying)
        g_hash_table_add(divergence->varying, variable);
    number(divergence, body);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH(Node, statement, divergence->statements)
            has_changed |= visit(divergence, statement);
    }
    return divergence;
}

void divergence_free(Divergence *divergence) {
    g_hash_table_unref(divergence->stretches);
    g_hash_table_unref(divergence->varying);
    g_hash_table_unref(divergence->openers);
    g_array_unref(divergence->gaps);
    g_ptr_array_unref(divergence->statements);
    g_ptr_array_unref(divergence->loops);
    g_ptr_array_unref(divergence->jumps);
    g_free(divergence);
}

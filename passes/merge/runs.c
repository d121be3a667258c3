// Finds the runs, by executing host statements on symbols.
#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "merge/merge.h"

enum { MOST_MEMBERS = 32, MOST_TRIPS = 8, DEEPEST_CALL = 8 };

// A region with the meanings where it was reached.
typedef struct {
    Region *region;
    Meanings *meanings;
} Visit;

typedef struct {
    GPtrArray *regions;
    GPtrArray *visits, *callees;
    int depth;
} Walk;

static bool walk_statement(Walk *walk, Node *statement, Meanings *meanings);

static Meanings *copied_meanings(Meanings *meanings) {
    Meanings *copy = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    gpointer variable = NULL, meaning = NULL;
    for (g_hash_table_iter_init(&each, meanings); g_hash_table_iter_next(&each, &variable, &meaning);)
        g_hash_table_insert(copy, variable, meaning);
    return copy;
}

static bool has_mirror(GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        if (object->is_mirrored)
            return true;
    return false;
}

// Whether it changes nothing, and loads nothing that a device may hold.
static bool is_quiet(const Node *node, bool is_loaded) {
    if (!node)
        return true;
    if (stored_lvalue(node) || node->kind == NODE_OPAQUE || node->kind == NODE_STATEMENTS ||
        node->kind == NODE_LITERAL || node->kind == NODE_INITIALIZER ||
        (node->kind == NODE_CALL && !is_pure_call(node)) || node->type->is_volatile ||
        (is_loaded && is_lvalue(node) && has_mirror(objects_of_lvalue(node))))
        return false;
    bool only_locates = node->kind == NODE_ADDRESS || node->kind == NODE_DECAY || node->kind == NODE_MEMBER;
    for (int n = 0; n < node->count; n++)
        if (!is_quiet(node->children[n], !only_locates))
            return false;
    return true;
}

// A variable of a callee is gone by the time that a deferred region runs, and a counter has moved on. Only
// their values may reach it.
static bool is_only_value(const Variable *variable) {
    return !is_pointed_to(variable) && !(variable->object && variable->object->is_mirrored);
}

static bool walk_declaration(Node *declaration, Meanings *meanings) {
    Variable *variable = declaration->variable;
    Node *value = declaration->children[0];
    if (variable->storage != STORAGE_AUTOMATIC)
        return true;
    if (!is_scalar(variable->type) || !is_only_value(variable) || !is_quiet(value, true))
        return false;
    if (value)
        g_hash_table_insert(meanings, variable, meaning_in(meanings, value));
    return true;
}

// A struct that a callee takes by value reaches the region by its address.
static bool may_wait(const Region *region, const Outer *outer, Meanings *meanings) {
    if (!outer->held)
        return !(outer->origin->object && outer->origin->object->is_mirrored);
    bool is_used = mentions(region->prologue, outer->variable) || mentions(region->body, outer->variable);
    return !is_used || (outer->part && outer->origin->type->kind == TYPE_POINTER) ||
           !g_hash_table_contains(meanings, outer->origin);
}

// What the region's prologue loads, it loads before the earlier members have run, and again if it is
// replayed.
static bool walk_region(Walk *walk, Region *region, Meanings *meanings) {
    if (!may_be_member(region) || walk->visits->len == MOST_MEMBERS)
        return false;
    FOR_EACH(Outer, outer, region->outers)
        if (outer->origin && !may_wait(region, outer, meanings))
            return false;
    FOR_EACH_NODE(node, region->prologue)
        if (is_call_of(node, "hybridc_peek") && has_mirror(objects_of_pointer(node->children[2])))
            return false;
    Visit *visit = ARENA_NEW(Visit);
    *visit = (Visit){region, copied_meanings(meanings)};
    g_ptr_array_add(walk->visits, visit);
    return true;
}

static bool walk_call(Walk *walk, Node *call, Meanings *meanings) {
    const Function *callee = call->kind == NODE_CALL ? called_function(call) : NULL;
    if (!callee || !callee->body || walk->depth == DEEPEST_CALL ||
        (int)callee->parameters->len != call->count - 1)
        return false;
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    FOR_EACH(Variable, parameter, callee->parameters) {
        Node *argument = call->children[parameter_index + 1];
        if (!is_quiet(argument, true) || !is_only_value(parameter))
            return false;
        g_hash_table_insert(inner, parameter, meaning_in(meanings, argument));
    }
    add_unique(walk->callees, called_function(call));
    walk->depth++;
    bool only_launches = walk_statement(walk, callee->body, inner);
    walk->depth--;
    return only_launches;
}

static bool walk_loop(Walk *walk, Node *loop, Meanings *meanings) {
    LoopHeader header;
    if (!match_loop_header(loop, &header) || !header.declares_counter || header.step ||
        !is_only_value(header.counter) || !is_quiet(header.first, true) || !is_quiet(header.limit, true))
        return false;
    header.first = meaning_in(meanings, header.first);
    header.limit = meaning_in(meanings, header.limit);
    Node *trips = trip_count(&header);
    if (trips->kind != NODE_INTEGER || trips->integer < 1 || trips->integer > MOST_TRIPS)
        return false;
    for (int64_t trip = 0; trip < trips->integer; trip++) {
        g_hash_table_insert(meanings, header.counter, counter_after(&header, make_int(trip)));
        if (!walk_statement(walk, loop->children[FOR_BODY], meanings))
            return false;
    }
    return true;
}

static bool walk_statement(Walk *walk, Node *statement, Meanings *meanings) {
    for (guint n = 0; is_launched(statement) && n < walk->regions->len; n++)
        if (((Region *)walk->regions->pdata[n])->nest->loop == statement)
            return walk_region(walk, walk->regions->pdata[n], meanings);
    switch (statement->kind) {
    case NODE_BLOCK:
    case NODE_REGION:
        for (int n = 0; n < statement->count; n++)
            if (!walk_statement(walk, statement->children[n], meanings))
                return false;
        return true;
    case NODE_DECLARE:
        return walk_declaration(statement, meanings);
    case NODE_EVALUATE:
        return walk_call(walk, statement->children[0], meanings);
    case NODE_FOR:
        return walk_loop(walk, statement, meanings);
    case NODE_DEPENDANT:
        return (statement->directive->attributes & ~(unsigned)ATTRIBUTE_AUTO_DOM) == 0;
    default:
        return false;
    }
}

static Run *new_run(Function *function, GPtrArray *statements, const Walk *walk) {
    Run *run = ARENA_NEW(Run);
    const Region *first = ((Visit *)walk->visits->pdata[0])->region;
    *run = (Run){.function = function,
                 .statements = statements,
                 .callees = g_ptr_array_ref(walk->callees),
                 .members = g_ptr_array_new(),
                 .clusters = g_ptr_array_new(),
                 .scope = new_region(first->nest, first->options)};
    run->scope->binding = ARENA_NEW(Binding);
    run->visits = g_ptr_array_ref(walk->visits);
    return run;
}

static Run *with_members(Run *run) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH(Visit, visit, run->visits)
        add_member(run, keys, visit->region, visit->meanings);
    return run;
}

// Nothing can be inserted between such a pragma as `GCC unroll` and its statement.
static bool follows_foreign_pragma(const Function *function, const Node *statement) {
    if (statement->kind == NODE_REGION || statement->span.first == 0)
        return false;
    TokenKind kind = g_array_index(function->unit->tokens, Token, statement->span.first - 1).kind;
    return kind == TOKEN_OMP_PRAGMA || kind == TOKEN_OTHER_PRAGMA;
}

// Returns how many statements from `start` on the run takes. It starts and ends with one that launches.
static int take_run(GPtrArray *runs, GPtrArray *regions, Function *function, const Node *block, int start) {
    g_autoptr(GPtrArray) visits = g_ptr_array_new();
    g_autoptr(GHashTable) meanings = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    Walk walk = {.regions = regions, .visits = visits, .callees = callees};
    int end = start;
    guint launches = 0;
    for (int n = start;
         n < block->count && walk_statement(&walk, block->children[n], meanings) && visits->len > 0; n++)
        if (visits->len > launches) {
            launches = visits->len;
            end = n + 1;
        }
    if (end == start || follows_foreign_pragma(function, block->children[start]))
        return 0;
    GPtrArray *statements = g_ptr_array_new();
    for (int n = start; n < end; n++)
        g_ptr_array_add(statements, block->children[n]);
    g_ptr_array_set_size(visits, (int)launches);
    g_ptr_array_add(runs, new_run(function, statements, &walk));
    return end - start;
}

// `outside` gets the regions and the mentions of functions that no run takes.
static void search(GPtrArray *runs, GPtrArray *regions, Function *function, Node *node, GPtrArray *outside) {
    if (!node)
        return;
    if (node->kind == NODE_FUNCTION || is_launched(node))
        g_ptr_array_add(outside, node);
    for (int n = 0; n < node->count && !is_launched(node);) {
        int taken =
            node->kind == NODE_BLOCK && !node->is_implicit ? take_run(runs, regions, function, node, n) : 0;
        if (taken == 0)
            search(runs, regions, function, node->children[n], outside);
        n += MAX(taken, 1);
    }
}

static void add_mentioned_functions(GHashTable *functions, GPtrArray *nodes) {
    FOR_EACH(Node, node, nodes)
        if (node->kind == NODE_FUNCTION)
            g_hash_table_add(functions, node->function);
}

GPtrArray *find_runs(const Program *program, GPtrArray *regions, GPtrArray *exposed) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    FOR_EACH(Function, function, program->functions)
        if (function->body && runs_on_host(function))
            search(runs, regions, function, function->body, outside);
    FOR_EACH(Variable, variable, program->variables)
        FOR_EACH_NODE(node, variable->initializer)
            g_ptr_array_add(outside, node);
    FOR_EACH(Region, region, regions)
        if (g_ptr_array_find(outside, region->nest->loop, NULL))
            g_ptr_array_add(exposed, region);
    // A function that only runs call is a part of those.
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    add_mentioned_functions(called, outside);
    GPtrArray *outermost = g_ptr_array_new();
    FOR_EACH(Run, run, runs)
        if (g_hash_table_contains(called, run->function) || is_entry_point(run->function) ||
            !is_mentioned(run->function) || g_str_equal(run->function->name, "main"))
            g_ptr_array_add(outermost, with_members(run));
    return outermost;
}

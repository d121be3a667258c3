// Decides which scratch must end with its serial values, because something may read them.
#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/liveness.h"
#include "analysis/points_to.h"
#include "kernels/sharing.h"

bool may_outlive(const Nest *nest, const Variable *variable) {
    return variable->storage > STORAGE_PARAMETER || is_pointed_to(variable) ||
           is_live_after(nest->function->body, nest->loop, variable);
}

static void add_given_to_library(GHashTable *sets, const Node *call) {
    const Function *callee = called_function(call);
    for (int n = 1; (!callee || !callee->body) && n < call->count; n++)
        if (call->children[n]->type->kind == TYPE_POINTER &&
            (callee
                 ? argument_use(callee, call, n - 1) != USE_NONE && !g_str_equal(library_name(callee), "free")
                 : may_call_foreign(call)))
            g_hash_table_add(sets, reachable_objects(objects_of_pointer(call->children[n])));
}

static void add_host_reads(GHashTable *sets, const Node *node, bool is_loaded) {
    if (!node || is_launched(node))
        return;
    if (is_loaded && node->type && is_lvalue(node))
        g_hash_table_add(sets, objects_of_lvalue(node));
    bool only_locates = node->kind == NODE_ADDRESS || node->kind == NODE_DECAY || node->kind == NODE_MEMBER ||
                        (node->kind == NODE_ASSIGN && node->op == OP_NONE);
    for (int n = 0; n < node->count; n++)
        add_host_reads(sets, node->children[n], n > 0 || !only_locates);
    if (node->kind == NODE_CALL)
        add_given_to_library(sets, node);
}

GHashTable *sets_read_on_host(const Program *program) {
    GHashTable *sets = g_hash_table_new(NULL, NULL);
    g_hash_table_add(sets, escaped_objects());
    FOR_EACH(Function, function, program->functions)
        if (runs_on_host(function))
            add_host_reads(sets, function->body, true);
    return sets;
}

bool any_shares_memory(GHashTable *sets, const GPtrArray *objects) {
    GHashTableIter each;
    gpointer set = NULL;
    for (g_hash_table_iter_init(&each, sets); g_hash_table_iter_next(&each, &set, NULL);)
        if (may_share_memory(set, objects))
            return true;
    return false;
}

static bool is_covered_scratch(const Region *region, const Variable *root) {
    FOR_EACH(Scratch, scratch, region->scratches)
        if (scratch->usage->address.root == root && scratch->is_covered)
            return true;
    return false;
}

// Whether the region may use a value that the objects held before it.
static bool region_reads(const Region *region, const Survey *survey, GPtrArray *objects) {
    FOR_EACH(Outer, outer, region->outers)
        if (!outer->held && outer->origin && mentions(region->body, outer->variable) &&
            g_ptr_array_find(objects, outer->origin->object, NULL))
            return true;
    FOR_EACH_NODE(node, region->prologue)
        if (is_call_of(node, "hybridc_peek") &&
            may_share_memory(objects_of_pointer(node->children[2]), objects))
            return true;
    FOR_EACH(Access, access, survey->accesses)
        if ((access->is_read || reduction_of(survey->facts, access, access->context)) &&
            is_host_memory(&access->address) && !is_covered_scratch(region, access->address.root) &&
            may_share_memory(objects_of_lvalue(access->lvalue), objects))
            return true;
    return false;
}

typedef struct {
    GHashTable *read_on_host;
    GPtrArray *regions;
} Readers;

static bool is_live_local(const Readers *readers, const Region *own, const Variable *variable,
                          GPtrArray *objects) {
    g_autoptr(GHashTable) summaries = g_hash_table_new(NULL, NULL);
    FOR_EACH(Region, region, readers->regions)
        if (region->nest->function == own->nest->function)
            g_hash_table_insert(summaries, region->nest->loop,
                                region_reads(region, &region->survey, objects) ? region : NULL);
    Liveness liveness = {.variable = variable, .summaries = summaries};
    solve_liveness(&liveness, own->nest->function->body);
    g_autoptr(GHashTable) live_exits = liveness.live_exits;
    return g_hash_table_contains(live_exits, own->nest->loop);
}

// Whether the nest may run again while an automatic variable lives.
static bool may_repeat_in_scope(const Nest *nest, const Variable *variable) {
    FOR_EACH_NODE(node, nest->function->body) {
        bool is_around = is_loop(node) && node != nest->loop && contains_node(node, nest->loop);
        if (is_around ? !facts_of(gather_facts(node->children[node->kind == NODE_FOR ? FOR_BODY : DO_BODY]),
                                  variable)
                             ->declaration
                      : node->kind == NODE_LABEL && !contains_node(nest->loop, node))
            return true;
    }
    return false;
}

static bool may_be_read(const Readers *readers, const Region *own, const Scratch *scratch) {
    const Outer *outer = find_outer(own, scratch->usage->address.root);
    const Variable *variable = outer && outer->held ? outer->origin : NULL;
    GPtrArray *objects = objects_of_pointer(make_variable(scratch->usage->address.root));
    if (variable && variable->storage <= STORAGE_PARAMETER && !is_pointed_to(variable))
        return is_live_local(readers, own, variable, objects);
    // Only its own function uses a callee's static, and that sets it first wherever it is called from.
    if (variable && variable->storage == STORAGE_STATIC_LOCAL && !outer->text && scratch->is_covered)
        return false;
    bool runs_once =
        variable && variable->storage == STORAGE_AUTOMATIC && !may_repeat_in_scope(own->nest, variable);
    FOR_EACH(Region, region, readers->regions)
        if (!(runs_once && region == own) && region_reads(region, &region->survey, objects))
            return true;
    return any_shares_memory(readers->read_on_host, objects);
}

void find_last_values(const Program *program, GPtrArray *regions) {
    Readers readers = {sets_read_on_host(program), regions};
    FOR_EACH(Region, region, regions)
        FOR_EACH(Scratch, scratch, region->scratches)
            scratch->needs_last_value = !scratch->usage->clause && may_be_read(&readers, region, scratch);
}

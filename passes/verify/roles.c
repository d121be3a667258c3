// Tells a region's results from its scratch, whose serial values the target need not leave behind.
#include "verify/hooks.h"

#include "analysis/points_to.h"
#include "kernels/sharing.h"

typedef struct {
    const Nest *nest;
    GPtrArray *callees;
    GPtrArray *variables; // those that are scratch as a whole
    GHashTable *sets;     // of objects: each holds some scratch
    GHashTable *asked;    // the scalars whose liveness is known
} Scratches;

static void add_variable(Scratches *scratches, Variable *variable) {
    if (!add_unique(scratches->variables, variable))
        return;
    g_hash_table_add(scratches->sets, objects_of_lvalue(make_variable(variable)));
}

static void add_private_items(Scratches *scratches, Node *tree) {
    FOR_EACH_NODE(node, tree)
        for (guint n = 0; node->kind == NODE_REGION && n < node->directive->privates->len; n++) {
            const ClauseItem *item = node->directive->privates->pdata[n];
            Node *target = item->target;
            if (target->kind == NODE_VARIABLE && !item->length)
                add_variable(scratches, target->variable);
            else
                g_hash_table_add(scratches->sets, item->length && target->type->kind == TYPE_POINTER
                                                      ? objects_of_pointer(target)
                                                      : objects_of_lvalue(target));
        }
}

static void add_found_scratch(Scratches *scratches, const Region *region) {
    FOR_EACH(Sharing, sharing, region->nest->sharings)
        if (sharing->kind == SHARING_PRIVATE && sharing->variable && !sharing->needs_last_value)
            add_variable(scratches, sharing->variable);
    FOR_EACH(Scratch, scratch, region->scratches) {
        Variable *root = scratch->usage->address.root;
        const Outer *outer = find_outer(region, root);
        if (scratch->needs_last_value)
            continue;
        if (outer && outer->held && outer->origin && !outer->part && !scratch->usage->clause)
            add_variable(scratches, outer->origin);
        else
            g_hash_table_add(scratches->sets, objects_of_pointer(make_variable(root)));
    }
}

static bool is_dead(Scratches *scratches, Variable *variable) {
    if (is_scalar(variable->type) && g_hash_table_add(scratches->asked, variable) &&
        !may_outlive(scratches->nest, variable))
        add_variable(scratches, variable);
    return g_ptr_array_find(scratches->variables, variable, NULL);
}

// Whether a pointer can lead only to variables that are scratch, or a callee's.
static bool leads_only_to_scratch(const Scratches *scratches, const GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        if (object->kind != OBJECT_VARIABLE ||
            !(g_ptr_array_find(scratches->variables, object->variable, NULL) ||
              (object->variable->storage <= STORAGE_PARAMETER &&
               g_ptr_array_find(scratches->callees, object->variable->function, NULL))))
            return false;
    return true;
}

// The variables around an inner region's loop are those of a callee, and so local too.
static const char *role_of(Scratches *scratches, const Hook *hook) {
    const Variable *variable = hook->variable;
    if (hook->is_local || (variable && variable->storage <= STORAGE_PARAMETER &&
                           variable->function != scratches->nest->function))
        return "HYBRIDC_LOCAL";
    if (!hook->is_store)
        return g_ptr_array_find(scratches->variables, variable, NULL) ? "HYBRIDC_SCRATCH" : NULL;
    if (variable && is_dead(scratches, hook->variable))
        return "HYBRIDC_SCRATCH";
    if (!any_shares_memory(scratches->sets, hook->objects))
        return NULL;
    return !variable && leads_only_to_scratch(scratches, hook->objects) ? "HYBRIDC_SCRATCH"
                                                                        : "HYBRIDC_MAYBE_SCRATCH";
}

static void find_scratch(Scratches *scratches, const Region *region) {
    add_private_items(scratches, region->nest->region);
    FOR_EACH(Function, callee, scratches->callees)
        add_private_items(scratches, callee->body);
    add_found_scratch(scratches, region);
}

void list_scratch_variables(const Region *region, GPtrArray *callees, GPtrArray *variables) {
    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
    find_scratch(&(Scratches){region->nest, callees, variables, sets, NULL}, region);
}

const char *roles_text(const Region *region, GPtrArray *callees, GPtrArray *hooks) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    Scratches scratches = {region->nest, callees, variables, sets, asked};
    find_scratch(&scratches, region);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(Hook, hook, hooks) {
        const char *role = role_of(&scratches, hook);
        if (role)
            g_string_append_printf(text, "%d, %s, ", hook->number, role);
    }
    return arena_format("{%s-1}", text->str);
}

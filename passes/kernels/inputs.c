// What a region and its kernels still need from outside, once all passes have had their way.
#include "kernels/views.h"

GPtrArray *inputs_of(Node *tree) {
    g_autoptr(GPtrArray) nodes = nodes_in(tree);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(Node, node, nodes)
        if (node->kind == NODE_DECLARE)
            g_hash_table_add(seen, node->variable);
    GPtrArray *inputs = g_ptr_array_new();
    FOR_EACH(Node, node, nodes)
        if (node->kind == NODE_VARIABLE && !node->variable->is_predeclared &&
            g_hash_table_add(seen, node->variable))
            g_ptr_array_add(inputs, node->variable);
    return inputs;
}

bool is_argument(const Outer *outer) {
    return outer->text && !outer->part;
}

// The variable that a statement of the prologue declares or loads.
static Variable *result_of(Node *statement) {
    return statement->kind == NODE_DECLARE ? statement->variable
                                           : call_in(statement)->children[1]->children[0]->variable;
}

void note_uses(Region *region, const Node *tree) {
    if (!tree)
        return;
    if (tree->kind == NODE_VARIABLE)
        g_hash_table_add(region->used, tree->variable);
    for (int n = 0; n < tree->count && (tree->kind != NODE_LAUNCH || tree->kernel->origin); n++)
        note_uses(region, tree->children[n]);
}

void prune_inputs(Region *region) {
    note_uses(region, region->setup);
    note_uses(region, region->body);
    note_uses(region, region->epilogue);
    FOR_EACH(Node, promise, region->binding->promises)
        note_uses(region, promise);
    FOR_EACH(Variable, recorded, region->recorded)
        if (region->is_deferrable)
            g_hash_table_add(region->used, recorded);
    Node *kept = make_block();
    for (int n = region->prologue->count; n-- > 0;) {
        Node *statement = region->prologue->children[n];
        if (g_hash_table_contains(region->used, result_of(statement))) {
            note_uses(region, statement);
            prepend_all(kept, make_block_of(statement));
        }
    }
    region->prologue = kept;
    for (guint n = region->outers->len; n-- > 0;)
        if (!g_hash_table_contains(region->used, ((Outer *)region->outers->pdata[n])->variable))
            g_ptr_array_remove_index(region->outers, n);
    g_hash_table_remove_all(region->used);
}

// What a region and its kernels still need from outside, once all passes have had their way.
#include "kernels/views.h"

GPtrArray *inputs_of(Node *tree) {
    g_autoptr(Facts) facts = gather_facts(tree);
    GPtrArray *inputs = g_ptr_array_new();
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_VARIABLE && is_outer(facts, node->variable) && !node->variable->is_predeclared)
            add_unique(inputs, node->variable);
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

void prune_inputs(Region *region) {
    Node *users = make_block(), *kept = make_block();
    node_append(users, region->setup);
    node_append(users, region->body);
    node_append(users, region->epilogue);
    node_append(users, region->fast_body);
    FOR_EACH(Node, promise, region->binding->promises)
        node_append(users, promise);
    FOR_EACH(Variable, recorded, region->recorded)
        node_append(users, make_variable(recorded));
    FOR_EACH(Kernel, kernel, region->kernels)
        node_append(users, kernel->slot_scratch);
    for (int n = region->prologue->count; n-- > 0;) {
        Node *statement = region->prologue->children[n];
        if (mentions(users, result_of(statement))) {
            node_append(users, statement);
            prepend_all(kept, make_block_of(statement));
        }
    }
    region->prologue = kept;
    for (guint n = region->outers->len; n-- > 0;)
        if (!mentions(users, ((Outer *)region->outers->pdata[n])->variable))
            g_ptr_array_remove_index(region->outers, n);
}

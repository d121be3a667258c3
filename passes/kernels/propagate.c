// Replaces each pointer that is set once by its definition, so that every access shows its array and its
// whole subscript. That opens the way for the other simplifying steps, and they for it.
#include "analysis/facts.h"
#include "kernels/region.h"

typedef struct {
    Facts *facts;
    bool has_changed;
} Propagation;

// Gives a name to each part of an address that might change, such as a loaded index.
static void name_unstable_parts(Propagation *propagation, Node **slot, const char *name, Node *block) {
    Node *node = *slot;
    if (is_integer(node->type) && !is_stable(propagation->facts, node)) {
        *slot = make_variable(declare_in(block, arena_format("%s_index", name), node));
        propagation->has_changed = true;
        return;
    }
    if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY) {
        for (node = node->children[0]; node->kind == NODE_MEMBER;)
            node = node->children[0];
    } else if (node->kind != NODE_CAST && node->kind != NODE_BINARY) {
        return;
    }
    for (int n = 0; n < node->count; n++)
        name_unstable_parts(propagation, &node->children[n], name, block);
}

static void stabilize_pointers(Propagation *propagation, Node *block) {
    Node *statements = make_block();
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        if (statement->kind == NODE_DECLARE && statement->variable->type->kind == TYPE_POINTER &&
            definition_of(propagation->facts, statement->variable))
            name_unstable_parts(propagation, &statement->children[0], statement->variable->name, statements);
        node_append(statements, statement);
    }
    block->children = statements->children;
    block->count = statements->count;
}

// A parameter that only renames its argument is noise.
static bool is_worth_substituting(const Variable *variable, Node *definition) {
    bool is_parameter = variable->origin && variable->origin->storage == STORAGE_PARAMETER;
    if (variable->type->kind == TYPE_POINTER)
        return node_count(definition) <= MOST_EXPANDED_NODES;
    return (is_parameter || variable->is_extent) && is_integer(variable->type) &&
           (without_casts(definition)->kind == NODE_VARIABLE || definition->kind == NODE_INTEGER);
}

static Node *substitute(Node *node, void *context) {
    Propagation *propagation = context;
    Node *definition = node->kind == NODE_VARIABLE ? definition_of(propagation->facts, node->variable) : NULL;
    if (!definition || !is_worth_substituting(node->variable, definition) ||
        mentions(definition, node->variable) || !is_stable(propagation->facts, definition))
        return simplify_pointers(node, NULL);
    propagation->has_changed = true;
    Node *copy = node_copy(definition);
    FOR_EACH_NODE(part, copy)
        part->location = node->location;
    return copy;
}

static Node *decide(Node *node, void *context) {
    Node *result = decided(node);
    ((Propagation *)context)->has_changed |= result != node;
    return result;
}

static bool substitute_definitions(Node *tree) {
    g_autoptr(Facts) facts = gather_facts(tree);
    Propagation propagation = {.facts = facts};
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_BLOCK)
            stabilize_pointers(&propagation, node);
    if (propagation.has_changed) {
        facts_free(facts);
        facts = gather_facts(tree);
        propagation.facts = facts;
    }
    rewrite(tree, substitute, &propagation);
    rewrite(tree, decide, &propagation);
    tidy(tree);
    return propagation.has_changed;
}

void propagate(Region *region) {
    for (bool has_changed = true; has_changed;) {
        has_changed = substitute_definitions(region->body);
        bool is_untidy = scalarize_records(region->body);
        is_untidy |= narrow_scopes(region->body);
        if (is_untidy)
            tidy(region->body);
        has_changed |= is_untidy;
        has_changed = has_changed || hoist_uniform_loads(region);
    }
}

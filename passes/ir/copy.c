#include "ir/copy.h"

#include "ir/build.h"

Copier copier_new(void) {
    return (Copier){.renamed = g_hash_table_new(NULL, NULL)};
}

Variable *copy_declared_variable(Copier *copier, Variable *variable) {
    Variable *copy = ARENA_NEW(Variable);
    *copy = *variable;
    copy->type = copy_type(copier, variable->type);
    copy->origin = variable->origin || !variable->unit ? variable->origin : variable;
    g_hash_table_insert(copier->renamed, variable, copy);
    return copy;
}

static Variable *copy_mention(Copier *copier, Variable *variable) {
    Variable *copy = g_hash_table_lookup(copier->renamed, variable);
    if (copy)
        return copy;
    return copier->outer_variable ? copier->outer_variable(variable, copier->context) : variable;
}

Type *copy_type(Copier *copier, Type *type) {
    if (!type || !is_variably_modified(type))
        return type;
    Type *copy = ARENA_NEW(Type);
    *copy = *type;
    copy->element = copy_type(copier, type->element);
    if (type->extent)
        copy->extent = copy_mention(copier, type->extent);
    return copy;
}

// A label outside the tree keeps its identity, so those inside are listed first.
static void rename_labels(Copier *copier, const Node *tree) {
    if (!tree)
        return;
    if (tree->kind == NODE_LABEL)
        g_hash_table_insert(copier->renamed, tree->label, new_label(tree->label->name));
    for (int n = 0; n < tree->count; n++)
        rename_labels(copier, tree->children[n]);
}

static Node *rename_node(Node *node, Copier *copier) {
    if (!node)
        return NULL;
    if (node->kind == NODE_DECLARE && node->variable->storage == STORAGE_STATIC_LOCAL)
        return make_block();
    if (node->kind == NODE_DECLARE)
        node->variable = copy_declared_variable(copier, node->variable);
    else if (node->kind == NODE_VARIABLE)
        node->variable = copy_mention(copier, node->variable);
    else if (node->kind == NODE_SIZEOF)
        node->operand_type = copy_type(copier, node->operand_type);
    else if ((node->kind == NODE_LABEL || node->kind == NODE_GOTO) &&
             g_hash_table_contains(copier->renamed, node->label))
        node->label = g_hash_table_lookup(copier->renamed, node->label);
    for (int n = 0; n < node->count; n++)
        node->children[n] = rename_node(node->children[n], copier);
    node->type = copy_type(copier, node->type);
    return node;
}

Node *rename_tree(Copier *copier, Node *tree) {
    rename_labels(copier, tree);
    return rename_node(tree, copier);
}

Node *copy_tree(Copier *copier, const Node *tree) {
    return rename_tree(copier, node_copy(tree));
}

Node *renamed_copy(const Node *tree) {
    Copier copier = copier_new();
    Node *copy = copy_tree(&copier, tree);
    g_hash_table_unref(copier.renamed);
    return copy;
}

Node *replace_equal(Node *tree, const Node *pattern, const Node *replacement) {
    if (!tree)
        return NULL;
    if (nodes_equal(tree, pattern))
        return located(node_copy(replacement), tree->location);
    for (int n = 0; n < tree->count; n++)
        tree->children[n] = replace_equal(tree->children[n], pattern, replacement);
    return tree;
}

// Drops variables that nothing reads, labels that nothing jumps to, and blocks that serve no purpose, so
// that generated code is short and draws no warning.
#include "analysis/facts.h"
#include "kernels/region.h"

typedef struct {
    Facts *facts;
    GHashTable *targets; // the labels that are jumped to
    bool has_changed;
} Tidier;

static void note_type(Tidier *tidier, const Type *type) {
    for (; type && is_variably_modified(type); type = type->element)
        if (type->extent)
            facts_of(tidier->facts, type->extent)->is_read = true;
}

// The variable that a store changes, if dropping the store would change nothing else.
static Variable *stored_variable(const Node *node) {
    return stored_lvalue(node) ? holding_variable(node->children[0]) : NULL;
}

static void note_reads(Tidier *tidier, const Node *node, const Variable *stored) {
    if (!node)
        return;
    if (node->kind == NODE_EVALUATE && stored_variable(node->children[0]) &&
        !has_effects(node->children[0]->children[node->children[0]->count - 1]))
        stored = stored_variable(node->children[0]);
    if (node->kind == NODE_VARIABLE && node->variable != stored)
        facts_of(tidier->facts, node->variable)->is_read = true;
    else if (node->kind == NODE_GOTO)
        g_hash_table_add(tidier->targets, node->label);
    note_type(tidier, node->kind == NODE_SIZEOF    ? node->operand_type
                      : node->kind == NODE_DECLARE ? node->variable->type
                                                   : node->type);
    for (int n = 0; n < node->count; n++)
        note_reads(tidier, node->children[n], stored);
}

static bool is_unread(const Tidier *tidier, const Variable *variable) {
    return variable && !is_outer(tidier->facts, variable) && !facts_of(tidier->facts, variable)->is_read &&
           !facts_of(tidier->facts, variable)->is_addressed;
}

static bool is_empty(const Node *statement) {
    return !statement || (statement->kind == NODE_BLOCK && statement->count == 0);
}

static bool declares_nothing(const Node *block) {
    for (int n = 0; n < block->count; n++)
        if (block->children[n]->kind == NODE_DECLARE)
            return false;
    return true;
}

static bool needs_no_braces(const Node *block, const Node *statement) {
    return statement->kind == NODE_BLOCK &&
           (statement->is_implicit || statement->count == 0 ||
            (!statement->text && (declares_nothing(statement) || block->count == 1)));
}

static Node *tidy_block(Node *block) {
    bool is_tidy = true;
    for (int n = 0; n < block->count; n++)
        is_tidy &= !needs_no_braces(block, block->children[n]);
    if (is_tidy)
        return block;
    Node merged = {0};
    for (int n = 0; n < block->count; n++)
        if (needs_no_braces(block, block->children[n]))
            append_all(&merged, block->children[n]);
        else
            node_append(&merged, block->children[n]);
    block->children = merged.children;
    block->count = merged.count;
    return block;
}

static Node *tidy_if(Node *node) {
    Node **parts = node->children;
    if (parts[IF_CONDITION]->kind == NODE_INTEGER && !contains_kind(node, NODE_LABEL) &&
        !contains_kind(node, NODE_CASE)) {
        Node *taken = parts[parts[IF_CONDITION]->integer ? IF_THEN : IF_ELSE];
        return taken ? taken : make_block();
    }
    if (is_empty(parts[IF_THEN]) && !is_empty(parts[IF_ELSE])) {
        Node *condition = parts[IF_CONDITION];
        parts[IF_CONDITION] = condition->kind == NODE_UNARY && condition->op == OP_NOT
                                  ? condition->children[0]
                                  : make_not(condition);
        parts[IF_THEN] = g_steal_pointer(&parts[IF_ELSE]);
    }
    if (is_empty(parts[IF_ELSE]))
        parts[IF_ELSE] = NULL;
    for (int n = IF_THEN; n <= IF_ELSE && parts[n]; n++)
        parts[n]->is_implicit = false;
    return is_empty(parts[IF_THEN]) && !has_effects(parts[IF_CONDITION]) ? make_block() : node;
}

static bool is_idle_loop(const Tidier *tidier, Node *loop) {
    LoopHeader header;
    return match_loop_header(loop, &header) && facts_of(tidier->facts, header.counter)->loop &&
           is_empty(loop->children[FOR_BODY]);
}

static Node *discarded(Node *value) {
    return make_evaluate(value->kind == NODE_CALL || stored_lvalue(value) ? value
                                                                          : make_cast(&type_void, value));
}

static Node *tidied(Tidier *tidier, Node *node) {
    switch (node->kind) {
    case NODE_BLOCK:
        return tidy_block(node);
    case NODE_IF:
        return tidy_if(node);
    case NODE_LABEL:
        return g_hash_table_contains(tidier->targets, node->label) ? node : make_block();
    case NODE_DECLARE:
        if (!is_unread(tidier, node->variable))
            return node;
        return has_effects(node->children[0]) ? located(discarded(node->children[0]), node->location)
                                              : make_block();
    case NODE_EVALUATE:
        return is_unread(tidier, stored_variable(node->children[0])) || !has_effects(node->children[0])
                   ? make_block()
                   : node;
    case NODE_FOR:
        if (is_empty(node->children[FOR_START]))
            node->children[FOR_START] = NULL;
        return node;
    default:
        return node;
    }
}

static Node *tidy_node(Node *node, void *context) {
    Tidier *tidier = context;
    for (int n = 0; node->kind == NODE_BLOCK && n < node->count; n++)
        if (is_idle_loop(tidier, node->children[n])) {
            node->children[n] = make_block();
            tidier->has_changed = true;
        }
    Node *result = tidied(tidier, node);
    tidier->has_changed |= result != node;
    return result;
}

void tidy(Node *tree) {
    Tidier tidier;
    do {
        g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
        g_autoptr(Facts) facts = gather_facts(tree);
        tidier = (Tidier){.facts = facts, .targets = targets};
        note_reads(&tidier, tree, NULL);
        rewrite(tree, tidy_node, &tidier);
    } while (tidier.has_changed);
}

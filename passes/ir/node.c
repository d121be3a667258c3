#include "ir/node.h"

#include "ir/type.h"
#include "support/arena.h"

#include <string.h>

// Room for children is the next power of two, so the count alone tells when it is full.
static Node **allocate_children(int count) {
    return count ? (Node **)scratch_allocate(sizeof(Node *) << (g_bit_storage(2 * count - 1) - 1)) : NULL;
}

Node *node_new(NodeKind kind, Type *type, Location location, int count, ...) {
    Node *node = scratch_allocate(sizeof(Node));
    *node = (Node){.kind = kind, .type = type, .location = location, .count = count};
    node->children = allocate_children(count);
    va_list children;
    va_start(children, count);
    for (int n = 0; n < count; n++)
        node->children[n] = va_arg(children, Node *);
    va_end(children);
    return node;
}

Node *node_of(NodeKind kind, Type *type, Location location, Node *const *children, int count) {
    return node_shallow_copy(&(Node){
        .kind = kind, .type = type, .location = location, .children = (Node **)children, .count = count});
}

void node_append(Node *parent, Node *child) {
    if ((parent->count & (parent->count - 1)) == 0) {
        Node **larger = allocate_children(parent->count + 1);
        for (int n = 0; n < parent->count; n++)
            larger[n] = parent->children[n];
        parent->children = larger;
    }
    parent->children[parent->count++] = child;
}

Node *node_shallow_copy(const Node *node) {
    Node *copy = node_moved(node);
    copy->children = allocate_children(node->count);
    for (int n = 0; n < node->count; n++)
        copy->children[n] = node->children[n];
    return copy;
}

Node *node_copy(const Node *node) {
    Node *copy = node ? node_shallow_copy(node) : NULL;
    for (int n = 0; copy && n < copy->count; n++)
        copy->children[n] = node_copy(copy->children[n]);
    return copy;
}

Node *node_moved(const Node *node) {
    Node *moved = scratch_allocate(sizeof(Node));
    *moved = *node;
    return moved;
}

static bool payloads_equal(const Node *a, const Node *b) {
    switch (a->kind) {
    case NODE_STRING:
        return a->text == b->text;
    case NODE_CAST:
        return types_equal(a->type, b->type);
    case NODE_ASSIGN:
        return true;
    default:
        return a->integer == b->integer; // the bits of whichever member of the union it uses
    }
}

bool nodes_equal(const Node *a, const Node *b) {
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->count != b->count || !payloads_equal(a, b))
        return false;
    for (int n = 0; n < a->count; n++)
        if (!nodes_equal(a->children[n], b->children[n]))
            return false;
    return true;
}

int node_count(const Node *tree) {
    int count = tree != NULL;
    for (int n = 0; tree && n < tree->count; n++)
        count += node_count(tree->children[n]);
    return count;
}

uint64_t node_fingerprint(const Node *tree) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    if (!tree)
        return 0;
    const uint64_t parts[] = {(uintptr_t)tree, (uint64_t)tree->kind << 32 | tree->op << 1 | tree->is_implicit,
                              (uintptr_t)tree->type, (uint64_t)tree->integer};
    uint64_t hash = 0;
    for (int n = -(int)G_N_ELEMENTS(parts); n < tree->count; n++) {
        hash = (hash + (n < 0 ? parts[-n - 1] : node_fingerprint(tree->children[n])) + 1) * golden_ratio;
        hash ^= hash >> 32;
    }
    return hash;
}

// The list is longer than its contents, which end at `count`. Returns the new end.
static guint collect(Node *node, GPtrArray *nodes, guint count) {
    enum { FIRST_ROOM = 16 };
    if (count == nodes->len)
        g_ptr_array_set_size(nodes, (int)MAX(2 * count, FIRST_ROOM));
    nodes->pdata[count++] = node;
    for (int n = 0; n < node->count; n++)
        if (node->children[n])
            count = collect(node->children[n], nodes, count);
    return count;
}

GPtrArray *nodes_in(Node *tree) {
    GPtrArray *nodes = g_ptr_array_new();
    g_ptr_array_set_size(nodes, tree ? (int)collect(tree, nodes, 0) : 0);
    return nodes;
}

bool contains_kind(const Node *tree, NodeKind kind) {
    for (int n = 0; tree && n < tree->count; n++)
        if (contains_kind(tree->children[n], kind))
            return true;
    return tree && tree->kind == kind;
}

bool contains_node(const Node *tree, const Node *node) {
    for (int n = 0; tree && tree != node && n < tree->count; n++)
        if (contains_node(tree->children[n], node))
            return true;
    return tree == node;
}

bool mentions(const Node *tree, const Variable *variable) {
    for (int n = 0; tree && n < tree->count; n++)
        if (mentions(tree->children[n], variable))
            return true;
    return is_variable(tree, variable);
}

Node *rewrite(Node *tree, Rewriter *rewriter, void *context) {
    if (!tree)
        return NULL;
    for (int n = 0; n < tree->count; n++)
        tree->children[n] = rewrite(tree->children[n], rewriter, context);
    return rewriter(tree, context);
}

bool is_lvalue(const Node *node) {
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_DEREFERENCE:
    case NODE_INDEX:
    case NODE_STRING:
    case NODE_LITERAL:
        return true;
    case NODE_MEMBER:
        return is_lvalue(node->children[0]);
    default:
        return false;
    }
}

Variable *holding_variable(const Node *lvalue) {
    switch (lvalue->kind) {
    case NODE_VARIABLE:
        return lvalue->variable;
    case NODE_MEMBER:
        return holding_variable(lvalue->children[0]);
    case NODE_INDEX:
    case NODE_DEREFERENCE:
        return lvalue->children[0]->kind == NODE_DECAY ? holding_variable(lvalue->children[0]->children[0])
                                                       : NULL;
    default:
        return NULL;
    }
}

Node *without_casts(Node *node) {
    while (node->kind == NODE_CAST)
        node = node->children[0];
    return node;
}

Function *called_function(const Node *call) {
    return call->children[0]->kind == NODE_FUNCTION ? call->children[0]->function : NULL;
}

const char *operator_spelling(Operator op) {
    static const char *const spellings[] = {
        [OP_NONE] = "",         [OP_ADD] = "+",          [OP_SUBTRACT] = "-",
        [OP_MULTIPLY] = "*",    [OP_DIVIDE] = "/",       [OP_REMAINDER] = "%",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_BIT_AND] = "&",
        [OP_BIT_OR] = "|",      [OP_BIT_XOR] = "^",      [OP_LESS] = "<",
        [OP_LESS_EQUAL] = "<=", [OP_GREATER] = ">",      [OP_GREATER_EQUAL] = ">=",
        [OP_EQUAL] = "==",      [OP_NOT_EQUAL] = "!=",   [OP_AND] = "&&",
        [OP_OR] = "||",         [OP_NEGATE] = "-",       [OP_NOT] = "!",
        [OP_COMPLEMENT] = "~",  [OP_MIN] = "min",        [OP_MAX] = "max"};
    return spellings[op];
}

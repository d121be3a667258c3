// Making, walking and comparing trees.
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

G_BEGIN_DECLS

// Takes `count` children, each a `Node *` or NULL.
Node *node_new(NodeKind kind, Type *type, Location location, int count, ...);
Node *node_of(NodeKind kind, Type *type, Location location, Node *const *children, int count);
void node_append(Node *parent, Node *child);
// A deep copy that mentions the same variables and labels.
Node *node_copy(const Node *node);
// A copy with its own list of the same children.
Node *node_shallow_copy(const Node *node);
int node_count(const Node *tree);
// A hash that changes when any node of the tree is changed or replaced.
uint64_t node_fingerprint(const Node *tree);
// Whether two expressions are spelled the same, down to their variables.
bool nodes_equal(const Node *a, const Node *b);

// The nodes of a tree, parents before children. The caller owns the list.
GPtrArray *nodes_in(Node *tree);
// Declares `node` as each of them in turn.
#define FOR_EACH_NODE(node, tree)                                                                            \
    for (g_autoptr(GPtrArray) node##_list = nodes_in(tree); node##_list;                                     \
         g_ptr_array_unref(g_steal_pointer(&node##_list)))                                                   \
        FOR_EACH(Node, node, node##_list)
bool contains_kind(const Node *tree, NodeKind kind);
bool contains_node(const Node *tree, const Node *node);
bool mentions(const Node *tree, const Variable *variable);

// Replaces each node, children first, by what `rewriter` returns for it. Returns the new tree.
typedef Node *Rewriter(Node *node, void *context);
Node *rewrite(Node *tree, Rewriter *rewriter, void *context);

// A new node with the same children, so that the old one can be overwritten by a tree around it.
Node *node_moved(const Node *node);

// These four are asked of each node in most walks.

static inline bool is_statement(const Node *node) {
    return node->kind >= NODE_BLOCK;
}

static inline bool is_loop(const Node *node) {
    return node->kind == NODE_FOR || node->kind == NODE_DO;
}

static inline bool is_variable(const Node *node, const Variable *variable) {
    return node && node->kind == NODE_VARIABLE && node->variable == variable;
}

// What an assignment or an increment stores to; NULL for any other node.
static inline Node *stored_lvalue(const Node *node) {
    return node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT ? node->children[0] : NULL;
}

bool is_lvalue(const Node *node);
// The variable that holds an lvalue such as `a.b[2].c`; NULL if a pointer leads to it.
Variable *holding_variable(const Node *lvalue);
Node *without_casts(Node *node);
// NULL for a call through a pointer.
Function *called_function(const Node *call);

const char *operator_spelling(Operator op);

G_END_DECLS

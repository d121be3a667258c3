// Copies of trees that have their own variables and labels, as inlining and versioning need.
#pragma once

#include "ir/ir.h"

typedef struct Copier Copier;
struct Copier {
    GHashTable *renamed; // from each variable or label met so far to its copy
    // Gives the stand-in for a variable that the tree does not declare; if NULL, it stays as it is.
    Variable *(*outer_variable)(Variable *variable, void *context);
    void *context;
};

Copier copier_new(void);
// Makes a copy of the variable, which later trees will mention in its place.
Variable *copy_declared_variable(Copier *copier, Variable *variable);
Type *copy_type(Copier *copier, Type *type);
Node *copy_tree(Copier *copier, const Node *tree);
// The same in place, for a tree that shares no node with another.
Node *rename_tree(Copier *copier, Node *tree);

// The same in one step.
Node *renamed_copy(const Node *tree);
// Puts a copy of `replacement` for each subtree that equals `pattern`. Returns the new tree.
Node *replace_equal(Node *tree, const Node *pattern, const Node *replacement);

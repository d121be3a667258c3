// What a copied tree does with each variable, and so which expressions keep their value. Gather the facts
// again after changing the tree.
//
// An expression is *stable* if it has one value wherever its variables are in scope, and *uniform* if that
// value is also the same in all iterations and known to the host before the region starts.
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

// A chain of definitions such as `b = a ^ a >> 7` doubles at each link, so a larger expression stays behind
// its name.
enum { MOST_EXPANDED_NODES = 2000 };

// A loop, with those around it.
typedef struct Nesting {
    const Node *loop;
    const struct Nesting *outer;
} Nesting;

typedef struct Value {
    Node *node;
    struct Value *next;
} Value;

typedef struct VariableFacts {
    const Variable *variable;
    Node *declaration;          // NULL if it is declared outside the tree
    const Nesting *nesting;     // of the declaration
    Node *loop;                 // the counted loop that declares it, if nothing else changes it
    Value *values, *last_value; // all that is assigned to it as a whole, its initializer too
    int stores;                 // to it or to a part of it, its initializer aside
    int mentions;               // in types too
    int expanded_size;          // of its definition, in nodes; 0 until it is needed
    bool is_read;               // for more than its own next value; only `tidy` sets it
    bool is_addressed; // a pointer to it or to a member exists; arrays that are only subscripted aside
    const struct Polynomial *polynomial; // its value, remembered during a survey
} VariableFacts;

typedef struct {
    GHashTable *variables;
    VariableFacts **recent; // in front of that table, which is asked at each mention
    GPtrArray *stores;      // of Node: each lvalue that is stored to
    GPtrArray *atoms;       // see polynomial.h
    bool has_unseen_stores; // a call that was not inlined may write memory
    bool has_labels;        // or cases
    bool is_surveying;      // so the tree does not change
    Pool *pool;
} Facts;

// The caller owns them.
Facts *gather_facts(Node *tree);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)
VariableFacts *facts_of(const Facts *facts, const Variable *variable);
bool is_outer(const Facts *facts, const Variable *variable);
// Whether a loop of the tree declares the variable, in its header or at any depth.
bool is_declared_by(const Facts *facts, const Variable *variable, const Node *loop);
bool is_unchanged(const Facts *facts, const Variable *variable);
// The initializer of a variable that keeps it; else NULL.
Node *definition_of(const Facts *facts, const Variable *variable);

// Whether a call only computes its result from the values of its arguments.
bool is_pure_call(const Node *call);
bool has_effects(const Node *expression);

bool is_stable(const Facts *facts, const Node *expression);
bool is_uniform(const Facts *facts, const Node *expression);
bool has_uniform_address(const Facts *facts, const Node *lvalue);
// A copy of a stable expression in which each variable with a stable definition is replaced by that.
Node *expanded(const Facts *facts, const Node *expression);
// The definition that `expanded` puts in place of the node; else NULL.
Node *expansion_of(const Facts *facts, const Node *node);
// As `expanded`, for a uniform expression that the host is to compute, even if the kernel might never have:
// it cannot divide by zero.
Node *for_host(const Facts *facts, const Node *expression);
// Whether they may share memory, going by their types, members and objects.
bool lvalues_may_alias(const Facts *facts, const Node *a, const Node *b);
// Whether anything in the tree may change what the lvalue holds.
bool may_be_stored(const Facts *facts, const Node *lvalue);
// Whether the value may be computed from the variable, through any number of assignments.
bool depends_on(const Facts *facts, const Node *expression, const Variable *variable);
// The same for where an lvalue lies, whatever it holds.
bool address_depends_on(const Facts *facts, const Node *lvalue, const Variable *variable);

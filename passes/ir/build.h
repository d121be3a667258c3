// Shorthand for the passes that make code. Integer arithmetic on constants is folded.
#pragma once

#include "ir/node.h"
#include "ir/type.h"

Variable *new_variable(const char *name, Type *type, Location location);
Label *new_label(const char *name);

Node *make_integer(Type *type, int64_t value);
Node *make_int(int64_t value); // a long if an int cannot hold it
Node *make_floating(Type *type, double value);
Node *make_zero(Type *type);
Node *make_string(const char *text); // as a pointer
Node *make_variable(Variable *variable);
Node *make_cast(Type *type, Node *value); // the value itself if it has that type
// Applies the usual arithmetic conversions. Also pointer + integer and pointer - integer.
Node *make_binary(Operator op, Node *left, Node *right);
Node *make_extreme(Operator op, Node *left, Node *right); // OP_MIN or OP_MAX, of integers
Node *make_comma(Node *first, Node *second);
Node *make_not(Node *condition);
Node *make_conditional(Node *condition, Node *if_true, Node *if_false);
Node *make_address(Node *lvalue);
Node *make_decay(Node *array);
Node *make_dereference(Node *pointer);
Node *make_index(Node *pointer, Node *index);
Node *make_member(Node *record, Field *field);
// A call of a function or macro of the runtime's, with `count` arguments.
Node *make_call(const char *name, Type *result, int count, ...);
// How many `unit` an object of `type` holds, as a long. `unit` is the type, or an element of it at any depth.
Node *make_count(Type *type, const Type *unit);

Node *make_block(void);
Node *make_block_of(Node *statement); // the statement itself if it is a block
Node *make_declare(Variable *variable, Node *initializer);
Node *make_evaluate(Node *expression);
Node *make_assign(Node *lvalue, Node *value); // a statement
Node *make_if(Node *condition, Node *then, Node *otherwise);
// for (counter = 0; counter < count; counter++) body
Node *make_counting_loop(Variable *counter, Node *count, Node *body);
Node *make_jump(NodeKind kind, Label *label); // NODE_GOTO or NODE_LABEL
Node *make_stop(Location location);
// Two statements in an implicit block, which is no scope.
Node *make_sequence(Node *first, Node *second);

// Appends the declaration of a new variable that holds the value.
Variable *declare_in(Node *block, const char *name, Node *value);
void append_all(Node *block, const Node *statements);
void prepend_all(Node *block, const Node *statements);

Node *located(Node *node, Location location);
bool is_constant(const Node *node, int64_t value);
bool is_call_of(const Node *node, const char *name);

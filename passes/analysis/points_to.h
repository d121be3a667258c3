// Which memory each pointer may reach, for the whole program: inclusion-based, and blind to the order of
// statements, to the calling context and to subscripts. The pointers in a struct's members are kept apart,
// but a pointer leads to a whole object.
#pragma once

#include "ir/ir.h"

typedef enum {
    OBJECT_VARIABLE,
    OBJECT_HEAP,    // all that one call of malloc or its kin allocates
    OBJECT_LITERAL, // a string or a compound literal
    OBJECT_FUNCTION,
    OBJECT_FOREIGN, // all memory of code that we do not translate
    OBJECT_TAG,     // no memory: it goes with the heap that one call of an allocation wrapper returns
} ObjectKind;

struct Object {
    int id; // from 1
    ObjectKind kind;
    Variable *variable;
    Function *function; // the function itself, or that in which `node` stands
    Node *node;         // the allocating call, or the literal
    _Atomic bool
        is_mirrored; // set by the kernel passes, on any thread: some kernel may reach it in device memory
};

// Fills Program.objects, Variable.object, Function.object, and Node.pointees of every expression of
// pointer type, in directives too. Each list is sorted by id, may be shared, and is never NULL.
void analyse_points_to(Program *program);

// The objects that an lvalue may lie in. Works on copied trees too, through Variable.origin. The list
// is shared: do not change or free it.
GPtrArray *objects_of_lvalue(const Node *lvalue);
GPtrArray *objects_of_pointer(const Node *pointer);
// These objects, and all that the pointers in them lead to. Shared, too.
GPtrArray *reachable_objects(const GPtrArray *objects);
// What untranslated code may touch whenever it runs. Shared, too.
GPtrArray *escaped_objects(void);
// What a `va_list` may lead to. Shared, too.
GPtrArray *variadic_objects(void);
bool objects_intersect(const GPtrArray *a, const GPtrArray *b);
// The same, but it knows that two calls of a wrapper such as `xmalloc` give different memory.
bool may_share_memory(const GPtrArray *a, const GPtrArray *b);
// Whether any pointer in the program may reach the variable.
bool is_pointed_to(const Variable *variable);

// Otherwise it is a library.
bool has_main(const Program *program);
// Whether untranslated code may call the function; `main` aside.
bool is_entry_point(const Function *function);
// Whether any expression names the function.
bool is_mentioned(const Function *function);
// Whether the function's parameters and result fit a call whose pointer may lead to it.
bool may_be_called_by(const Function *function, const Node *call);
// What a function such as malloc allocates where it is called through a pointer. Its node is a NODE_FUNCTION.
Object *indirect_heap(const Function *allocator);

// A variable's name, or the like of `heap@12`, with the line.
const char *object_name(const Object *object);
// Prints, to stdout, what each variable and allocation may point to.
void dump_points_to(const Program *program);

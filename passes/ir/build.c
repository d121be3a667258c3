#include "ir/build.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

static const Location nowhere;

Variable *new_variable(const char *name, Type *type, Location location) {
    Variable *variable = ARENA_NEW(Variable);
    *variable = (Variable){.name = name, .type = type, .location = location};
    return variable;
}

Label *new_label(const char *name) {
    Label *label = ARENA_NEW(Label);
    label->name = name;
    return label;
}

static int64_t wrapped(const Type *type, int64_t value) {
    if (type->kind == TYPE_BOOL)
        return value != 0;
    int spare = (int)(sizeof value - type->size) * CHAR_BIT;
    uint64_t bits = (uint64_t)value << spare;
    return type->is_signed ? (int64_t)bits >> spare : (int64_t)(bits >> spare);
}

Node *make_integer(Type *type, int64_t value) {
    Node *node = node_new(NODE_INTEGER, type, nowhere, 0);
    node->integer = wrapped(type, value);
    return node;
}

Node *make_int(int64_t value) {
    return make_integer(value == (int)value ? &type_int : &type_long, value);
}

Node *make_floating(Type *type, double value) {
    Node *node = node_new(NODE_FLOATING, type, nowhere, 0);
    node->floating = value;
    return node;
}

Node *make_zero(Type *type) {
    return is_scalar(type) ? make_cast(type, make_int(0)) : node_new(NODE_INITIALIZER, type, nowhere, 0);
}

Node *make_string(const char *text) {
    Node *node = node_new(NODE_STRING, array_of(&type_char, (int64_t)strlen(text) + 1), nowhere, 0);
    node->text = text;
    return make_decay(node);
}

Node *make_variable(Variable *variable) {
    Node *node = node_new(NODE_VARIABLE, variable->type, nowhere, 0);
    node->variable = variable;
    node->pointees = variable->pointees;
    return node;
}

Node *make_cast(Type *type, Node *value) {
    if (types_equal(type, value->type))
        return value;
    if (value->kind == NODE_INTEGER && is_integer(type))
        return make_integer(type, value->integer);
    bool was_widened = value->kind == NODE_CAST && is_integer(type) && is_integer(value->type) &&
                       value->type->size >= type->size && types_equal(type, value->children[0]->type);
    if (was_widened)
        return value->children[0];
    Node *cast = node_new(NODE_CAST, type, value->location, 1, value);
    cast->pointees = value->pointees;
    return cast;
}

static Type *common_type(Type *a, Type *b) {
    if (a->kind == TYPE_FLOATING || b->kind == TYPE_FLOATING)
        return b->kind != TYPE_FLOATING || (a->kind == TYPE_FLOATING && a->size >= b->size) ? a : b;
    if (MAX(a->size, b->size) < type_int.size)
        return &type_int;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->is_signed ? b : a;
}

static Node *fold_constants(Operator op, Type *type, int64_t left, int64_t right) {
    switch (op) {
    case OP_ADD:
        return make_integer(type, (int64_t)((uint64_t)left + (uint64_t)right));
    case OP_SUBTRACT:
        return make_integer(type, (int64_t)((uint64_t)left - (uint64_t)right));
    case OP_MULTIPLY:
        return make_integer(type, (int64_t)((uint64_t)left * (uint64_t)right));
    case OP_DIVIDE:
        return left >= 0 && right > 0 ? make_integer(type, left / right) : NULL;
    case OP_REMAINDER:
        return left >= 0 && right > 0 ? make_integer(type, left % right) : NULL;
    default:
        return NULL;
    }
}

static Node *fold(Operator op, Type *type, Node *left, Node *right) {
    if (left->kind == NODE_INTEGER && right->kind == NODE_INTEGER)
        return fold_constants(op, type, left->integer, right->integer);
    if (((op == OP_ADD || op == OP_SUBTRACT) && is_constant(right, 0)) ||
        ((op == OP_MULTIPLY || op == OP_DIVIDE) && is_constant(right, 1)))
        return left;
    if ((op == OP_ADD && is_constant(left, 0)) || (op == OP_MULTIPLY && is_constant(left, 1)))
        return right;
    return NULL;
}

Node *make_binary(Operator op, Node *left, Node *right) {
    Type *type = left->type;
    bool is_logical = op == OP_AND || op == OP_OR;
    if (type->kind != TYPE_POINTER && !is_logical) {
        type = common_type(left->type, right->type);
        left = make_cast(type, left);
        right = make_cast(type, right);
    }
    Node *node = fold(op, type, left, right);
    if (node)
        return node;
    bool is_test = op >= OP_LESS && op <= OP_OR;
    node = node_new(NODE_BINARY, is_test ? &type_int : type, left->location, 2, left, right);
    node->op = op;
    node->pointees = is_test ? NULL : left->pointees;
    return node;
}

Node *make_extreme(Operator op, Node *left, Node *right) {
    Type *type = common_type(left->type, right->type);
    if (left->kind == NODE_INTEGER && right->kind == NODE_INTEGER && type->is_signed)
        return make_cast(type, (left->integer < right->integer) == (op == OP_MIN) ? left : right);
    return make_call(op == OP_MIN ? "hybridc_min" : "hybridc_max", type, 2, make_cast(type, left),
                     make_cast(type, right));
}

Node *make_comma(Node *first, Node *second) {
    return node_new(NODE_COMMA, second->type, second->location, 2, first, second);
}

Node *make_not(Node *condition) {
    Node *node = node_new(NODE_UNARY, &type_int, condition->location, 1, condition);
    node->op = OP_NOT;
    return node;
}

Node *make_conditional(Node *condition, Node *if_true, Node *if_false) {
    return node_new(NODE_CONDITIONAL, if_true->type, condition->location, 3, condition, if_true,
                    make_cast(if_true->type, if_false));
}

Node *make_address(Node *lvalue) {
    if (lvalue->kind == NODE_DEREFERENCE)
        return lvalue->children[0];
    return node_new(NODE_ADDRESS, pointer_to(lvalue->type), lvalue->location, 1, lvalue);
}

Node *make_decay(Node *array) {
    return node_new(NODE_DECAY, pointer_to(array->type->element), array->location, 1, array);
}

Node *make_dereference(Node *pointer) {
    if (pointer->kind == NODE_ADDRESS)
        return pointer->children[0];
    return node_new(NODE_DEREFERENCE, pointer->type->element, pointer->location, 1, pointer);
}

Node *make_index(Node *pointer, Node *index) {
    if (pointer->type->kind == TYPE_ARRAY)
        pointer = make_decay(pointer);
    return node_new(NODE_INDEX, pointer->type->element, pointer->location, 2, pointer, index);
}

Node *make_member(Node *record, Field *field) {
    Node *node = node_new(NODE_MEMBER, field->type, record->location, 1, record);
    node->field = field;
    return node;
}

static Function *runtime_function(const char *name) {
    static GHashTable *functions;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!functions)
        functions = g_hash_table_new(g_str_hash, g_str_equal);
    Function *function = g_hash_table_lookup(functions, name);
    if (!function) {
        function = ARENA_NEW(Function);
        *function = (Function){.name = name, .parameters = g_ptr_array_new(), .is_system = true};
        g_hash_table_insert(functions, (gpointer)name, function);
    }
    pthread_mutex_unlock(&lock);
    return function;
}

Node *make_call(const char *name, Type *result, int count, ...) {
    Node *callee = node_new(NODE_FUNCTION, pointer_to(&type_void), nowhere, 0);
    callee->function = runtime_function(name);
    Node *call = node_new(NODE_CALL, result, nowhere, 1, callee);
    va_list arguments;
    va_start(arguments, count);
    for (int n = 0; n < count; n++)
        node_append(call, va_arg(arguments, Node *));
    va_end(arguments);
    return call;
}

Node *make_count(Type *type, const Type *unit) {
    Node *count = make_integer(&type_long, 1);
    for (; type->kind == TYPE_ARRAY && !types_equal(type, unit); type = type->element)
        count = make_binary(OP_MULTIPLY, count,
                            type->extent ? make_variable(type->extent) : make_int(type->length));
    return count;
}

Node *make_block(void) {
    return node_new(NODE_BLOCK, NULL, nowhere, 0);
}

Node *make_block_of(Node *statement) {
    return statement->kind == NODE_BLOCK ? statement
                                         : node_new(NODE_BLOCK, NULL, statement->location, 1, statement);
}

Node *make_declare(Variable *variable, Node *initializer) {
    Node *node = node_new(NODE_DECLARE, NULL, variable->location, 1,
                          initializer ? make_cast(variable->type, initializer) : NULL);
    node->variable = variable;
    return node;
}

Node *make_evaluate(Node *expression) {
    return node_new(NODE_EVALUATE, NULL, expression->location, 1, expression);
}

Node *make_assign(Node *lvalue, Node *value) {
    return make_evaluate(
        node_new(NODE_ASSIGN, lvalue->type, lvalue->location, 2, lvalue, make_cast(lvalue->type, value)));
}

Node *make_if(Node *condition, Node *then, Node *otherwise) {
    return node_new(NODE_IF, NULL, condition->location, 3, condition, make_block_of(then),
                    otherwise ? make_block_of(otherwise) : NULL);
}

Node *make_counting_loop(Variable *counter, Node *count, Node *body) {
    Node *step = node_new(NODE_INCREMENT, counter->type, counter->location, 1, make_variable(counter));
    step->op = OP_ADD;
    step->is_postfix = true;
    return node_new(NODE_FOR, NULL, counter->location, 4, make_declare(counter, make_int(0)),
                    make_binary(OP_LESS, make_variable(counter), make_cast(counter->type, count)), step,
                    make_block_of(body));
}

Node *make_jump(NodeKind kind, Label *label) {
    Node *node = node_new(kind, NULL, nowhere, 0);
    node->label = label;
    return node;
}

Node *make_stop(Location location) {
    return node_new(NODE_RETURN, NULL, location, 1, NULL);
}

Node *make_sequence(Node *first, Node *second) {
    Node *block = node_new(NODE_BLOCK, NULL, first->location, 2, first, second);
    block->is_implicit = true;
    return block;
}

Variable *declare_in(Node *block, const char *name, Node *value) {
    Variable *variable = new_variable(name, value->type, value->location);
    variable->pointees = value->pointees;
    node_append(block, make_declare(variable, value));
    return variable;
}

void append_all(Node *block, const Node *statements) {
    for (int n = 0; n < statements->count; n++)
        node_append(block, statements->children[n]);
}

void prepend_all(Node *block, const Node *statements) {
    Node *joined = make_block();
    append_all(joined, statements);
    append_all(joined, block);
    block->children = joined->children;
    block->count = joined->count;
}

Node *located(Node *node, Location location) {
    node->location = location;
    return node;
}

bool is_constant(const Node *node, int64_t value) {
    return node->kind == NODE_INTEGER && node->integer == value;
}

bool is_call_of(const Node *node, const char *name) {
    return node->kind == NODE_CALL && called_function(node) && g_str_equal(called_function(node)->name, name);
}

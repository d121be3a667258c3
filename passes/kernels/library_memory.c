// Spells out the library calls that take pointers. A column is strided on a device, so memcpy and its kin
// become loops over elements; and kernels never use the device's heap, so malloc takes from an arena.
#include "analysis/library_effects.h"
#include "analysis/polynomial.h"
#include "kernels/region.h"

typedef struct {
    Region *region;
    Facts *facts;
    Node *call;
    Node *block; // takes the call's place
} Lowering;

Node *make_allocation(Region *region, Variable *pointer, Node *bytes) {
    pointer->is_device_pointer = true;
    Node *memory = make_call("hybridc_allocate", pointer_to(&type_void), 2,
                             make_address(make_variable(region->arena)), make_cast(&type_long, bytes));
    Node *failure = make_failure(region, pointer->location,
                                 "this array does not fit the thread's arena; raise HYBRIDC_ARENA");
    return make_sequence(make_declare(pointer, memory),
                         make_if(make_not(make_variable(pointer)), failure, NULL));
}

Node *make_deallocation(Region *region, Node *pointer) {
    return make_evaluate(
        make_call("hybridc_deallocate", &type_void, 2, make_address(make_variable(region->arena)), pointer));
}

static Type *element_behind(Node *pointer) {
    while (pointer->kind == NODE_CAST && pointer->type->element->kind == TYPE_VOID &&
           pointer->children[0]->type->kind == TYPE_POINTER)
        pointer = pointer->children[0];
    return innermost_element(pointer->type->element);
}

// Declares how many elements the bytes are. If that is not surely whole, the elements are bytes instead.
static Variable *declare_count(Lowering *lowering, Node *bytes, Type **element) {
    Polynomial size = polynomial_of(lowering->facts, bytes), rest = size, count = size;
    if ((*element)->size > 0)
        count = polynomial_divide(size, polynomial_constant((*element)->size), &rest);
    if (rest.count > 0 || (*element)->size == 0)
        *element = &type_unsigned_char;
    Node *value =
        *element == &type_unsigned_char ? make_cast(&type_long, bytes) : polynomial_node(count, &type_long);
    return declare_in(lowering->block, "count", located(value, lowering->call->location));
}

static Variable *declare_pointer(Lowering *lowering, int position, Type *element) {
    return declare_in(lowering->block, position == 1 ? "to" : "from",
                      make_cast(pointer_to(element), lowering->call->children[position]));
}

static Node *element_at(const Lowering *lowering, Variable *pointer, Node *index) {
    return make_index(located(make_variable(pointer), lowering->call->location), index);
}

static Node *copying_loop(const Lowering *lowering, Variable *to, Variable *from, Variable *count,
                          bool descends) {
    Variable *counter = new_variable("n", &type_long, lowering->call->location);
    Node *index = make_variable(counter);
    if (descends)
        index = make_binary(OP_SUBTRACT, make_binary(OP_SUBTRACT, make_variable(count), make_int(1)), index);
    return make_counting_loop(
        counter, make_variable(count),
        make_assign(element_at(lowering, to, node_copy(index)), element_at(lowering, from, index)));
}

static Node *lower_copy(Lowering *lowering, bool may_overlap) {
    Node **arguments = lowering->call->children;
    Type *element = element_behind(arguments[1]);
    if (!types_equal(element, element_behind(arguments[2])))
        element = &type_unsigned_char;
    Variable *count = declare_count(lowering, arguments[3], &element);
    Variable *to = declare_pointer(lowering, 1, element), *from = declare_pointer(lowering, 2, element);
    Node *loop = copying_loop(lowering, to, from, count, false);
    if (may_overlap)
        loop = make_if(make_binary(OP_LESS, make_variable(to), make_variable(from)), loop,
                       copying_loop(lowering, to, from, count, true));
    node_append(lowering->block, loop);
    return make_variable(to);
}

static Node *filling_loop(const Lowering *lowering, Variable *to, Variable *count, Node *value) {
    Variable *counter = new_variable("n", &type_long, lowering->call->location);
    return make_counting_loop(counter, make_variable(count),
                              make_assign(element_at(lowering, to, make_variable(counter)), value));
}

static Node *lower_fill(Lowering *lowering) {
    Node **arguments = lowering->call->children;
    bool is_zero = is_constant(without_casts(arguments[2]), 0);
    Type *element = is_zero ? element_behind(arguments[1]) : &type_unsigned_char;
    Variable *count = declare_count(lowering, arguments[3], &element);
    Variable *to = declare_pointer(lowering, 1, element);
    Node *value =
        is_zero ? make_zero(element) : make_variable(declare_in(lowering->block, "byte", arguments[2]));
    node_append(lowering->block, filling_loop(lowering, to, count, value));
    return make_variable(to);
}

static Node *lower_allocation(Lowering *lowering, const char *name, Node *bytes, bool is_zeroed) {
    Variable *count = declare_in(lowering->block, "bytes", make_cast(&type_long, bytes));
    Variable *memory = new_variable(name, pointer_to(&type_unsigned_char), lowering->call->location);
    memory->pointees = g_ptr_array_new();
    node_append(lowering->block, make_allocation(lowering->region, memory, make_variable(count)));
    if (is_zeroed)
        node_append(lowering->block, filling_loop(lowering, memory, count, make_int(0)));
    return make_variable(memory);
}

// For the functions that return a second result through a pointer.
static Node *lower_pair(Lowering *lowering, const char *stored, const char *returned) {
    Node **arguments = lowering->call->children;
    Variable *value = declare_in(lowering->block, "value", make_cast(&type_double, arguments[1]));
    node_append(lowering->block, make_assign(make_dereference(arguments[2]),
                                             make_call(stored, &type_double, 1, make_variable(value))));
    Node *result = make_call(returned, &type_double, 1, make_variable(value));
    if (lowering->call->count > 3)
        node_append(lowering->block, make_assign(make_dereference(arguments[3]), g_steal_pointer(&result)));
    return result;
}

static Node *lower_remainder(Lowering *lowering) {
    Node **arguments = lowering->call->children;
    Variable *a = declare_in(lowering->block, "dividend", make_cast(&type_double, arguments[1]));
    Variable *b = declare_in(lowering->block, "divisor", make_cast(&type_double, arguments[2]));
    node_append(lowering->block,
                make_assign(make_dereference(arguments[3]),
                            make_call("hybridc_quotient", &type_int, 2, make_variable(a), make_variable(b))));
    return make_call("remainder", &type_double, 2, make_variable(a), make_variable(b));
}

static Node *lower_division(Lowering *lowering) {
    Node *call = lowering->call;
    Variable *result = new_variable("division", call->type, call->location);
    node_append(lowering->block, make_declare(result, NULL));
    FOR_EACH(Field, field, call->type->record->fields) {
        Operator op = g_str_equal(field->name, "quot") ? OP_DIVIDE : OP_REMAINDER;
        node_append(lowering->block,
                    make_assign(make_member(make_variable(result), field),
                                make_binary(op, node_copy(call->children[1]), node_copy(call->children[2]))));
    }
    return make_variable(result);
}

// for (counter = 0; condition; counter++) body
static Node *searching_loop(Variable *counter, Node *condition, Node *body) {
    Node *loop = make_counting_loop(counter, make_int(0), body);
    loop->children[FOR_CONDITION] = condition;
    return loop;
}

static Node *lower_length(Lowering *lowering) {
    Variable *text = declare_pointer(lowering, 1, &type_char),
             *counter = new_variable("n", &type_long, lowering->call->location);
    Variable *length = declare_in(lowering->block, "length", make_integer(&type_long, 0));
    Node *count =
        make_assign(make_variable(length), make_binary(OP_ADD, make_variable(counter), make_int(1)));
    node_append(lowering->block,
                searching_loop(counter, element_at(lowering, text, make_variable(counter)), count));
    return make_variable(length);
}

static Node *lower_comparison(Lowering *lowering, bool ends_at_zero) {
    Variable *a = declare_pointer(lowering, 1, &type_unsigned_char),
             *b = declare_pointer(lowering, 2, &type_unsigned_char);
    Variable *counter = new_variable("n", &type_long, lowering->call->location);
    Variable *difference = declare_in(lowering->block, "difference", make_int(0));
    Node *condition = make_not(make_variable(difference)),
         *own = element_at(lowering, a, make_variable(counter));
    if (lowering->call->count > 3) {
        Variable *count =
            declare_in(lowering->block, "count", make_cast(&type_long, lowering->call->children[3]));
        condition = make_binary(OP_AND, make_binary(OP_LESS, make_variable(counter), make_variable(count)),
                                condition);
    }
    Node *body = make_block_of(
        make_assign(make_variable(difference),
                    make_binary(OP_SUBTRACT, own, element_at(lowering, b, make_variable(counter)))));
    if (ends_at_zero)
        node_append(body,
                    make_if(make_not(node_copy(own)), node_new(NODE_BREAK, NULL, own->location, 0), NULL));
    node_append(lowering->block, searching_loop(counter, condition, body));
    return make_variable(difference);
}

static bool is_named(const Node *call, const char *name, int arguments) {
    return call->count == arguments + 1 && g_str_equal(library_name(called_function(call)), name);
}

// Returns the call's value. Leaves the block empty if it is no such call.
static Node *lower_call(Lowering *lowering) {
    Node *call = lowering->call, **arguments = call->children;
    if (is_named(call, "memcpy", 3) || is_named(call, "memmove", 3))
        return lower_copy(lowering, is_named(call, "memmove", 3));
    if (is_named(call, "memset", 3))
        return lower_fill(lowering);
    if (is_named(call, "malloc", 1) || is_named(call, "alloca", 1))
        return lower_allocation(lowering, "memory", arguments[1], false);
    if (is_named(call, "aligned_alloc", 2))
        return lower_allocation(lowering, "memory", arguments[2], false);
    if (is_named(call, "strcmp", 2) || is_named(call, "strncmp", 3) || is_named(call, "memcmp", 3))
        return lower_comparison(lowering, !is_named(call, "memcmp", 3));
    if (is_named(call, "strlen", 1))
        return lower_length(lowering);
    if (is_named(call, "remquo", 3) || is_named(call, "remquof", 3))
        return lower_remainder(lowering);
    if (is_named(call, "div", 2) || is_named(call, "ldiv", 2) || is_named(call, "lldiv", 2))
        return lower_division(lowering);
    if (is_named(call, "calloc", 2))
        return lower_allocation(lowering, "memory", make_binary(OP_MULTIPLY, arguments[1], arguments[2]),
                                true);
    if (is_named(call, "frexp", 2) || is_named(call, "frexpf", 2))
        return lower_pair(lowering, "hybridc_exponent", "hybridc_mantissa");
    if (is_named(call, "modf", 2) || is_named(call, "modff", 2))
        return lower_pair(lowering, "trunc", "hybridc_fraction");
    if (is_named(call, "sincos", 3) || is_named(call, "sincosf", 3))
        return lower_pair(lowering, "sin", "cos");
    if (is_named(call, "free", 1))
        node_append(lowering->block,
                    located(make_deallocation(lowering->region, arguments[1]), call->location));
    if (is_named(call, "expect", 2))
        return make_variable(declare_in(lowering->block, "expected", arguments[1]));
    return NULL;
}

static Node *lower_statement(Node *statement, void *context) {
    Lowering *lowering = context;
    lowering->call = call_in(statement);
    if (!lowering->call || called_function(lowering->call)->body)
        return statement;
    lowering->block = make_block();
    lowering->block->is_implicit = true;
    Node *result = lower_call(lowering);
    if (result && statement->kind == NODE_DECLARE)
        node_append(lowering->block, make_declare(statement->variable, result));
    return lowering->block->count > 0 ? lowering->block : statement;
}

void lower_memory_calls(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    rewrite(region->body, lower_statement, &(Lowering){.region = region, .facts = facts});
    tidy(region->body);
}

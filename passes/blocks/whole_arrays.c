// C code takes its work arrays from `malloc`, and clears or copies them in one piece. Either would hide their
// columns, so here they become local arrays and loops over rows.
#include "blocks/blocks.h"

#include "optimise/sweep.h"

static bool is_deallocation(const Node *node) {
    return node->kind == NODE_EVALUATE && is_call_of(node->children[0], "hybridc_deallocate");
}

static Node *freed_pointer(Node *deallocation) {
    return without_casts(deallocation->children[0]->children[2]);
}

// Whether no copy of the pointer may outlive its scope, or be freed in its place.
static bool stays_in_view(Node *body, const Variable *memory) {
    FOR_EACH_NODE(node, body) {
        bool is_definition = node->kind == NODE_DECLARE || node->kind == NODE_ASSIGN;
        const Node *value = is_definition ? node->children[node->count - 1] : NULL;
        if (value && contains_pointer(value->type) && mentions(value, memory))
            return false;
        if (is_deallocation(node) && mentions(node, memory) && !is_variable(freed_pointer(node), memory))
            return false;
    }
    return true;
}

// The one type other than bytes that the memory is cast to; else NULL.
static Type *element_held(Node *scope, const Variable *memory) {
    Type *held = NULL;
    FOR_EACH_NODE(node, scope) {
        if (node->kind != NODE_CAST || node->type->kind != TYPE_POINTER ||
            !is_variable(without_casts(node), memory))
            continue;
        Type *element = innermost_element(node->type->element);
        if (element->kind == TYPE_VOID)
            continue;
        if (!is_arithmetic(element) || (held && !types_equal(held, element)))
            return NULL;
        held = held && !held->is_const ? held : element;
    }
    return held;
}

// The loop that `calloc` has become.
static bool clears_bytes(Facts *facts, Node *loop, const Variable *memory, Polynomial bytes) {
    LoopHeader header;
    if (!match_loop_header(loop, &header) || loop->children[FOR_BODY]->count != 1 || header.step ||
        header.relation != OP_LESS || !is_constant(header.first, 0) ||
        !polynomials_equal(polynomial_of(facts, header.limit), bytes))
        return false;
    Node *element = make_index(make_variable((Variable *)memory), make_variable(header.counter));
    return nodes_equal(loop->children[FOR_BODY]->children[0], make_assign(element, make_int(0)));
}

static Node *clearing_loop(Variable *array, Polynomial length) {
    Variable *counter = new_variable("n", &type_long, array->location);
    Node *element = make_index(make_decay(make_variable(array)), make_variable(counter));
    return make_counting_loop(counter, polynomial_node(length, &type_long),
                              make_assign(element, make_zero(element->type)));
}

static bool make_local(Facts *facts, Node *body, Node *block, Node *declaration) {
    Variable *memory = declaration->variable;
    Type *element = element_held(block, memory);
    Polynomial bytes = polynomial_of(facts, without_casts(declaration->children[0])->children[2]), rest;
    if (!element || !is_uniform_polynomial(bytes) || !stays_in_view(body, memory))
        return false;
    Polynomial length = polynomial_divide(bytes, polynomial_constant(element->size), &rest);
    if (rest.count > 0)
        return false;
    Node *declarations = make_block();
    Variable *array = declare_array(declarations, memory, element, length);
    FOR_EACH_NODE(node, block)
        if (is_deallocation(node) && mentions(node, memory))
            *node = *make_block();
        else if (node->kind == NODE_FOR && clears_bytes(facts, node, memory, bytes))
            *node = *located(clearing_loop(array, length), node->location);
    *declaration = *declarations;
    replace_equal(block, make_variable(memory), make_cast(memory->type, make_decay(make_variable(array))));
    return true;
}

static bool localise_first(Node *body) {
    g_autoptr(Facts) facts = gather_facts(body);
    FOR_EACH_NODE(block, body)
        for (int n = 0; block->kind == NODE_BLOCK && n < block->count; n++) {
            Node *statement = block->children[n],
                 *value = statement->kind == NODE_DECLARE ? statement->children[0] : NULL;
            if (value && is_call_of(without_casts(value), "hybridc_allocate") &&
                make_local(facts, body, block, statement))
                return true;
        }
    return false;
}

void localise_allocations(Region *region) {
    while (localise_first(region->body))
        propagate(region);
}

static bool uses_local_array(const Blocks *blocks, const ColumnLoop *loop) {
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop->context);
    FOR_EACH(Access, access, accesses)
        if (!access->address.is_pointee && has_atom(access->address.offset, loop->context->counter))
            return true;
    return false;
}

// A named loop whose limit divides the count of this one into several rows.
static const ColumnLoop *find_rows(const Blocks *blocks, const ColumnLoop *whole, Polynomial *rows,
                                   Polynomial *width) {
    Polynomial count = plus(whole->ends[HIGH], 1), rest;
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        for (guint n = 0; loop->is_named && n < loop->limits[HIGH]->len; n++) {
            *width = plus(g_array_index(loop->limits[HIGH], Polynomial, n), 1);
            if (!is_uniform_polynomial(*width) || polynomial_sample(*width, NULL, NULL) <= 1)
                continue;
            *rows = polynomial_divide(count, *width, &rest);
            if (rest.count == 0 && polynomial_sample(*rows, NULL, NULL) > 1 && is_uniform_polynomial(*rows))
                return loop;
        }
    return NULL;
}

static bool fold_loop(const Blocks *blocks, const ColumnLoop *loop) {
    Polynomial rows, width;
    bool counts_up = loop->context->step == 1 && loop->context->first.count == 0 && loop->shift.count == 0;
    const ColumnLoop *model = counts_up && !loop->context->parallel && uses_local_array(blocks, loop)
                                  ? find_rows(blocks, loop, &rows, &width)
                                  : NULL;
    if (!model)
        return false;
    Node *statement = loop->statement;
    Variable *row = new_variable("row", &type_int, statement->location),
             *column = new_variable(model->header.counter->name, &type_int, statement->location);
    Node *place =
        make_binary(OP_ADD, make_binary(OP_MULTIPLY, make_variable(row), polynomial_node(width, &type_long)),
                    make_variable(column));
    Node *body = replace_equal(statement->children[FOR_BODY], make_variable(loop->header.counter),
                               make_cast(loop->header.counter->type, place));
    *statement = *make_counting_loop(row, polynomial_node(rows, &type_int),
                                     make_counting_loop(column, polynomial_node(width, &type_int), body));
    return true;
}

bool fold_into_rows(const Blocks *blocks) {
    bool has_changed = false;
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        has_changed |= !loop->is_named && fold_loop(blocks, loop);
    return has_changed;
}

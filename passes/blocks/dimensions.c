// Reads the declared dimensions of an array off an access. C keeps each subscript within its dimension, which
// often is all that shows that a block's columns fit in a row.
#include "blocks/blocks.h"

#include "kernels/views.h"

// One subscript, and the pointer that it is applied to.
typedef struct {
    Node *pointer;
    Polynomial subscript, stride;
    bool is_direct; // the author applied it to the array, and not to a pointer into that
} Step;

static Polynomial elements_of(Facts *facts, Type *type) {
    return polynomial_of(facts, make_count(type, innermost_element(type)));
}

// Looks through `&row[n]` and `row + n`.
static Step step_of(Facts *facts, Node *element) {
    Step step = {element->children[0], polynomial_of(facts, element->children[1]),
                 elements_of(facts, element->type), element->is_declared_row};
    for (;;) {
        Node *sum = step.pointer->kind == NODE_ADDRESS ? step.pointer->children[0] : step.pointer;
        bool adds = sum == step.pointer
                        ? sum->kind == NODE_BINARY && sum->op == OP_ADD && !sum->is_declared_row
                        : sum->kind == NODE_INDEX;
        if (!adds)
            return step;
        step.pointer = sum->children[0];
        step.subscript = polynomial_add(step.subscript, polynomial_of(facts, sum->children[1]));
    }
}

// The step that selects the row which `inner` subscripts. For a whole array it has no pointer.
static bool find_outer_step(Facts *facts, const Step *inner, Step *outer) {
    Node *pointer = inner->pointer;
    if (pointer->kind == NODE_DECAY) {
        Node *array = pointer->children[0];
        *outer = array->kind == NODE_INDEX ? step_of(facts, array)
                                           : (Step){.stride = elements_of(facts, array->type)};
        return array->kind == NODE_INDEX || array->kind == NODE_VARIABLE ||
               (array->kind == NODE_MEMBER && array->type->length > 1);
    }
    if (pointer->kind != NODE_BINARY || !pointer->is_declared_row)
        return false;
    Node *product = pointer->children[1];
    Polynomial length = polynomial_of(facts, product->is_declared_row ? product->children[1] : product);
    *outer =
        (Step){pointer->children[0],
               product->is_declared_row ? polynomial_of(facts, product->children[0]) : polynomial_constant(1),
               polynomial_multiply(length, elements_of(facts, pointer->type->element)), true};
    return true;
}

bool find_dimension(Facts *facts, const Address *address, Polynomial stride, Dimension *dimension) {
    if (!address->is_exact || address->element->kind != NODE_INDEX)
        return false;
    Step step = step_of(facts, address->element), outer = {0};
    *dimension = (Dimension){.within = polynomial_constant(0)};
    for (;; step = outer) {
        Polynomial rest = {0};
        // A pointer to the first row, as in `clear(a[0])`, commonly stands for all of them.
        bool is_bounded = find_outer_step(facts, &step, &outer) &&
                          (step.is_direct || !outer.pointer || outer.subscript.count > 0);
        dimension->subscript = step.subscript;
        dimension->length = is_bounded ? polynomial_divide(outer.stride, step.stride, &rest) : rest;
        if (rest.count > 0 || (outer.pointer && polynomials_equal(dimension->length, polynomial_constant(1))))
            dimension->length = polynomial_constant(0);
        if (polynomials_equal(step.stride, stride))
            return true;
        if (dimension->length.count == 0 || !outer.pointer)
            return false;
        dimension->within =
            polynomial_add(dimension->within, polynomial_multiply(step.subscript, step.stride));
    }
}

bool may_span_rows(Polynomial last, Polynomial length) {
    int64_t room = 0;
    if (is_constant_polynomial(polynomial_subtract(length, last), &room))
        return room <= 0;
    return last.count > 0 && (last.terms[0].degree != 1 || last.terms[0].coefficient > 1);
}

bool find_declared_row(const Blocks *blocks, const Access *access, Row *row) {
    const ColumnLoop *loop = loop_around(blocks, access);
    Dimension dimension;
    if (!is_plain(access) ||
        !find_dimension(blocks->facts, &access->address,
                        coefficient_of(access->address.offset, loop->context->counter), &dimension))
        return false;
    *row = (Row){polynomial_subtract(column_of(blocks, loop), dimension.subscript), dimension.length};
    return row->width.count > 0 && is_steady(blocks, row->width) && is_steady(blocks, row->first) &&
           !has_atom(row->first, loop->context->counter) &&
           !may_span_rows(polynomial_subtract(loop->ends[HIGH], row->first), row->width);
}

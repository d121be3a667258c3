#include "analysis/affine.h"

#include "ir/build.h"

#include <stdlib.h>

enum { FEW_ITERATIONS = 4 };

static isl_ctx *isl_context(void) {
    static _Thread_local isl_ctx *context;
    if (!context)
        context = isl_ctx_alloc();
    return context;
}

Question question_new(const Facts *facts, const Context *loop, bool is_one_iteration) {
    return (Question){facts, loop, is_one_iteration, g_ptr_array_new(), g_string_new("0 = 0")};
}

static const char *counters_text(const Question *question, const Context *context, char side) {
    const char *text = "";
    for (; context != question->loop->outer; context = context->outer)
        if (context->counter)
            text = arena_format("%c%d%s%s", side, context->counter->id, text[0] ? ", " : "", text);
    return text;
}

isl_map *ask(Question *question, const Access *a, const Access *b) {
    g_ptr_array_add(question->parameters, NULL);
    g_autofree char *parameters = g_strjoinv(", ", (char **)question->parameters->pdata);
    g_autofree char *text =
        g_strdup_printf("[%s] -> { [%s] -> [%s] : %s }", parameters, counters_text(question, a->context, 'a'),
                        counters_text(question, b->context, 'b'), question->text->str);
    g_ptr_array_unref(question->parameters);
    g_string_free(question->text, true);
    return isl_map_read_from_str(isl_context(), text);
}

// Within one iteration, only the counter and what inner loops declare take several values.
static bool is_renewed(const Question *question, const Variable *variable) {
    const Node *loop = question->loop->node;
    const VariableFacts *known = facts_of(question->facts, variable);
    return is_declared_by(question->facts, variable, loop) &&
           (!question->is_one_iteration || known->nesting->loop != loop ||
            known->declaration == loop->children[FOR_START]);
}

static bool is_fixed(const Question *question, const Atom *atom) {
    if (atom->kind == ATOM_UNIFORM)
        return true;
    if (!is_stable(question->facts, atom->node))
        return false;
    FOR_EACH_NODE(node, atom->node)
        if (node->kind == NODE_VARIABLE && is_renewed(question, node->variable))
            return false;
    return true;
}

// Splits a term into its fixed factor and its counter, if any. Returns false if it has another form.
static bool split_term(const Question *question, const Context *context, const Monomial *term,
                       Monomial *factor, Atom **counter) {
    *factor = (Monomial){.coefficient = term->coefficient};
    *counter = NULL;
    for (int n = 0; n < term->degree; n++) {
        const Context *owner = context;
        while (owner != question->loop->outer && owner->counter != term->atoms[n])
            owner = owner->outer;
        if (owner != question->loop->outer && !*counter)
            *counter = term->atoms[n];
        else if (is_fixed(question, term->atoms[n]))
            factor->atoms[factor->degree++] = term->atoms[n];
        else
            return false;
    }
    return true;
}

// NULL if it is not affine. A product of fixed values is a parameter of its own.
static const char *affine_text(Question *question, const Context *context, Polynomial value, char side) {
    const char *text = "0";
    for (int n = 0; n < value.count; n++) {
        Monomial factor;
        Atom *counter = NULL;
        if (!split_term(question, context, &value.terms[n], &factor, &counter) ||
            (counter && factor.degree > 0))
            return NULL;
        const char *name = counter ? arena_format("%c%d", side, counter->id) : factor.degree > 0 ? "p" : "";
        for (int power = 0; power < factor.degree; power++)
            name = arena_format("%s_%d", name, factor.atoms[power]->id);
        if (factor.degree > 0)
            add_unique(question->parameters, (gpointer)g_intern_string(name));
        text = arena_format("%s %c %lld%s", text, factor.coefficient < 0 ? '-' : '+',
                            llabs(factor.coefficient), name);
    }
    return text;
}

bool require_context(Question *question, const Context *context, char side) {
    bool is_exact = context->is_exact;
    for (guint n = 0; n < context->constraints->len; n++) {
        const char *text =
            affine_text(question, context, g_array_index(context->constraints, Polynomial, n), side);
        if (text)
            g_string_append_printf(question->text, " and %s >= 0", text);
        is_exact &= text != NULL;
    }
    const char *first =
        llabs(context->step) > 1 && is_exact ? affine_text(question, context, context->first, side) : NULL;
    if (first)
        g_string_append_printf(question->text, " and (%c%d - (%s)) mod %lld = 0", side, context->counter->id,
                               first, llabs(context->step));
    return is_exact;
}

bool require_domain(Question *question, const Access *access, char side) {
    bool is_exact = true;
    for (const Context *context = access->context; context != question->loop->outer; context = context->outer)
        is_exact &= require_context(question, context, side);
    return is_exact;
}

// The pointer from which this one is counted, as `row` for `&row[1]` or `row + 1`. Adds the distance.
static Node *start_of(Facts *facts, Node *pointer, Polynomial *subscript) {
    Node *step = pointer->kind == NODE_ADDRESS ? pointer->children[0] : pointer;
    if (pointer->kind == NODE_ADDRESS ? step->kind != NODE_INDEX : step->kind != NODE_BINARY)
        return pointer;
    Polynomial distance = polynomial_of(facts, step->children[1]);
    bool is_backward = step->kind == NODE_BINARY && step->op == OP_SUBTRACT;
    *subscript = (is_backward ? polynomial_subtract : polynomial_add)(*subscript, distance);
    return start_of(facts, step->children[0], subscript);
}

// A pointer into such a row stays in it. One into the first row may well run along the whole array.
static bool is_own_row(const Question *question, Node *row) {
    Address address = address_of((Facts *)question->facts, row);
    return address.is_exact && coefficient_of(address.offset, question->loop->counter).count > 0;
}

void require_in_bounds(Question *question, const Access *access, char side) {
    for (const Node *part = access->lvalue; part->count > 0; part = part->children[0]) {
        if (part->kind != NODE_INDEX)
            continue;
        Polynomial subscript = polynomial_of((Facts *)question->facts, part->children[1]);
        Node *start = start_of((Facts *)question->facts, part->children[0], &subscript);
        if (start->kind != NODE_DECAY ||
            (start != part->children[0] && !is_own_row(question, start->children[0])))
            continue;
        int64_t length = start->children[0]->type->length;
        const char *text = length > 0 ? affine_text(question, access->context, subscript, side) : NULL;
        if (text)
            g_string_append_printf(question->text, " and 0 <= %s < %lld", text, (long long)length);
    }
}

static bool add_strides(const Question *question, const Context *context, Polynomial offset,
                        GArray *strides) {
    for (int n = 0; n < offset.count; n++) {
        Monomial factor;
        Atom *counter = NULL;
        if (!split_term(question, context, &offset.terms[n], &factor, &counter))
            return false;
        factor.coefficient = 1;
        if (counter && factor.degree > 0)
            g_array_append_val(strides, factor);
    }
    return true;
}

static int compare_degrees(const void *a, const void *b) {
    return ((const Monomial *)b)->degree - ((const Monomial *)a)->degree;
}

// Those of the dimensions that the offsets show, slowest first; NULL if they show none.
static GArray *strides_of(const Question *question, const Access *a, Polynomial a_offset, const Access *b,
                          Polynomial b_offset) {
    g_autoptr(GArray) strides = g_array_new(false, false, sizeof(Monomial));
    if (!add_strides(question, a->context, a_offset, strides) ||
        !add_strides(question, b->context, b_offset, strides))
        return NULL;
    g_array_append_vals(strides, &(Monomial){.coefficient = 1}, 1);
    g_array_sort(strides, compare_degrees);
    return g_steal_pointer(&strides);
}

// Whether the subscripts are the same, and differ between iterations and within none.
static bool is_own_subscript(const Question *question, const Access *a, Polynomial of_a, Polynomial of_b) {
    bool has_counter = false;
    for (int n = 0; n < of_a.count; n++) {
        Monomial factor;
        Atom *counter = NULL;
        if (!split_term(question, a->context, &of_a.terms[n], &factor, &counter) ||
            (counter && counter != question->loop->counter))
            return false;
        has_counter |= counter != NULL;
    }
    return has_counter && polynomials_equal(of_a, of_b);
}

static bool share_written_subscript(const Question *question, const Access *a, const Access *b) {
    Facts *facts = (Facts *)question->facts;
    for (const Node *left = a->lvalue, *right = b->lvalue;
         left->count > 0 && left->kind == right->kind && types_equal(left->type, right->type);
         left = left->children[0], right = right->children[0]) {
        if (left->kind != NODE_INDEX)
            continue;
        bool are_rows = left->children[0]->kind == NODE_DECAY && right->children[0]->kind == NODE_DECAY;
        if (!are_rows && !nodes_equal(left->children[0], right->children[0]))
            return false;
        if (is_own_subscript(question, a, polynomial_of(facts, left->children[1]),
                             polynomial_of(facts, right->children[1])))
            return true;
    }
    return false;
}

bool share_own_subscript(const Facts *facts, const Context *loop, const Access *a, const Access *b) {
    const Question question = {.facts = facts, .loop = loop};
    if (share_written_subscript(&question, a, b))
        return true;
    Polynomial a_offset = a->address.offset, b_offset = b->address.offset;
    g_autoptr(GArray) strides = strides_of(&question, a, a_offset, b, b_offset);
    for (guint n = 0; strides && n < strides->len; n++) {
        Polynomial stride = polynomial_of_monomial(g_array_index(strides, Monomial, n));
        if (is_own_subscript(&question, a, polynomial_divide(a_offset, stride, &a_offset),
                             polynomial_divide(b_offset, stride, &b_offset)))
            return true;
    }
    return false;
}

// The offsets are equal if they are in each dimension that their strides show.
static bool require_equal(Question *question, const Access *a, Polynomial a_offset, const Access *b,
                          Polynomial b_offset) {
    g_autoptr(GArray) strides = strides_of(question, a, a_offset, b, b_offset);
    if (!strides)
        return false;
    for (guint n = 0; n < strides->len; n++) {
        Polynomial stride = polynomial_of_monomial(g_array_index(strides, Monomial, n));
        const char *left =
            affine_text(question, a->context, polynomial_divide(a_offset, stride, &a_offset), 'a');
        const char *right =
            affine_text(question, b->context, polynomial_divide(b_offset, stride, &b_offset), 'b');
        if (!left || !right)
            return false;
        g_string_append_printf(question->text, " and %s = %s", left, right);
    }
    return true;
}

// Compares the members and subscripts that the accesses select within their elements.
static bool require_same_part(Question *question, const Access *a, const Node *a_part, const Access *b,
                              const Node *b_part) {
    if (a_part == a->address.element || b_part == b->address.element)
        return a_part == a->address.element && b_part == b->address.element;
    Facts *facts = (Facts *)question->facts;
    if (a_part->kind != b_part->kind)
        return false;
    if (a_part->kind == NODE_MEMBER && a_part->field != b_part->field) {
        g_string_append(question->text, " and 0 = 1");
        return !a_part->children[0]->type->record->is_union;
    }
    if (a_part->count > 1 &&
        (a_part->op != b_part->op || !require_equal(question, a, polynomial_of(facts, a_part->children[1]), b,
                                                    polynomial_of(facts, b_part->children[1]))))
        return false;
    return require_same_part(question, a, a_part->children[0], b, b_part->children[0]);
}

bool require_same_element(Question *question, const Access *a, const Access *b) {
    return a->address.is_exact && b->address.is_exact &&
           require_equal(question, a, a->address.offset, b, b->address.offset) &&
           require_same_part(question, a, a->lvalue, b, b->lvalue);
}

void require_other_iteration(Question *question) {
    int id = question->loop->counter->id;
    g_string_append_printf(question->text, " and (a%d < b%d or a%d > b%d)", id, id, id, id);
}

void require_earlier(Question *question, const Access *a, const Access *b, int depth) {
    const char *text = b->order < a->order ? "0 = 0" : "0 = 1";
    for (const Context *context = common_context(a->context, b->context); context != question->loop->outer;
         context = context->outer) {
        if (!context->counter)
            continue;
        int id = context->counter->id;
        text = arena_format("(b%d = a%d and %s)", id, id, text);
        if (context->depth > depth && context->step != 0)
            text = arena_format("(b%d %c a%d or %s)", id, context->step > 0 ? '<' : '>', id, text);
    }
    g_string_append_printf(question->text, " and %s", text);
}

// The distance between the counter's bounds. Returns false if it is constant or unknown.
static bool has_varying_span(const Context *context, Polynomial *span) {
    if (!context->counter || context->constraints->len != 2)
        return false;
    *span = polynomial_add(g_array_index(context->constraints, Polynomial, 0),
                           g_array_index(context->constraints, Polynomial, 1));
    int64_t constant = 0;
    return !is_constant_polynomial(*span, &constant);
}

// 0 if it is not constant.
static int64_t constant_stride(const Access *access, const Context *loop) {
    int64_t stride = 0;
    return loop->counter &&
                   is_constant_polynomial(coefficient_of(access->address.offset, loop->counter), &stride)
               ? llabs(stride)
               : 0;
}

bool has_little_room(const Access *access) {
    // The host's loop around the region may run along it too.
    for (const Node *part = access->lvalue; part->kind == NODE_INDEX && part->children[0]->kind == NODE_DECAY;
         part = part->children[0]->children[0])
        if (part->children[0]->children[0]->type->length < FEW_ITERATIONS &&
            contains_kind(part->children[1], NODE_VARIABLE))
            return true;
    for (const Context *loop = access->context; loop; loop = loop->outer) {
        Polynomial span;
        int64_t stride = has_varying_span(loop, &span) ? constant_stride(access, loop) : 0;
        for (const Context *other = access->context; other && stride; other = other->outer) {
            int64_t room = constant_stride(access, other) / stride;
            if (other != loop && room > 0 && room <= 2LL * FEW_ITERATIONS * MAX(1, llabs(loop->step)))
                return true;
        }
    }
    return false;
}

void require_long_loops(Question *question, const Access *access) {
    for (const Context *context = access->context; context != question->loop->outer;
         context = context->outer) {
        Polynomial span;
        const char *text =
            has_varying_span(context, &span) ? affine_text(question, question->loop->outer, span, 'a') : NULL;
        if (text)
            g_string_append_printf(question->text, " and %s >= %lld", text,
                                   FEW_ITERATIONS * llabs(context->step));
    }
}

#include "analysis/polynomial.h"

#include "ir/build.h"

#include <stdlib.h>
#include <string.h>

// Past these, an expression is a hash rather than a subscript, and may rely on wrapping around.
enum { MAX_TERMS = 64, MAX_INDEX_DEGREE = 5, TYPICAL_EXTENT = 100 };
static const int64_t max_coefficient = INT32_MAX;

static int compare_monomials(const void *left, const void *right) {
    const Monomial *a = left, *b = right;
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int n = 0; n < a->degree; n++)
        if (a->atoms[n] != b->atoms[n])
            return a->atoms[n]->id - b->atoms[n]->id;
    return 0;
}

// Terms are immutable, so their addresses stand for the operands.
typedef struct {
    const void *left, *right;
    Operator op;
    Polynomial result;
} Memo;

enum { KNOWN_VALUES = 1 << 13, KNOWN_RESULTS = 1 << 12, KNOWN_ATOMS = 1 << 10 };

typedef struct {
    Polynomial values[KNOWN_VALUES];
    Memo results[KNOWN_RESULTS];
    Atom *atoms[KNOWN_ATOMS];
} Caches;

static _Thread_local Caches caches;

void forget_polynomials(void) {
    caches = (Caches){0};
}

// Terms are gathered here, so that only results take memory.
static Polynomial with_room(int count) {
    static _Thread_local Monomial *room;
    static _Thread_local int capacity;
    if (!room || count > capacity) {
        capacity = 2 * count;
        room = g_renew(Monomial, room, capacity);
    }
    return (Polynomial){.terms = room};
}

// Equal polynomials share their terms, which keeps the memory of a large program small.
static Polynomial kept(Polynomial value) {
    enum { MULTIPLIER = 1000003 };
    static Monomial none;
    if (value.count == 0)
        return (Polynomial){0, &none};
    uint64_t hash = 0;
    for (int n = 0; n < value.count; n++) {
        hash = hash * MULTIPLIER + (uint64_t)value.terms[n].coefficient;
        for (int power = 0; power < value.terms[n].degree; power++)
            hash = hash * MULTIPLIER + (uintptr_t)value.terms[n].atoms[power] / sizeof(Atom *);
    }
    Polynomial *slot = &caches.values[(hash ^ hash >> 23) % KNOWN_VALUES];
    bool is_known = slot->count == value.count;
    for (int n = 0; is_known && n < value.count; n++) {
        const Monomial *a = &slot->terms[n], *b = &value.terms[n];
        is_known = a->coefficient == b->coefficient && a->degree == b->degree &&
                   memcmp((const void *)a->atoms, (const void *)b->atoms, a->degree * sizeof(Atom *)) == 0;
    }
    if (!is_known)
        *slot = (Polynomial){value.count, memcpy(scratch_allocate(value.count * sizeof(Monomial)),
                                                 value.terms, value.count * sizeof(Monomial))};
    return *slot;
}

static Polynomial normalized(Polynomial sum) {
    if (sum.count > 1)
        qsort(sum.terms, sum.count, sizeof(Monomial), compare_monomials);
    int count = 0;
    for (int n = 0; n < sum.count; n++) {
        if (count > 0 && compare_monomials(&sum.terms[count - 1], &sum.terms[n]) == 0)
            sum.terms[count - 1].coefficient += sum.terms[n].coefficient;
        else
            sum.terms[count++] = sum.terms[n];
        count -= sum.terms[count - 1].coefficient == 0;
    }
    sum.count = count;
    return kept(sum);
}

Polynomial polynomial_of_monomial(Monomial monomial) {
    return kept((Polynomial){monomial.coefficient != 0, &monomial});
}

Polynomial polynomial_constant(int64_t value) {
    static Monomial zero, one = {.coefficient = 1};
    if (value == 0 || value == 1)
        return (Polynomial){(int)value, value ? &one : &zero};
    return polynomial_of_monomial((Monomial){.coefficient = value});
}

static Memo *memo_of(Operator op, const void *left, const void *right) {
    enum { MULTIPLIER = 1000003 };
    uintptr_t hash = ((uintptr_t)left * MULTIPLIER + (uintptr_t)right) / sizeof left + op;
    Memo *memo = &caches.results[(hash ^ hash >> 17) % KNOWN_RESULTS];
    if (memo->left != left || memo->right != right || memo->op != op)
        *memo = (Memo){left, right, op, {0}};
    return memo;
}

// a + sign * b. Both are in order, so they merge.
static Polynomial combined(Polynomial a, Polynomial b, int sign) {
    if (b.count == 0)
        return a;
    Memo *memo = memo_of(sign > 0 ? OP_ADD : OP_SUBTRACT, a.terms, b.terms);
    if (memo->result.terms)
        return memo->result;
    Polynomial sum = with_room(a.count + b.count);
    for (int i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : compare_monomials(&a.terms[i], &b.terms[j]);
        Monomial *term = &sum.terms[sum.count];
        *term = order <= 0 ? a.terms[i] : b.terms[j];
        term->coefficient =
            (order <= 0 ? a.terms[i++].coefficient : 0) + (order >= 0 ? sign * b.terms[j++].coefficient : 0);
        sum.count += term->coefficient != 0;
    }
    return memo->result = kept(sum);
}

Polynomial polynomial_add(Polynomial a, Polynomial b) {
    return combined(a, b, 1);
}

Polynomial polynomial_subtract(Polynomial a, Polynomial b) {
    return combined(a, b, -1);
}

static Monomial multiply_monomials(const Monomial *a, const Monomial *b) {
    g_assert(a->degree + b->degree <= MAX_DEGREE);
    Monomial product = {.coefficient = (int64_t)((uint64_t)a->coefficient * (uint64_t)b->coefficient)};
    for (int i = 0, j = 0; i < a->degree || j < b->degree;) {
        bool is_a_next = j == b->degree || (i < a->degree && a->atoms[i]->id < b->atoms[j]->id);
        product.atoms[product.degree++] = is_a_next ? a->atoms[i++] : b->atoms[j++];
    }
    return product;
}

Polynomial polynomial_multiply(Polynomial a, Polynomial b) {
    Memo *memo = memo_of(OP_MULTIPLY, a.terms, b.terms);
    if (memo->result.terms)
        return memo->result;
    Polynomial product = with_room(a.count * b.count);
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            product.terms[product.count++] = multiply_monomials(&a.terms[i], &b.terms[j]);
    return memo->result = normalized(product);
}

static bool divide_monomials(const Monomial *dividend, const Monomial *divisor, Monomial *quotient) {
    *quotient = (Monomial){.coefficient = dividend->coefficient / divisor->coefficient};
    int matched = 0;
    for (int n = 0; n < dividend->degree; n++)
        if (matched < divisor->degree && dividend->atoms[n] == divisor->atoms[matched])
            matched++;
        else
            quotient->atoms[quotient->degree++] = dividend->atoms[n];
    return matched == divisor->degree &&
           (dividend->degree == 0 ? quotient->coefficient != 0
                                  : dividend->coefficient % divisor->coefficient == 0);
}

Polynomial polynomial_divide(Polynomial dividend, Polynomial divisor, Polynomial *remainder) {
    Polynomial quotient = polynomial_constant(0);
    *remainder = quotient;
    while (dividend.count > 0) {
        Monomial factor;
        Polynomial taken = polynomial_of_monomial(dividend.terms[0]);
        if (divisor.count > 0 && divide_monomials(&dividend.terms[0], &divisor.terms[0], &factor)) {
            quotient = polynomial_add(quotient, polynomial_of_monomial(factor));
            taken = polynomial_multiply(polynomial_of_monomial(factor), divisor);
        } else {
            *remainder = polynomial_add(*remainder, taken);
        }
        dividend = polynomial_subtract(dividend, taken);
    }
    return quotient;
}

static Polynomial polynomial_of_atom(const Atom *atom) {
    return polynomial_of_monomial((Monomial){.coefficient = 1, .degree = 1, .atoms = {(Atom *)atom}});
}

Polynomial coefficient_of(Polynomial polynomial, const Atom *atom) {
    Memo *memo = memo_of(OP_DIVIDE, polynomial.terms, atom);
    if (memo->result.terms)
        return memo->result;
    Polynomial factor = with_room(polynomial.count);
    const Monomial divisor = {.coefficient = 1, .degree = 1, .atoms = {(Atom *)atom}};
    for (int n = 0; n < polynomial.count; n++)
        factor.count += polynomial.terms[n].degree > 0 &&
                        divide_monomials(&polynomial.terms[n], &divisor, &factor.terms[factor.count]);
    return memo->result = normalized(factor);
}

bool polynomials_equal(Polynomial a, Polynomial b) {
    for (int n = 0; a.terms != b.terms && a.count == b.count && n < a.count; n++)
        if (a.terms[n].coefficient != b.terms[n].coefficient || compare_monomials(&a.terms[n], &b.terms[n]))
            return false;
    return a.count == b.count;
}

bool is_constant_polynomial(Polynomial polynomial, int64_t *value) {
    if (polynomial.count > 0 && polynomial.terms[0].degree > 0)
        return false;
    *value = polynomial.count > 0 ? polynomial.terms[0].coefficient : 0;
    return true;
}

bool is_uniform_monomial(const Monomial *monomial) {
    for (int n = 0; n < monomial->degree; n++)
        if (monomial->atoms[n]->kind != ATOM_UNIFORM)
            return false;
    return true;
}

bool is_uniform_polynomial(Polynomial polynomial) {
    for (int n = 0; n < polynomial.count; n++)
        if (!is_uniform_monomial(&polynomial.terms[n]))
            return false;
    return true;
}

GPtrArray *atoms_in(Polynomial polynomial) {
    GPtrArray *atoms = g_ptr_array_new();
    for (int n = 0; n < polynomial.count; n++)
        for (int power = 0; power < polynomial.terms[n].degree; power++)
            add_unique(atoms, polynomial.terms[n].atoms[power]);
    return atoms;
}

bool has_atom(Polynomial polynomial, const Atom *atom) {
    for (int n = 0; n < polynomial.count; n++)
        for (int power = 0; power < polynomial.terms[n].degree; power++)
            if (polynomial.terms[n].atoms[power] == atom)
                return true;
    return false;
}

double polynomial_sample(Polynomial polynomial, AtomValue *value_of, void *context) {
    double sum = 0;
    for (int n = 0; n < polynomial.count; n++) {
        double product = (double)polynomial.terms[n].coefficient;
        for (int power = 0; power < polynomial.terms[n].degree; power++)
            product *= value_of ? value_of(polynomial.terms[n].atoms[power], context) : TYPICAL_EXTENT;
        sum += product;
    }
    return sum;
}

static bool is_light_arithmetic(const Facts *facts, const Node *node, bool *has_choice) {
    const Node *definition = expansion_of(facts, node);
    if (definition)
        return is_light_arithmetic(facts, definition, has_choice);
    *has_choice |= node->kind == NODE_CONDITIONAL;
    bool is_light = is_integer(node->type) && node->op != OP_DIVIDE && node->op != OP_REMAINDER &&
                    (!is_lvalue(node) || node->kind == NODE_VARIABLE);
    for (int n = 0; is_light && n < node->count; n++)
        is_light = is_light_arithmetic(facts, node->children[n], has_choice);
    return is_light;
}

// Such as `k > 0 ? k - 1 : 0`, which is one atom under whatever names it is computed.
static bool is_clamp(const Facts *facts, const Node *expression) {
    bool has_choice = false;
    return is_stable(facts, expression) && is_light_arithmetic(facts, expression, &has_choice) && has_choice;
}

// One survey after another finds the same atoms, and then the same polynomials, which are so stored once.
static Atom *kept_atom(AtomKind kind, const Node *node, int id) {
    enum { MULTIPLIER = 31 };
    const Node *leaf = node;
    while (leaf->count > 0 && leaf->children[leaf->count - 1])
        leaf = leaf->children[leaf->count - 1];
    Atom **slot =
        &caches.atoms[((uint64_t)leaf->integer / sizeof(Variable) * MULTIPLIER + (uint64_t)id) % KNOWN_ATOMS];
    if (!*slot || (*slot)->kind != kind || (*slot)->id != id || !nodes_equal((*slot)->node, node) ||
        !types_equal((*slot)->node->type, node->type)) {
        *slot = scratch_allocate(sizeof(Atom));
        **slot = (Atom){.kind = kind, .node = node_copy(node), .id = id};
    }
    return *slot;
}

static Atom *atom_of(Facts *facts, const Node *expression) {
    AtomKind kind = is_uniform(facts, expression) ? ATOM_UNIFORM : ATOM_VARYING;
    if (expression->kind == NODE_VARIABLE && facts_of(facts, expression->variable)->loop)
        kind = ATOM_COUNTER;
    if ((expression->count > 0 || expansion_of(facts, expression)) &&
        (kind == ATOM_UNIFORM || is_clamp(facts, expression)))
        expression = expanded(facts, expression);
    FOR_EACH(Atom, atom, facts->atoms)
        if (nodes_equal(atom->node, expression))
            return atom;
    Atom *atom = kept_atom(kind, expression, (int)facts->atoms->len);
    g_ptr_array_add(facts->atoms, atom);
    return atom;
}

Atom *counter_atom(Facts *facts, Variable *counter) {
    return atom_of(facts, make_variable(counter));
}

static bool is_tame(Polynomial polynomial) {
    for (int n = 0; n < polynomial.count; n++)
        if (polynomial.terms[n].degree > MAX_INDEX_DEGREE ||
            polynomial.terms[n].coefficient > max_coefficient ||
            polynomial.terms[n].coefficient < -max_coefficient)
            return false;
    return polynomial.count <= MAX_TERMS;
}

// A definition may stand for its variable only if its atoms still have their values where that is used.
static bool take_definition_apart(Facts *facts, const Variable *variable, Polynomial *result) {
    Node *definition = definition_of(facts, variable);
    if (!definition || mentions(definition, variable))
        return false;
    *result = polynomial_of(facts, definition);
    g_autoptr(GPtrArray) atoms = atoms_in(*result);
    FOR_EACH(Atom, atom, atoms) {
        bool is_costly = atom->kind == ATOM_VARYING && atom->node->kind != NODE_VARIABLE;
        if (!is_stable(facts, atom->node) || (is_costly && atoms->len == 1))
            return false;
    }
    return true;
}

static bool take_binary_apart(Facts *facts, const Node *node, Polynomial *result) {
    if (!is_integer(node->children[0]->type) || (node->op > OP_DIVIDE && node->op != OP_SHIFT_LEFT))
        return false;
    Polynomial left = polynomial_of(facts, node->children[0]),
               right = polynomial_of(facts, node->children[1]);
    int64_t a = 0, b = 0;
    switch (node->op) {
    case OP_ADD:
        *result = polynomial_add(left, right);
        return true;
    case OP_SUBTRACT:
        *result = polynomial_subtract(left, right);
        return true;
    case OP_MULTIPLY:
        *result = polynomial_multiply(left, right);
        return true;
    case OP_DIVIDE:
        if (!is_constant_polynomial(left, &a) || !is_constant_polynomial(right, &b) || a < 0 || b <= 0)
            return false;
        *result = polynomial_constant(a / b);
        return true;
    default:
        if (!is_constant_polynomial(right, &b) || b < 0 || b >= (int64_t)g_bit_storage(max_coefficient))
            return false;
        *result = polynomial_multiply(left, polynomial_constant(INT64_C(1) << b));
        return true;
    }
}

// `i == 0 ? at : at - nz` is `at` plus some rows, so its column still shows.
static bool take_choice_apart(Facts *facts, const Node *choice, Polynomial *result) {
    if (!choice->type->is_signed || !is_stable(facts, choice) || is_uniform(facts, choice->children[0]))
        return false;
    Polynomial first = polynomial_of(facts, choice->children[1]),
               step = polynomial_subtract(polynomial_of(facts, choice->children[2]), first);
    if (first.count < 2 || !is_uniform_polynomial(step))
        return false;
    g_autoptr(GPtrArray) atoms = atoms_in(first);
    int counters = 0;
    FOR_EACH(Atom, atom, atoms)
        counters += atom->kind == ATOM_COUNTER;
    Node *is_second = make_conditional(node_copy(choice->children[0]), make_int(0), make_int(1));
    *result = polynomial_add(first, polynomial_multiply(step, polynomial_of_atom(atom_of(facts, is_second))));
    return counters > 1;
}

// Subscripts do not wrap around in an int, so only a narrower type changes their value.
static bool take_cast_apart(Facts *facts, const Node *cast, Polynomial *result) {
    if (!is_integer(cast->children[0]->type))
        return false;
    Polynomial operand = polynomial_of(facts, cast->children[0]);
    int64_t constant = 0;
    if (cast->type->size < type_int.size && !(is_constant_polynomial(operand, &constant) &&
                                              make_integer(cast->type, constant)->integer == constant))
        return false;
    *result = operand;
    return true;
}

static bool take_apart(Facts *facts, const Node *node, Polynomial *result) {
    switch (node->kind) {
    case NODE_INTEGER:
        *result = polynomial_constant(node->integer);
        return true;
    case NODE_VARIABLE:
        return take_definition_apart(facts, node->variable, result);
    case NODE_CAST:
        return take_cast_apart(facts, node, result);
    case NODE_UNARY:
        if (node->op != OP_NEGATE)
            return false;
        *result = polynomial_subtract(polynomial_constant(0), polynomial_of(facts, node->children[0]));
        return true;
    case NODE_BINARY:
        return take_binary_apart(facts, node, result);
    case NODE_CONDITIONAL:
        return take_choice_apart(facts, node, result);
    default:
        return false;
    }
}

Polynomial polynomial_of(Facts *facts, const Node *expression) {
    VariableFacts *known = facts->is_surveying && expression->kind == NODE_VARIABLE
                               ? facts_of(facts, expression->variable)
                               : NULL;
    if (known && known->polynomial)
        return *known->polynomial;
    Polynomial result;
    if (!take_apart(facts, expression, &result) || !is_tame(result))
        result = polynomial_of_atom(atom_of(facts, expression));
    if (known)
        known->polynomial = memcpy(POOL_NEW(facts->pool, Polynomial), &result, sizeof result);
    return result;
}

Polynomial polynomial_of_variable(Facts *facts, Variable *variable) {
    return polynomial_of(facts, &(Node){.kind = NODE_VARIABLE,
                                        .type = variable->type,
                                        .variable = variable,
                                        .pointees = variable->pointees});
}

Node *polynomial_node(Polynomial polynomial, Type *type) {
    Node *sum = NULL;
    for (int n = 0; n < polynomial.count; n++) {
        const Monomial *term = &polynomial.terms[n];
        Node *product = make_integer(type, sum ? llabs(term->coefficient) : term->coefficient);
        for (int power = 0; power < term->degree; power++)
            product = make_binary(OP_MULTIPLY, product, make_cast(type, node_copy(term->atoms[power]->node)));
        sum = sum ? make_binary(term->coefficient < 0 ? OP_SUBTRACT : OP_ADD, sum, product) : product;
    }
    return sum ? sum : make_integer(type, 0);
}

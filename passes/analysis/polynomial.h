// Integer expressions as polynomials, which is how subscripts are compared and split. Values are immutable.
#pragma once

#include "analysis/facts.h"

typedef enum { ATOM_UNIFORM, ATOM_COUNTER, ATOM_VARYING } AtomKind;

// An expression that is not taken apart. Equal ones are one Atom. A uniform one names only outer variables.
typedef struct {
    AtomKind kind;
    Node *node;
    int id;
} Atom;

enum { MAX_DEGREE = 16 };

typedef struct {
    int64_t coefficient;
    int degree;
    Atom *atoms[MAX_DEGREE]; // by id
} Monomial;

typedef struct Polynomial {
    int count;
    Monomial *terms; // highest degree first; none is zero
} Polynomial;

Polynomial polynomial_of(Facts *facts, const Node *expression);
Polynomial polynomial_of_variable(Facts *facts, Variable *variable);
Polynomial polynomial_constant(int64_t value);
Polynomial polynomial_of_monomial(Monomial monomial);
// The atom of a loop's counter.
Atom *counter_atom(Facts *facts, Variable *counter);

Polynomial polynomial_add(Polynomial a, Polynomial b);
Polynomial polynomial_subtract(Polynomial a, Polynomial b);
Polynomial polynomial_multiply(Polynomial a, Polynomial b);
// Returns the quotient. The remainder holds the terms that the divisor's first term does not divide.
Polynomial polynomial_divide(Polynomial dividend, Polynomial divisor, Polynomial *remainder);
// The factor of the atom's first power.
Polynomial coefficient_of(Polynomial polynomial, const Atom *atom);

bool polynomials_equal(Polynomial a, Polynomial b);
// Sets `value` only if it is one.
bool is_constant_polynomial(Polynomial polynomial, int64_t *value);
bool is_uniform_monomial(const Monomial *monomial);
bool is_uniform_polynomial(Polynomial polynomial);
bool has_atom(Polynomial polynomial, const Atom *atom);
// The caller owns the list.
GPtrArray *atoms_in(Polynomial polynomial);

// Its value where `value_of` gives that of each atom; if that is NULL, each is a typical extent.
typedef double AtomValue(const Atom *atom, void *context);
double polynomial_sample(Polynomial polynomial, AtomValue *value_of, void *context);

// As an expression that is computed in `type`.
Node *polynomial_node(Polynomial polynomial, Type *type);

// Empties the caches, which must not outlive the scratch that their entries lie in.
void forget_polynomials(void);

// Where an lvalue of a flattened tree lies: in which array, and at which element.
#pragma once

#include "analysis/polynomial.h"

typedef struct {
    Variable *root;    // a variable, or a pointer that does not change; NULL if a loaded pointer leads there
    bool is_pointee;   // the memory is what the root points to
    Polynomial offset; // in elements, which are of the innermost type of the root's memory
    // If false, the offset is only that of a pointer which may since have moved, or have been recast.
    bool is_exact;
    Node *element; // if exact: the part of the lvalue that is the element; the rest selects a member
} Address;

// One Address for each root that the lvalue may lie in. The caller owns the list.
GArray *addresses_of(Facts *facts, Node *lvalue);
// The same, in place of what `found` held.
void find_addresses(Facts *facts, Node *lvalue, GArray *found);
// The same if there is only one; else it has no root.
Address address_of(Facts *facts, Node *lvalue);

Type *element_type(const Address *address);
// Whether it lies in the user's memory, which has a mirror, and not in a variable of the tree or in scratch.
bool is_host_memory(const Address *address);

#include "analysis/address.h"

#include "ir/build.h"

typedef struct {
    Facts *facts;
    GArray *found;
    GSList *followed; // the pointer variables whose values are being traced
} Tracer;

// What is known on the way from an access to its root.
typedef struct {
    Polynomial offset;
    Node *element;
    Type *unit; // of the offset
    bool is_exact;
} Trail;

static void trace_pointer(Tracer *tracer, Node *pointer, Trail trail);

Type *element_type(const Address *address) {
    return innermost_element(address->is_pointee ? address->root->type->element : address->root->type);
}

bool is_host_memory(const Address *address) {
    return !address->root || (address->is_pointee && !address->root->is_device_pointer);
}

static void arrive(Tracer *tracer, Variable *root, bool is_pointee, Trail trail) {
    Address address = {
        .root = root, .is_pointee = is_pointee, .offset = trail.offset, .element = trail.element};
    address.is_exact = root && trail.is_exact && types_equal(element_type(&address), trail.unit);
    for (guint n = 0; n < tracer->found->len; n++) {
        Address *known = &g_array_index(tracer->found, Address, n);
        if (known->root == root && known->is_pointee == is_pointee) {
            known->is_exact = false;
            // Keep the offset that says most about how the iterations divide the array.
            known->offset = known->offset.count < address.offset.count ? address.offset : known->offset;
            return;
        }
    }
    g_array_append_val(tracer->found, address);
}

static Trail advanced(Tracer *tracer, Trail trail, Type *pointee, const Node *count, int sign) {
    Polynomial stride = polynomial_constant(1);
    for (const Type *type = pointee; type->kind == TYPE_ARRAY; type = type->element)
        stride =
            polynomial_multiply(stride, type->extent ? polynomial_of_variable(tracer->facts, type->extent)
                                                     : polynomial_constant(type->length));
    Polynomial distance = polynomial_multiply(polynomial_of(tracer->facts, count),
                                              polynomial_multiply(stride, polynomial_constant(sign)));
    trail.offset = polynomial_add(trail.offset, distance);
    trail.is_exact &= types_equal(innermost_element(pointee), trail.unit);
    return trail;
}

static void trace_lvalue(Tracer *tracer, Node *lvalue, Trail trail) {
    switch (lvalue->kind) {
    case NODE_VARIABLE:
        arrive(tracer, lvalue->variable, false, trail);
        break;
    case NODE_MEMBER:
        lvalue = lvalue->children[0];
        trace_lvalue(tracer, lvalue, (Trail){polynomial_constant(0), lvalue, lvalue->type, trail.is_exact});
        break;
    case NODE_INDEX:
        trace_pointer(tracer, lvalue->children[0],
                      advanced(tracer, trail, lvalue->type, lvalue->children[1], 1));
        break;
    case NODE_DEREFERENCE:
        trace_pointer(tracer, lvalue->children[0], trail);
        break;
    default:
        arrive(tracer, NULL, true, trail);
    }
}

// A pointer in a local variable, array or struct holds one of the values that were stored there.
static void trace_values(Tracer *tracer, Variable *holder, Trail trail) {
    const VariableFacts *known = holder ? facts_of(tracer->facts, holder) : NULL;
    trail.is_exact = false;
    if (!known || !known->declaration || known->is_addressed) {
        arrive(tracer, NULL, true, trail);
        return;
    }
    if (g_slist_find(tracer->followed, holder))
        return;
    tracer->followed = g_slist_prepend(tracer->followed, holder);
    for (const Value *stored = known->values; stored; stored = stored->next) {
        Node *value = stored->node;
        if (value->type->kind == TYPE_POINTER)
            trace_pointer(tracer, value, trail);
        else if (contains_pointer(value->type) && value->kind != NODE_INITIALIZER)
            trace_values(tracer, is_lvalue(value) ? holding_variable(value) : NULL, trail);
    }
}

static void trace_pointer(Tracer *tracer, Node *pointer, Trail trail) {
    Node **parts = pointer->children;
    if (pointer->kind == NODE_VARIABLE &&
        (is_outer(tracer->facts, pointer->variable) || pointer->variable->is_device_pointer)) {
        arrive(tracer, pointer->variable, true, trail);
    } else if (pointer->kind == NODE_DECAY || pointer->kind == NODE_ADDRESS) {
        trace_lvalue(tracer, parts[0], trail);
    } else if (pointer->kind == NODE_BINARY) {
        trace_pointer(
            tracer, parts[0],
            advanced(tracer, trail, pointer->type->element, parts[1], pointer->op == OP_ADD ? 1 : -1));
    } else if (pointer->kind == NODE_CAST && parts[0]->type->kind == TYPE_POINTER) {
        trace_pointer(tracer, parts[0], trail);
    } else if (pointer->kind == NODE_CONDITIONAL) {
        trail.is_exact = false;
        trace_pointer(tracer, parts[1], trail);
        trace_pointer(tracer, parts[2], trail);
    } else if (without_casts(pointer)->kind != NODE_INTEGER) {
        trace_values(tracer, is_lvalue(pointer) ? holding_variable(pointer) : NULL, trail);
    }
}

void find_addresses(Facts *facts, Node *lvalue, GArray *found) {
    Tracer tracer = {.facts = facts, .found = g_array_set_size(found, 0)};
    trace_lvalue(&tracer, lvalue,
                 (Trail){polynomial_constant(0), lvalue, innermost_element(lvalue->type), true});
    g_slist_free(tracer.followed);
}

GArray *addresses_of(Facts *facts, Node *lvalue) {
    GArray *found = g_array_new(false, false, sizeof(Address));
    find_addresses(facts, lvalue, found);
    return found;
}

Address address_of(Facts *facts, Node *lvalue) {
    g_autoptr(GArray) addresses = addresses_of(facts, lvalue);
    return addresses->len == 1 ? g_array_index(addresses, Address, 0) : (Address){.is_pointee = true};
}

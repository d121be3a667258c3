// Sorts the accesses within a named loop by their root; see sharing.h.
#include "kernels/sharing.h"

#include "analysis/dependence.h"
#include "analysis/points_to.h"

// A variable that is larger is a field, whatever its subscripts look like.
enum { LARGEST_COLUMN = 32 << 10 };
// So many rows may stand for kinds of column, such as tiles, and not for columns.
enum { MOST_KINDS = 32 };

static bool has_root(const Access *access, const Address *address) {
    return access->address.root == address->root && access->address.is_pointee == address->is_pointee;
}

Section section_of(Facts *facts, const Node *clause) {
    Node *target = clause->children[0], *start = clause->children[1], *length = clause->children[2];
    if (clause->item->is_scattered)
        return (Section){.address = {.root = target->kind == NODE_VARIABLE ? target->variable : NULL}};
    Node *first = length ? make_index(target, start ? start : make_int(0)) : target;
    Section section = {.address = address_of(facts, first),
                       .has_length = !is_variable_length(first->type) && first->type->size > 0};
    section.length = polynomial_of(facts, make_count(first->type, innermost_element(first->type)));
    if (length)
        section.length = polynomial_multiply(section.length, polynomial_of(facts, length));
    // A row of a variably modified array has lost its length in flattening.
    const Type *written = clause->item->target->type;
    section.has_length &= length || !is_variable_length(written);
    section.has_length &= section.address.is_exact && section.address.element == first;
    return section;
}

static const Node *outermost_member(const Node *lvalue, const Node *element) {
    const Node *member = NULL;
    for (; lvalue != element && lvalue->count > 0; lvalue = lvalue->children[0])
        member = lvalue->kind == NODE_MEMBER ? lvalue : member;
    return member;
}

static bool is_surely_negative(Polynomial value) {
    int64_t constant = 0;
    return is_constant_polynomial(value, &constant) && constant < 0;
}

static bool is_like_update(const Access *access, const ClauseItem *item, const Variable *root) {
    if (item->member && member_of(access) && member_of(access) != item->member)
        return false;
    return root ? access->address.root == root
                : access->lvalue->type->kind != TYPE_POINTER &&
                      may_share_memory(objects_of_lvalue(access->lvalue), objects_of_lvalue(item->target));
}

bool may_lie_in(const Access *access, const Node *clause, const Section *section) {
    if (clause->item->is_scattered)
        return is_like_update(access, clause->item, section->address.root);
    if (!has_root(access, &section->address))
        return false;
    if (!access->address.root)
        return nodes_equal(access->lvalue, clause->children[0]) ||
               may_share_memory(objects_of_lvalue(access->lvalue),
                                objects_of_lvalue(section->address.element ? section->address.element
                                                                           : clause->children[0]));
    if (!access->address.is_exact || !section->address.is_exact)
        return true;
    const Node *own = outermost_member(access->lvalue, access->address.element);
    const Node *named = clause->children[0]->type->kind == TYPE_POINTER
                            ? NULL
                            : outermost_member(clause->children[0], section->address.element);
    if (own && named && own->field != named->field)
        return false;
    Polynomial distance = polynomial_subtract(access->address.offset, section->address.offset);
    Polynomial room =
        polynomial_subtract(polynomial_subtract(section->length, distance), polynomial_constant(1));
    return !is_surely_negative(distance) && !(section->has_length && is_surely_negative(room));
}

static Node *clause_of(Facts *facts, const Access *access, const Context *innermost, bool is_reduction) {
    for (const Context *context = innermost; context; context = context->outer)
        for (int n = 1; context->parallel && n < context->parallel->count; n++) {
            Node *clause = context->parallel->children[n];
            Section section = section_of(facts, clause);
            if ((clause->op != OP_NONE) == is_reduction && may_lie_in(access, clause, &section))
                return clause;
        }
    return NULL;
}

Node *reduction_of(Facts *facts, const Access *access, const Context *innermost) {
    return clause_of(facts, access, innermost, true);
}

Usage *usage_in(const Survey *survey, Context *loop, const Address *address) {
    Usage *usage = ARENA_NEW(Usage);
    *usage =
        (Usage){.facts = survey->facts, .loop = loop, .address = *address, .accesses = g_ptr_array_new()};
    FOR_EACH(Access, access, survey->accesses)
        if (has_root(access, address) && lies_in(access->context, loop) &&
            !reduction_of(survey->facts, access, loop)) {
            g_ptr_array_add(usage->accesses, access);
            usage->clause = usage->clause ? usage->clause : clause_of(survey->facts, access, loop, false);
        }
    return usage;
}

GPtrArray *written_roots(const Survey *survey, Context *loop) {
    GPtrArray *usages = g_ptr_array_new();
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    FOR_EACH(Access, access, survey->accesses) {
        Variable *root = access->address.root;
        if (!root || !access->is_write || !lies_in(access->context, loop) ||
            reduction_of(survey->facts, access, loop))
            continue;
        if (!is_declared_by(survey->facts, root, loop->node) && add_unique(roots, root))
            g_ptr_array_add(usages, usage_in(survey, loop, &access->address));
    }
    return usages;
}

bool are_reads_covered(const Usage *usage) {
    FOR_EACH(Access, access, usage->accesses)
        if (access->is_read && !is_covered(usage->facts, usage->loop, access, usage->accesses))
            return false;
    return true;
}

static const Type *variable_type(const Region *region, const Address *address) {
    const Outer *outer = find_outer(region, address->root);
    return !address->is_pointee ? address->root->type : outer ? outer->held : NULL;
}

// Whether it is a load that the loop's counter selects, such as `wet[n]`.
static bool is_list_entry(const Usage *usage, const Atom *atom) {
    Node *value = atom->node;
    if (value->kind == NODE_VARIABLE && definition_of(usage->facts, value->variable))
        value = without_casts(definition_of(usage->facts, value->variable));
    Address address = is_lvalue(value) ? address_of(usage->facts, value) : (Address){0};
    g_autoptr(GPtrArray) atoms = atoms_in(address.offset);
    FOR_EACH(Atom, part, atoms)
        if (part->kind != ATOM_UNIFORM && part != usage->loop->counter)
            return false;
    return address.is_exact && has_atom(address.offset, usage->loop->counter);
}

// Whether a list selects the row, as in `next[wet[n]][k]`, among enough rows for each iteration to have one.
static bool is_in_listed_row(const Usage *usage, const Access *access, const Type *type) {
    const Polynomial *offset = &access->address.offset;
    const Monomial *row = NULL;
    for (const Monomial *term = offset->terms; term < offset->terms + offset->count; term++)
        if (term->degree == 1 && term->coefficient > 0 && is_list_entry(usage, term->atoms[0]))
            row = term;
    if (!row || !access->address.is_exact)
        return false;
    for (const Monomial *term = offset->terms; term < offset->terms + offset->count; term++)
        if (term != row && !is_uniform_monomial(term) && term->degree == 1 &&
            term->coefficient == row->coefficient)
            return false;
    LoopHeader header = parallel_header(usage->loop->parallel);
    const Node *trips = trip_count(&header);
    int64_t rows = type->size / element_type(&usage->address)->size / row->coefficient;
    return type->size == 0 || (rows > MOST_KINDS && (trips->kind != NODE_INTEGER || trips->integer <= rows));
}

static bool has_covered_read(const Usage *usage) {
    FOR_EACH(Access, access, usage->accesses)
        if (access->is_read && is_covered(usage->facts, usage->loop, access, usage->accesses))
            return true;
    return false;
}

// A subscript that is computed from the loop's counter is trusted to differ between iterations.
bool is_scratch(const Region *region, const Usage *usage) {
    const Node *parallel = usage->loop->parallel;
    bool is_named = parallel && parallel->directive && !parallel->is_implicit;
    if (usage->clause || (is_named && g_ptr_array_find(region->own_roots, usage->address.root, NULL)))
        return true;
    Atom *counter = usage->loop->counter;
    FOR_EACH(Access, access, usage->accesses)
        if (has_atom(access->address.offset, counter))
            return false;
    const Type *type = variable_type(region, &usage->address);
    bool may_collide = false;
    FOR_EACH(Access, access, usage->accesses) {
        if (!access->is_write || !may_repeat(usage->facts, usage->loop, access))
            continue;
        if (!address_depends_on(usage->facts, access->lvalue, counter->node->variable))
            return true;
        may_collide |= type && type->size <= LARGEST_COLUMN && !is_in_listed_row(usage, access, type);
    }
    return may_collide && has_covered_read(usage);
}

static bool is_same_in_each_iteration(const Usage *usage, const Context *context, Polynomial value) {
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    for (; context; context = context->outer)
        if (context != usage->loop)
            g_ptr_array_remove(atoms, context->counter);
    FOR_EACH(Atom, atom, atoms)
        if (atom->kind != ATOM_UNIFORM)
            return false;
    return true;
}

bool is_written_alike(const Usage *usage) {
    FOR_EACH(Access, access, usage->accesses) {
        if (!access->is_write)
            continue;
        if (!access->address.is_exact || !access->is_certain ||
            !is_same_in_each_iteration(usage, access->context, access->address.offset))
            return false;
        for (const Context *context = access->context; context != usage->loop; context = context->outer) {
            bool is_alike = context->is_exact;
            for (guint n = 0; n < context->constraints->len; n++)
                is_alike &= is_same_in_each_iteration(usage, context,
                                                      g_array_index(context->constraints, Polynomial, n));
            if (!is_alike)
                return false;
        }
    }
    return true;
}

static bool are_different_members(const Region *region, const Variable *a, const Variable *b) {
    const Outer *first = find_outer(region, a), *second = find_outer(region, b);
    return first && second && first->part && second->part && first->part->field != second->part->field &&
           first->part->children[0]->type->record == second->part->children[0]->type->record;
}

static bool may_be_same_type(const Type *a, const Type *b) {
    return !is_scalar(a) || !is_scalar(b) || a->size == 1 || b->size == 1 ||
           (a->kind == b->kind && a->size == b->size);
}

bool may_have_alias(const Region *region, const Survey *survey, const Usage *usage) {
    Variable *root = usage->address.root;
    GPtrArray *objects = usage->address.is_pointee ? objects_of_pointer(make_variable(root))
                                                   : objects_of_lvalue(make_variable(root));
    FOR_EACH(Access, access, survey->accesses) {
        Variable *other = access->address.root;
        bool is_comparable = !other || (is_host_memory(&access->address) && is_host_memory(&usage->address));
        if (other == root || !is_comparable || are_different_members(region, root, other) ||
            !may_be_same_type(access->lvalue->type, element_type(&usage->address)))
            continue;
        if (may_share_memory(objects, other ? objects_of_pointer(make_variable(other))
                                            : objects_of_lvalue(access->lvalue)))
            return true;
    }
    return false;
}

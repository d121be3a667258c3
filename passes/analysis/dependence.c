#include "analysis/dependence.h"

#include "analysis/affine.h"
#include "ir/build.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_map, isl_map_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_set, isl_set_free)

// The pairs of instances, in different iterations, that may reach one element.
static isl_map *meetings(const Facts *facts, const Context *loop, const Access *a, const Access *b,
                         bool *is_exact) {
    Question question = question_new(facts, loop, false);
    *is_exact = require_domain(&question, a, 'a') & require_domain(&question, b, 'b');
    gsize length = question.text->len;
    if (!require_same_element(&question, a, b)) {
        g_string_truncate(question.text, length);
        *is_exact = false;
    }
    require_other_iteration(&question);
    return ask(&question, a, b);
}

bool may_conflict(const Facts *facts, const Context *loop, const Access *a, const Access *b) {
    bool is_exact = false;
    g_autoptr(isl_map) pairs = meetings(facts, loop, a, b, &is_exact);
    return isl_map_is_empty(pairs) != isl_bool_true;
}

const Field *member_of(const Access *access) {
    for (const Node *part = access->lvalue; part != access->address.element && part->count > 0;
         part = part->children[0])
        if (part->kind == NODE_MEMBER && part->children[0] == access->address.element)
            return part->children[0]->type->record->is_union ? NULL : part->field;
    return NULL;
}

bool stay_apart(const Facts *facts, const Context *loop, const Access *a, const Access *b) {
    return a->address.is_exact && b->address.is_exact &&
           ((member_of(a) && member_of(b) && member_of(a) != member_of(b)) ||
            share_own_subscript(facts, loop, a, b) || !may_conflict(facts, loop, a, b));
}

bool may_repeat(const Facts *facts, const Context *loop, const Access *access) {
    return may_conflict(facts, loop, access, access);
}

// The sizes with which the access would leave a dimension. No valid program has them.
static isl_set *overrunning_sizes(const Facts *facts, const Context *loop, const Access *access) {
    Question any = question_new(facts, loop, false), inside = question_new(facts, loop, false);
    bool is_exact = require_domain(&any, access, 'a');
    require_in_bounds(&inside, access, 'a');
    isl_set *instances = isl_map_domain(ask(&any, access, access));
    isl_set *valid = isl_map_domain(ask(&inside, access, access));
    if (!is_exact)
        valid = isl_set_union(valid, isl_set_copy(instances));
    return isl_set_params(isl_set_subtract(instances, valid));
}

// Whether there are such pairs for all sizes with which both accesses run in loops that are not tiny.
static bool exist_for_all_sizes(const Facts *facts, const Context *loop, const Access *a, const Access *b,
                                isl_map *pairs) {
    if (isl_map_is_empty(pairs) != isl_bool_false || has_little_room(a) || has_little_room(b))
        return false;
    Question question = question_new(facts, loop, false);
    require_domain(&question, a, 'a');
    require_domain(&question, b, 'b');
    require_in_bounds(&question, a, 'a');
    require_in_bounds(&question, b, 'b');
    require_long_loops(&question, a);
    require_long_loops(&question, b);
    isl_map *instances = ask(&question, a, b);
    g_autoptr(isl_set) usual = isl_map_params(isl_map_copy(instances));
    usual = isl_set_subtract(isl_set_subtract(usual, overrunning_sizes(facts, loop, a)),
                             overrunning_sizes(facts, loop, b));
    g_autoptr(isl_set) conflicting = isl_map_params(isl_map_intersect(instances, isl_map_copy(pairs)));
    return isl_set_is_empty(usual) == isl_bool_false &&
           isl_set_is_subset(usual, conflicting) == isl_bool_true;
}

bool surely_conflict(const Facts *facts, const Context *loop, const Access *a, const Access *b) {
    if (!a->address.is_exact || !b->address.is_exact || share_own_subscript(facts, loop, a, b))
        return false;
    bool is_exact = false;
    g_autoptr(isl_map) pairs = meetings(facts, loop, a, b, &is_exact);
    return is_exact && exist_for_all_sizes(facts, loop, a, b, pairs);
}

// The instances of the read whose element the write has surely set; NULL if that cannot be told.
static isl_set *covered_by(const Facts *facts, const Context *loop, const Access *read, const Access *write) {
    Question question = question_new(facts, loop, true);
    bool is_sure = require_same_element(&question, read, write);
    // A condition that is not understood is harmless if both are under it, in the same pass.
    int depth = loop->depth;
    for (const Context *context = write->context; context != loop->outer; context = context->outer) {
        if (!require_context(&question, context, 'b'))
            depth = MAX(depth, context->depth);
        is_sure &= !context->has_jumps && (context->depth > depth || lies_in(read->context, context));
    }
    require_earlier(&question, read, write, depth);
    isl_set *covered = isl_map_domain(ask(&question, read, write));
    return is_sure ? covered : isl_set_free(covered);
}

static bool is_covered_within(const Facts *facts, const Context *loop, const Access *read,
                              GPtrArray *accesses) {
    Question question = question_new(facts, loop, true);
    require_domain(&question, read, 'a');
    g_autoptr(isl_set) exposed = isl_map_domain(ask(&question, read, read));
    FOR_EACH(Access, write, accesses) {
        isl_set *covered =
            write->is_write && write->is_certain && write->node != read->node && lies_in(write->context, loop)
                ? covered_by(facts, loop, read, write)
                : NULL;
        if (covered)
            exposed = isl_set_subtract(exposed, covered);
        if (isl_set_is_empty(exposed) == isl_bool_true)
            return true;
    }
    return false;
}

// A read of every element of the variable, in the place of one whose subscripts cannot be followed.
static const Access *read_of_all(const Facts *facts, const Access *read) {
    Variable *root = read->address.root;
    int64_t count = !root ? 0 : read->address.is_pointee ? root->elements : element_count(root->type);
    if (count == 0 || !is_scalar(element_type(&read->address)))
        return NULL;
    Context *loop = ARENA_NEW(Context);
    *loop = (Context){.outer = read->context,
                      .depth = read->context->depth + 1,
                      .node = read->node,
                      .is_exact = true,
                      .step = 1,
                      .constraints = g_array_new(false, false, sizeof(Polynomial)),
                      .counter =
                          counter_atom((Facts *)facts, new_variable("n", &type_long, read->node->location))};
    Polynomial index =
        polynomial_of_monomial((Monomial){.coefficient = 1, .degree = 1, .atoms = {loop->counter}});
    Polynomial bounds[] = {index, polynomial_subtract(polynomial_constant(count - 1), index)};
    g_array_append_vals(loop->constraints, bounds, G_N_ELEMENTS(bounds));
    Access *all = ARENA_NEW(Access);
    *all = *read;
    all->context = loop;
    all->address = (Address){root, read->address.is_pointee, index, true, read->lvalue};
    return all;
}

// What an inner loop computes, such as a column's depth, is fixed only within that loop's iterations.
bool is_covered(const Facts *facts, const Context *loop, const Access *read, GPtrArray *accesses) {
    if (is_covered_within(facts, loop, read, accesses))
        return true;
    for (const Context *inner = read->context; inner != loop; inner = inner->outer)
        if (inner->parallel && is_covered_within(facts, inner, read, accesses))
            return true;
    const Access *all = read_of_all(facts, read);
    return all && is_covered_within(facts, loop, all, accesses);
}

// An update such as `x = 0.5 * x` cannot give x its first value.
static bool may_initialize(const Access *write) {
    if (!write->is_write || write->node->kind == NODE_CALL)
        return write->is_write;
    FOR_EACH_NODE(node, write->is_read ? NULL : write->node->children[1])
        if (nodes_equal(node, write->lvalue))
            return false;
    return !write->is_read;
}

static bool is_understood(const Facts *facts, const Context *loop, const Access *access,
                          const Context *context) {
    Question question = question_new(facts, loop, true);
    bool is_exact = require_context(&question, context, 'a');
    isl_map_free(ask(&question, access, access));
    return is_exact;
}

// Under a condition that is not understood, the read may wait for a later pass of a loop around both.
static bool may_wait_for(const Facts *facts, const Context *loop, const Access *read, const Access *write) {
    bool is_guarded = false;
    for (const Context *context = read->context; context != loop; context = context->outer) {
        is_guarded |= !is_understood(facts, loop, read, context);
        if (is_guarded && (is_loop(context->node) || context->has_jumps) && lies_in(write->context, context))
            return true;
    }
    return false;
}

static bool has_fixed_strides(const Access *access) {
    for (int n = 0; n < access->address.offset.count; n++)
        if (access->address.offset.terms[n].degree > 1)
            return false;
    return true;
}

// The instances of the read whose element the write may have set.
static isl_set *preceded_by(const Facts *facts, const Context *loop, const Access *read,
                            const Access *write) {
    Question question = question_new(facts, loop, true);
    require_domain(&question, write, 'b');
    gsize length = question.text->len;
    // With strides of run-time size, different subscripts may be the same element.
    if (!has_fixed_strides(read) || !has_fixed_strides(write) ||
        !require_same_element(&question, read, write))
        g_string_truncate(question.text, length);
    if (!may_wait_for(facts, loop, read, write))
        require_earlier(&question, read, write, loop->depth);
    return isl_map_domain(ask(&question, read, write));
}

// Such a loop may stop short of the elements that the iteration has not set.
static bool has_unknown_range(const Facts *facts, const Context *loop, const Access *read) {
    for (const Context *context = read->context; context != loop; context = context->outer)
        if (context->counter && has_atom(read->address.offset, context->counter) &&
            !is_understood(facts, loop, read, context))
            return true;
    return false;
}

bool reads_carried_value(const Facts *facts, const Context *loop, const Access *read, const Access *write,
                         GPtrArray *accesses) {
    Question question = question_new(facts, loop, false);
    require_domain(&question, read, 'a');
    require_domain(&question, write, 'b');
    bool is_same = require_same_element(&question, read, write);
    require_other_iteration(&question);
    g_autoptr(isl_map) pairs = ask(&question, read, write);
    if (!is_same)
        return false;
    FOR_EACH(Access, earlier, accesses)
        if (may_initialize(earlier) && earlier != read) {
            if (!lies_in(earlier->context, read->context) && earlier->order < read->order &&
                has_unknown_range(facts, loop, read))
                return false;
            pairs = isl_map_subtract_domain(pairs, preceded_by(facts, loop, read, earlier));
        }
    return exist_for_all_sizes(facts, loop, read, write, pairs);
}

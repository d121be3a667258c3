// Joins neighbouring members that cover the same points and use the same fields, so that those are loaded
// once.
//
// Legal if, of each array that one writes, the other touches only the elements that the same thread does.
#include "merge/merge.h"
#include "optimise/order.h"
#include "optimise/tiling.h"

enum { MOST_FIELDS = 24 };

static bool have_same_range(const Work *work, Context *a, Context *b) {
    Sweep first, second;
    return match_sweep(work, a, &first) && match_sweep(work, b, &second) && !a->parallel == !b->parallel &&
           is_uniform_polynomial(first.low) && is_uniform_polynomial(first.high) &&
           polynomials_equal(first.low, second.low) && polynomials_equal(first.high, second.high);
}

// The caller owns the list.
static GPtrArray *named_contexts(const Work *work, const Member *member) {
    GPtrArray *contexts = g_ptr_array_new();
    g_autoptr(GPtrArray) loops = loops_of(member->kernel.launch);
    FOR_EACH(Context, loop, work->survey.contexts)
        if (loop->parallel && g_ptr_array_find(loops, loop->parallel, NULL))
            g_ptr_array_add(contexts, loop);
    return contexts;
}

static bool have_same_threads(const Work *work, const Member *a, const Member *b) {
    g_autoptr(GPtrArray) first = named_contexts(work, a), second = named_contexts(work, b);
    bool are_same = first->len == second->len && first->len > 0;
    for (guint n = 0; are_same && n < first->len; n++)
        are_same = have_same_range(work, first->pdata[n], second->pdata[n]) &&
                   types_equal(((Context *)first->pdata[n])->counter->node->type,
                               ((Context *)second->pdata[n])->counter->node->type);
    return are_same;
}

static Context *loop_of(Context *context) {
    while (context && !is_loop(context->node))
        context = context->outer;
    return context;
}

// A store that every iteration makes gives each thread elements of its own.
static bool stays_in_thread(const Work *work, const Access *store, const Access *other) {
    if (!is_plain(store) || !is_plain(other))
        return false;
    Polynomial offset = other->address.offset;
    Context *own = store->context, *its = loop_of(other->context);
    for (; own && its; own = own->outer, its = loop_of(its->outer)) {
        if (!have_same_range(work, own, its) || stride_along(store, own).count == 0)
            return false;
        Polynomial change = polynomial_subtract(polynomial_of(work->facts, own->counter->node),
                                                polynomial_of(work->facts, its->counter->node));
        offset = polynomial_add(offset, polynomial_multiply(coefficient_of(offset, its->counter), change));
    }
    return !own && !its && polynomials_equal(offset, store->address.offset);
}

static bool is_field(const Access *access) {
    for (const Context *loop = access->context; loop; loop = loop->outer)
        if (loop->counter && stride_along(access, loop).count == 0)
            return false;
    return access->address.is_pointee;
}

static bool may_join(const Work *work, const Member *first, const Member *second) {
    g_autoptr(GPtrArray) earlier = accesses_within(work, first->kernel.launch),
                         later = accesses_within(work, second->kernel.launch);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    bool share_field = false;
    FOR_EACH(Access, a, earlier)
        FOR_EACH(Access, b, later) {
            if (may_interfere(work, a, b) && !(a->is_write && stays_in_thread(work, a, b)) &&
                !(b->is_write && stays_in_thread(work, b, a)))
                return false;
            if (is_field(a) && is_field(b)) {
                add_unique(fields, a->address.root);
                add_unique(fields, b->address.root);
                share_field |= have_same_root(a, b);
            }
        }
    return share_field && fields->len <= MOST_FIELDS;
}

static void join(const Run *run, Member *first, Member *second) {
    Work earlier = member_work(run, first), later = member_work(run, second);
    Node *added = make_perfect(&earlier), *body = make_perfect(&later);
    g_autoptr(GPtrArray) from = loops_of(first->kernel.launch), to = loops_of(second->kernel.launch);
    FOR_EACH(Node, loop, from)
        added = replace_equal(added, make_variable(parallel_header(loop).counter),
                              make_variable(parallel_header(to->pdata[loop_index]).counter));
    *body = *make_sequence(added, node_moved(body));
    body->is_implicit = false;
    first->is_absorbed = true;
    remark(ABOUT(second), (Location){0}, "this region is joined with '%s'", first->region->nest->name);
    survey_clear(&first->kernel.survey);
    survey_clear(&second->kernel.survey);
}

static bool is_plain_work(const Member *member) {
    FOR_EACH_NODE(node, member->kernel.launch)
        if (node->kind == NODE_RETURN || node->kind == NODE_CONTINUE ||
            (node->kind == NODE_CALL && !is_pure_call(node)))
            return false;
    return true;
}

void join_siblings(Run *run) {
    Member *previous = NULL;
    FOR_EACH(Member, member, run->members) {
        if (member->is_absorbed)
            continue;
        Work work = survey_run(run);
        if (previous && is_plain_work(previous) && is_plain_work(member) &&
            have_same_threads(&work, previous, member) && may_join(&work, previous, member)) {
            join(run, previous, member);
            previous->reach = member_index;
        }
        previous = member;
    }
}

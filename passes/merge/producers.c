// Computes a temporary field where it is read, so that it is never stored.
//
// Legal if one member sets each element by itself, later ones read only elements that it sets, its inputs
// stay the same until then, and nothing else in the program reads the field. It pays if the work that is
// repeated costs less than the trips to memory.
#include "analysis/points_to.h"
#include "ir/jumps.h"
#include "kernels/sharing.h"
#include "merge/merge.h"
#include "optimise/order.h"

#include <math.h>

enum { MOST_REPEATED_COST = 60, MOST_INSTANCES = 12 };

typedef struct {
    Access *store;
    Sweep loops[MAX_AXES]; // by falling stride
    Polynomial strides[MAX_AXES], base;
    int count;
} Producer;

static bool is_shared_memory(const Access *access) {
    return access->address.is_pointee;
}

static bool add_loop(const Work *work, Producer *producer, Context *loop) {
    Sweep sweep;
    if (producer->count == MAX_AXES || !match_sweep(work, loop, &sweep) ||
        !is_uniform_polynomial(sweep.low) || !is_uniform_polynomial(sweep.high))
        return false;
    Polynomial stride = coefficient_of(producer->store->address.offset, loop->counter);
    int place = producer->count++;
    for (; place > 0 && polynomial_sample(producer->strides[place - 1], NULL, NULL) <
                            polynomial_sample(stride, NULL, NULL);
         place--) {
        producer->strides[place] = producer->strides[place - 1];
        producer->loops[place] = producer->loops[place - 1];
    }
    producer->strides[place] = stride;
    producer->loops[place] = sweep;
    producer->base = polynomial_subtract(
        producer->base, polynomial_multiply(stride, polynomial_of(work->facts, loop->counter->node)));
    return stride.count > 0 && is_uniform_polynomial(stride) && !has_exit(sweep.body);
}

// Whether the member's only effect is one store in each iteration of all its loops.
static bool find_store(const Work *work, const Member *member, Producer *producer) {
    g_autoptr(GPtrArray) accesses = accesses_within(work, member->kernel.launch);
    *producer = (Producer){0};
    FOR_EACH(Access, access, accesses)
        if (access->is_write && is_shared_memory(access)) {
            if (producer->store)
                return false;
            producer->store = access;
        }
    Access *store = producer->store;
    if (!store || store->is_read || !is_plain(store) || store->address.element != store->lvalue ||
        !is_arithmetic(store->lvalue->type))
        return false;
    producer->base = store->address.offset;
    for (Context *loop = store->context; loop; loop = loop->outer)
        if (!add_loop(work, producer, loop))
            return false;
    return producer->count > 0 && is_uniform_polynomial(producer->base);
}

// Whether sequential loops may store to an element twice, as `t[i][k + m]` would.
static bool may_overwrite(const Producer *producer) {
    Polynomial room = polynomial_constant(0);
    for (int n = 0; n < producer->count; n++) {
        const Sweep *loop = &producer->loops[n];
        if (loop->context->parallel)
            continue;
        Polynomial stride = stride_along(producer->store, loop->context),
                   extent = polynomial_multiply(stride, plus(span_of(loop), 1));
        if (room.count > 0 && !is_surely_natural(polynomial_subtract(room, extent), NULL))
            return true;
        room = stride;
    }
    return false;
}

// Whether one iteration can be run by itself.
static bool is_pointwise(const Work *work, const Member *member, const Producer *producer) {
    Node *body = producer->store->context->node->children[FOR_BODY];
    int loops = 0;
    FOR_EACH_NODE(node, member->kernel.launch) {
        loops += is_loop(node);
        if (node->kind == NODE_RETURN || (node->kind == NODE_CALL && !is_pure_call(node)) ||
            (node->type && node->type->is_volatile))
            return false;
    }
    g_autoptr(GPtrArray) accesses = accesses_within(work, member->kernel.launch);
    FOR_EACH(Access, access, accesses) {
        if (access == producer->store)
            continue;
        if (!access->is_certain || !access->address.root || have_same_root(access, producer->store))
            return false;
        const Node *declaration = facts_of(work->facts, access->address.root)->declaration;
        if (access->is_write && contains_node(body, access->node) && !contains_node(body, declaration))
            return false;
    }
    return loops == producer->count && !may_overwrite(producer);
}

// With a constant stride, `-1` is the level below and not the top of the previous column.
static Polynomial nearest_quotient(Polynomial dividend, Polynomial stride, Polynomial *rest) {
    int64_t divisor = 0;
    if (!is_constant_polynomial(stride, &divisor))
        return polynomial_divide(dividend, stride, rest);
    const Monomial *last = dividend.count > 0 ? &dividend.terms[dividend.count - 1] : NULL;
    int64_t constant = last && last->degree == 0 ? last->coefficient : 0,
            whole = llround((double)constant / (double)divisor);
    Polynomial quotient = polynomial_divide(plus(dividend, -constant), stride, rest);
    *rest = plus(*rest, constant - whole * divisor);
    return plus(quotient, whole);
}

// Finds the iteration that stores what the access reads.
static bool find_iteration(const Producer *producer, const Access *read, Polynomial *counters) {
    if (!is_plain(read) || read->address.element != read->lvalue ||
        !types_equal(read->lvalue->type, producer->store->lvalue->type))
        return false;
    Polynomial rest = polynomial_subtract(read->address.offset, producer->base);
    g_autoptr(GPtrArray) atoms = atoms_in(rest);
    FOR_EACH(Atom, atom, atoms)
        if (atom->kind == ATOM_VARYING)
            return false;
    for (int n = 0; n < producer->count; n++) {
        counters[n] = nearest_quotient(rest, producer->strides[n], &rest);
        if (!is_surely_natural(polynomial_subtract(counters[n], producer->loops[n].low), read->context) ||
            !is_surely_natural(polynomial_subtract(producer->loops[n].high, counters[n]), read->context))
            return false;
    }
    return rest.count == 0;
}

static void add_objects(GHashTable *needed, const Access *access) {
    if (access->is_read && is_host_memory(&access->address))
        g_hash_table_add(needed, objects_of_lvalue(access->lvalue));
}

static void add_uncovered_reads(GHashTable *needed, Run *run) {
    Work work = survey_run(run);
    g_autoptr(GHashTable) producers =
        g_hash_table_new(NULL, NULL); // of each root's latest writer, if it is one
    FOR_EACH(Member, member, run->members) {
        g_autoptr(GPtrArray) accesses = accesses_within(&work, member->kernel.launch);
        Polynomial counters[MAX_AXES] = {0};
        FOR_EACH(Access, access, accesses) {
            const Producer *latest = g_hash_table_lookup(producers, access->address.root);
            if (access->is_read && !(latest && find_iteration(latest, access, counters)))
                add_objects(needed, access);
        }
        Producer *producer = ARENA_NEW(Producer);
        bool is_producer = find_store(&work, member, producer);
        FOR_EACH(Access, access, accesses)
            if (access->is_write && is_shared_memory(access))
                g_hash_table_insert(producers, access->address.root, is_producer ? producer : NULL);
    }
}

GHashTable *find_needed_objects(const Program *program, GPtrArray *runs, GPtrArray *exposed) {
    GHashTable *needed = sets_read_on_host(program);
    FOR_EACH(Region, region, exposed) {
        FOR_EACH(Access, access, region->binding->survey.accesses)
            add_objects(needed, access);
        FOR_EACH_NODE(node, region->prologue)
            if (is_call_of(node, "hybridc_peek"))
                g_hash_table_add(needed, objects_of_pointer(node->children[2]));
    }
    FOR_EACH(Run, run, runs)
        add_uncovered_reads(needed, run);
    return needed;
}

static bool changes_inputs(const Work *work, const Member *producer, const Member *later) {
    g_autoptr(GPtrArray) accesses = accesses_within(work, producer->kernel.launch);
    FOR_EACH(Access, access, accesses)
        if (is_shared_memory(access) && writes_to(work, later, access->address.root))
            return true;
    return false;
}

static bool may_alias_temporary(GPtrArray *accesses, const Access *store) {
    GPtrArray *objects = objects_of_lvalue(store->lvalue);
    FOR_EACH(Access, access, accesses)
        if (is_shared_memory(access) && !have_same_root(access, store) &&
            may_share_memory(objects, objects_of_lvalue(access->lvalue)))
            return true;
    return false;
}

// The block at whose start the value can be computed; NULL if the read stands in a part of an expression.
static Node *home_of(const Access *read) {
    const Node *owner = read->context ? read->context->node : NULL;
    for (int n = 0; owner && is_statement(owner) && n < owner->count; n++)
        if (owner->children[n] && owner->children[n]->kind == NODE_BLOCK &&
            contains_node(owner->children[n], read->node))
            return read->context->has_jumps ? NULL : owner->children[n];
    return NULL;
}

// Lists the later reads of the field, and sets the member's reach. Returns why they cannot be served.
static const char *find_reads(const Work *work, const Run *run, guint number, const Producer *producer,
                              GPtrArray *reads) {
    Member *member = run->members->pdata[number];
    const char *obstacle = NULL;
    for (guint n = number + 1; n < run->members->len; n++) {
        const Member *later = run->members->pdata[n];
        g_autoptr(GPtrArray) accesses = accesses_within(work, later->kernel.launch);
        if (changes_inputs(work, member, later) || may_alias_temporary(accesses, producer->store))
            obstacle = "its inputs, or itself, may change before it is read";
        if (mentions(later->kernel.launch, later->region->log) ||
            mentions(later->kernel.launch, later->region->iteration))
            obstacle = "a region that prints or stops would have to be merged";
        Polynomial counters[MAX_AXES] = {0};
        FOR_EACH(Access, access, accesses) {
            if (!have_same_root(access, producer->store) || !access->is_read)
                continue;
            if (obstacle || !find_iteration(producer, access, counters) || !home_of(access))
                return obstacle ? obstacle : "a read may not be of an element that this region sets";
            g_ptr_array_add(reads, access);
            member->reach = n;
        }
    }
    return NULL;
}

static bool are_one_instance(const Access *a, const Access *b) {
    return home_of(a) == home_of(b) && polynomials_equal(a->address.offset, b->address.offset);
}

static int count_instances(GPtrArray *reads) {
    int count = 0;
    FOR_EACH(Access, read, reads) {
        guint first = 0;
        while (!are_one_instance(reads->pdata[first], read))
            first++;
        count += first == read_index;
    }
    return count;
}

static Node *without_loops(Node *node, G_GNUC_UNUSED void *context) {
    return node->kind == NODE_FOR        ? node->children[FOR_BODY]
           : node->kind == NODE_PARALLEL ? node->children[0]
                                         : node;
}

// The member's code for the iteration that the read needs, with `value` in place of the element.
static Node *instance_for(const Member *member, const Producer *producer, const Access *read,
                          Variable *value) {
    Polynomial counters[MAX_AXES] = {0};
    find_iteration(producer, read, counters);
    Node *code = replace_equal(node_copy(member->kernel.launch->children[0]), producer->store->lvalue,
                               make_variable(value));
    code = rewrite(code, without_loops, NULL);
    for (int n = 0; n < producer->count; n++)
        code = replace_equal(
            code, make_variable(producer->loops[n].counter),
            make_cast(producer->loops[n].counter->type, level_node(&producer->loops[n], counters[n])));
    return renamed_copy(code);
}

static void serve_reads(const Member *member, const Producer *producer, GPtrArray *reads) {
    g_autoptr(GPtrArray) homes = g_ptr_array_new();
    FOR_EACH(Access, read, reads)
        g_ptr_array_add(homes, home_of(read));
    for (guint n = reads->len; n-- > 0;) {
        const Access *read = reads->pdata[n];
        if (read->node->kind == NODE_VARIABLE)
            continue;
        Node *code = make_block();
        Variable *value =
            declare_in(code, access_name(producer->store), make_zero(producer->store->lvalue->type));
        node_append(code, instance_for(member, producer, read, value));
        prepend_all(homes->pdata[n], code);
        FOR_EACH(Access, same, reads)
            if (homes->pdata[same_index] == homes->pdata[n] &&
                polynomials_equal(same->address.offset, read->address.offset))
                *same->node = *located(make_variable(value), same->node->location);
    }
}

static const char *obstacle_to(const Work *work, const Run *run, guint number, const Producer *producer,
                               GPtrArray *reads) {
    const Member *member = run->members->pdata[number];
    g_autoptr(GPtrArray) own = accesses_within(work, member->kernel.launch);
    const char *obstacle = may_alias_temporary(own, producer->store)
                               ? "it may be one of its own inputs"
                               : find_reads(work, run, number, producer, reads);
    int instances = count_instances(reads),
        cost = cost_of(producer->store->context->node->children[FOR_BODY]);
    if (!obstacle && (instances > MOST_INSTANCES || (instances - 1) * cost > MOST_REPEATED_COST))
        obstacle = "computing it for each read would cost more";
    return obstacle;
}

static void absorb(Run *run, guint number, GHashTable *needed) {
    Member *member = run->members->pdata[number];
    Work work = survey_run(run);
    Producer producer;
    if (!find_store(&work, member, &producer) || !is_pointwise(&work, member, &producer))
        return;
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    const char *obstacle = obstacle_to(&work, run, number, &producer, reads),
               *name = access_name(producer.store);
    if (!obstacle && reads->len > 0 && any_shares_memory(needed, objects_of_lvalue(producer.store->lvalue)))
        obstacle = "other code may read it";
    if (obstacle)
        remark(ABOUT(member), producer.store->lvalue->location, "'%s' is stored: %s", name, obstacle);
    if (obstacle || reads->len == 0) {
        member->reach = number;
        return;
    }
    remark(ABOUT(member), producer.store->lvalue->location,
           "'%s' is computed where later regions read it, and never stored", name);
    serve_reads(member, &producer, reads);
    member->is_absorbed = true;
}

// From the last to the first, so that each is copied once into the kernel that is left.
void absorb_producers(Run *run, GHashTable *needed) {
    for (guint n = run->members->len - 1; n-- > 0;)
        absorb(run, n, needed);
}

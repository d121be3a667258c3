// Joins the sweeps of a scheme in one loop; see march.h. Unlike `fuse` it copies no body, since it guards
// each sweep by its own range, and it follows arrays with a row for each species. So it suits schemes of any
// size.
//
// Legal if each array that two sweeps share is used at fixed distances from their levels, so that lags keep
// the order of its accesses, and if the statements between the sweeps can go first.
#include "optimise/march.h"

#include "ir/jumps.h"

enum { MOST_SPECIES = 8, MOST_SPECIES_NODES = 20000, LONGEST_LAG = 3, UNRELATED = INT32_MIN };

bool is_short_sweep(const Sweep *sweep) {
    int64_t span = 0;
    return is_constant_polynomial(span_of(sweep), &span) && span < MOST_SPECIES;
}

static bool holds_long_sweep(const Work *work, const Node *block) {
    for (int n = 0; n < block->count; n++) {
        Sweep sweep;
        if (find_sweep(work, block->children[n], &sweep) &&
            (!is_short_sweep(&sweep) || holds_long_sweep(work, sweep.body)))
            return true;
    }
    return false;
}

// `for (species) for (level)` becomes a sweep for each species.
static bool unroll_species(Work *work, Node *block) {
    Node *statements = make_block();
    bool has_changed = false;
    for (int n = 0; n < block->count; n++) {
        Sweep sweep;
        int64_t span = 0;
        if (!find_sweep(work, block->children[n], &sweep) || !is_short_sweep(&sweep) ||
            !holds_long_sweep(work, sweep.body) || has_inner_jumps(work->kernel->launch, sweep.body) ||
            !is_constant_polynomial(span_of(&sweep), &span) ||
            span * node_count(sweep.body) > MOST_SPECIES_NODES) {
            node_append(statements, block->children[n]);
            continue;
        }
        for (int64_t trip = 0; trip <= span; trip++)
            append_all(statements, instance_of(&sweep, level_node(&sweep, plus(first_level(&sweep),
                                                                               trip * sweep.direction))));
        has_changed = true;
    }
    if (has_changed) {
        block->children = statements->children;
        block->count = statements->count;
    }
    return has_changed;
}

static Leg *leg_at(const March *march, int position) {
    Sweep sweep;
    if (!find_sweep(march->work, march->block->children[position], &sweep) || is_short_sweep(&sweep) ||
        is_barrier(sweep.body) || !is_uniform_polynomial(sweep.low) || !is_uniform_polynomial(sweep.high))
        return NULL;
    g_autoptr(GPtrArray) accesses = accesses_within(march->work, sweep.context->node);
    FOR_EACH(Access, access, accesses)
        if (!access->address.root || !lies_in(access->context, sweep.context))
            return NULL;
    if (accesses->len == 0)
        return NULL;
    Leg *leg = ARENA_NEW(Leg);
    *leg = (Leg){.sweep = sweep, .position = position, .accesses = g_steal_pointer(&accesses)};
    FOR_EACH(Access, access, leg->accesses)
        g_hash_table_insert(march->leg_of, access, leg);
    return leg;
}

// How far ahead of its level a leg goes in an array, and how far behind, for any access and for stores.
typedef struct {
    int64_t least[2], most[2];
} Extent;

static Extent extent_in(const March *march, const Ladder *ladder, const Leg *leg) {
    Extent extent = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    FOR_EACH(Access, access, ladder->accesses) {
        if (g_hash_table_lookup(march->leg_of, access) != leg)
            continue;
        int64_t distance = ladder->is_regular ? march->direction * distance_of(march, ladder, access) : 0;
        for (int n = 0; n <= access->is_write; n++) {
            extent.least[n] = MIN(extent.least[n], distance);
            extent.most[n] = MAX(extent.most[n], distance);
        }
    }
    return extent;
}

// By how many steps the later leg must lag the earlier at least; more than LONGEST_LAG if nothing will do.
static int64_t lag_between(const March *march, const Leg *earlier, const Leg *later, const char **array) {
    int64_t lag = UNRELATED;
    FOR_EACH(Ladder, ladder, march->ladders) {
        Extent b = extent_in(march, ladder, later);
        if (b.most[0] == INT32_MIN)
            continue;
        Extent a = extent_in(march, ladder, earlier);
        int64_t needed = MAX(b.most[0] - a.least[1], b.most[1] - a.least[0]);
        if (needed < -INT16_MAX)
            continue;
        lag = MAX(lag, has_distinct_levels(march, ladder) ? needed : LONGEST_LAG + 1);
        if (lag > LONGEST_LAG) {
            *array = ladder->address.root->name;
            break;
        }
    }
    return lag;
}

// The ranges may differ by constants, and one may start at a level that only the host knows.
static bool has_like_range(const March *march, const Leg *leg) {
    const Sweep *first = &((Leg *)march->legs->pdata[0])->sweep;
    int64_t difference = 0;
    return leg->sweep.direction == march->direction &&
           is_constant_polynomial(polynomial_subtract(leg->sweep.high, first->high), &difference) &&
           is_constant_polynomial(first->low, &difference) && llabs(difference) <= FEW_LEVELS;
}

static bool may_join(const March *march, Leg *leg) {
    if (!has_like_range(march, leg))
        return false;
    int64_t lag = UNRELATED;
    FOR_EACH(Leg, earlier, march->legs) {
        const char *array = NULL;
        int64_t behind = lag_between(march, earlier, leg, &array);
        if (array) {
            remark(march->work, leg->sweep.context->node->location,
                   "this loop cannot march with that at line %d, because of '%s'",
                   earlier->sweep.context->node->location.line, array);
            return false;
        }
        lag = behind == UNRELATED ? lag : MAX(lag, earlier->lag + behind);
    }
    leg->lag = lag == UNRELATED ? 0 : lag;
    return true;
}

static bool may_go_first(const March *march, Node *statement) {
    Effects effects = effects_of(march->work, statement);
    g_autoptr(GPtrArray) accesses = effects.accesses;
    FOR_EACH(Leg, leg, march->legs)
        if (must_precede(march->work, &(Effects){leg->sweep.context->node, leg->accesses, false}, &effects))
            return false;
    return true;
}

// Those before the heaviest leg run as late as they can, so that what they compute need not wait in
// registers.
static void delay_producers(const March *march) {
    guint heaviest = 0;
    FOR_EACH(Leg, leg, march->legs)
        heaviest =
            leg->accesses->len > ((Leg *)march->legs->pdata[heaviest])->accesses->len ? leg_index : heaviest;
    for (guint n = heaviest; n-- > 0;) {
        Leg *leg = march->legs->pdata[n];
        int64_t latest = INT32_MAX;
        for (guint other = n + 1; other < march->legs->len; other++) {
            const Leg *later = march->legs->pdata[other];
            int64_t behind = lag_between(march, leg, later, &(const char *){NULL});
            latest = behind == UNRELATED ? latest : MIN(latest, later->lag - behind);
        }
        leg->lag = latest == INT32_MAX ? leg->lag : latest;
    }
    int64_t origin = ((Leg *)march->legs->pdata[heaviest])->lag;
    FOR_EACH(Leg, leg, march->legs)
        leg->lag -= origin;
}

// The step at which a leg is at its lowest or its highest level.
static Polynomial step_of(const March *march, const Leg *leg, Polynomial level) {
    return plus(level, march->direction * leg->lag);
}

// Code that counts from 1 shows it by its subscripts. Any other may start at 0.
static int64_t lowest_start(const March *march, const Leg *leg) {
    FOR_EACH(Ladder, ladder, march->ladders)
        FOR_EACH(Access, access, ladder->accesses)
            if (ladder->is_regular && !ladder->address.is_pointee &&
                g_hash_table_lookup(march->leg_of, access) == leg && distance_of(march, ladder, access) < 0 &&
                access->context == leg->sweep.context)
                return 1;
    return 0;
}

static bool find_range(March *march) {
    int64_t lowest = INT32_MAX, low = 0, excess = 0;
    Polynomial highest = {0};
    FOR_EACH(Leg, leg, march->legs) {
        if (!is_constant_polynomial(leg->sweep.low, &low)) {
            low = lowest_start(march, leg);
            if (!promise_bound(march->work, plus(leg->sweep.low, -low)))
                return false;
        }
        lowest = MIN(lowest, low + march->direction * leg->lag);
        Polynomial high = step_of(march, leg, leg->sweep.high);
        if (leg_index == 0 ||
            (is_constant_polynomial(polynomial_subtract(high, highest), &excess) && excess > 0))
            highest = high;
    }
    march->ends[march->direction < 0] = polynomial_constant(lowest);
    march->ends[march->direction > 0] = highest;
    return true;
}

static Node *range_test(const March *march, const Leg *leg, Variable *step) {
    Node *test = NULL;
    for (int is_high = 0; is_high < 2; is_high++) {
        Polynomial end = step_of(march, leg, is_high ? leg->sweep.high : leg->sweep.low);
        if (polynomials_equal(end, march->ends[is_high == (march->direction > 0)]))
            continue;
        Node *part = make_binary(is_high ? OP_LESS_EQUAL : OP_GREATER_EQUAL, make_variable(step),
                                 level_node(&leg->sweep, end));
        test = test ? make_binary(OP_AND, test, part) : part;
    }
    return test;
}

static Node *one_step(const March *march, Variable *step, const WindowCode *code) {
    Node *body = code->top, *guarded = NULL;
    FOR_EACH(Leg, leg, march->legs) {
        Node *test = range_test(march, leg, step);
        if (!test || !guarded || !nodes_equal(guarded->children[IF_CONDITION], test)) {
            guarded = test ? make_if(test, make_block(), NULL) : NULL;
            if (guarded)
                node_append(body, guarded);
        }
        node_append(guarded ? guarded->children[IF_THEN] : body,
                    instance_of(&leg->sweep, displaced(step, -march->direction * leg->lag)));
    }
    append_all(body, code->bottom);
    return body;
}

// The loop takes the place of the last leg, so the statements between the legs come before it.
static void join_legs(March *march) {
    WindowCode code = {make_block(), make_block()};
    FOR_EACH(Ladder, ladder, march->ladders)
        slide_window(march, ladder, &code);
    const Leg *last = march->legs->pdata[march->legs->len - 1];
    Variable *step = new_counter(&last->sweep);
    Node *loop =
        make_sweep(step, level_node(&last->sweep, march->ends[0]), level_node(&last->sweep, march->ends[1]),
                   march->direction, one_step(march, step, &code));
    Location location = ((Leg *)march->legs->pdata[0])->sweep.context->node->location;
    remark(march->work, location, "this loop and %u more march through the levels together",
           march->legs->len - 1);
    FOR_EACH(Leg, leg, march->legs)
        march->block->children[leg->position] = leg == last ? located(loop, location) : make_block();
}

static bool march_from(March *march, GPtrArray *legs, guint first) {
    g_ptr_array_set_size(march->legs, 0);
    g_ptr_array_add(march->legs, legs->pdata[first]);
    march->direction = ((Leg *)legs->pdata[first])->sweep.direction;
    ((Leg *)legs->pdata[first])->lag = 0;
    for (guint n = first + 1; n < legs->len; n++) {
        Leg *leg = legs->pdata[n];
        bool is_reached = true;
        for (int position = ((Leg *)legs->pdata[n - 1])->position + 1; is_reached && position < leg->position;
             position++)
            is_reached = may_go_first(march, march->block->children[position]);
        if (!is_reached || !may_join(march, leg))
            break;
        g_ptr_array_add(march->legs, leg);
    }
    if (march->legs->len < 2)
        return false;
    delay_producers(march);
    if (!find_range(march))
        return false;
    join_legs(march);
    return true;
}

static void free_accesses(gpointer leg) {
    g_ptr_array_unref(((Leg *)leg)->accesses);
}

static bool march_in(Work *work, Node *block) {
    g_autoptr(GPtrArray) legs = g_ptr_array_new_with_free_func(free_accesses);
    g_autoptr(GPtrArray) joined = g_ptr_array_new();
    g_autoptr(GHashTable) leg_of = g_hash_table_new(NULL, NULL);
    March march = {.work = work, .block = block, .legs = joined, .leg_of = leg_of};
    for (int n = 0; n < block->count; n++) {
        Leg *leg = leg_at(&march, n);
        if (leg)
            g_ptr_array_add(legs, leg);
    }
    if (legs->len < 2 || has_inner_jumps(work->kernel->launch, block))
        return false;
    g_autoptr(GPtrArray) ladders = march.ladders = find_ladders(&march, legs);
    for (guint first = 0; first + 1 < legs->len; first++)
        if (march_from(&march, legs, first))
            return true;
    return false;
}

static bool change_first_block(Work *work, bool (*change)(Work *, Node *)) {
    FOR_EACH_NODE(node, work->kernel->launch)
        if (node->kind == NODE_BLOCK && change(work, node))
            return true;
    return false;
}

void march_sweeps(Work *work) {
    if (!setting(work->region, work->kernel, "march", work->region->is_block_code))
        return;
    while (change_first_block(work, unroll_species) || change_first_block(work, open_branch) ||
           change_first_block(work, march_in)) {
        tidy(work->kernel->launch);
        resurvey(work);
    }
}

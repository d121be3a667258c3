// Fuses the sweeps of a block that use the same arrays, so that a value is used while it is in a register.
//
// Legal if they can run in one direction, the second at most two levels behind, without any element being
// touched in a new order; and if each statement between them can move before or after both. Levels that
// only one of them visits are peeled off. Pairs that share a local array go first, since fusing may remove
// it.
#include "ir/jumps.h"
#include "optimise/order.h"

enum { MOST_LAG = 2, MOST_ARRAYS = 40, FURTHEST_PARTNER = 12 };

typedef enum { SHARES_NOTHING, SHARES_INPUT, SHARES_OUTPUT, SHARES_LOCAL } Affinity;

// What a sweep does with an array that it goes through.
typedef struct {
    const Access *access; // the first
    bool is_written, is_per_thread;
} Use;

typedef struct {
    Sweep sweep;
    GArray *uses; // of Use
} Candidate;

// A pair that cannot be fused. Fusing either loop replaces its node.
typedef struct {
    const Node *first, *second;
    guint gap;
} Refusal;

typedef struct {
    Node *block;
    GArray *candidates; // all that the block has
    Sweep first, second;
    GPtrArray *first_accesses, *second_accesses;
    int direction, lag;
} Pair;

static bool follows(const Access *access, const Sweep *sweep) {
    return has_atom(access->address.offset, sweep->context->counter);
}

static Use *use_of(GArray *uses, const Access *access) {
    for (guint n = 0; n < uses->len; n++)
        if (have_same_root(g_array_index(uses, Use, n).access, access))
            return &g_array_index(uses, Use, n);
    return NULL;
}

static GArray *uses_in(const Work *work, const Sweep *sweep) {
    GArray *uses = g_array_new(false, false, sizeof(Use));
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep->body);
    FOR_EACH(Access, access, accesses) {
        if (!follows(access, sweep))
            continue;
        if (!use_of(uses, access))
            g_array_append_vals(uses, &(Use){.access = access}, 1);
        Use *use = use_of(uses, access);
        use->is_written |= access->is_write;
        use->is_per_thread = use->is_per_thread || is_per_thread(access);
    }
    return uses;
}

static Affinity affinity_of(const Candidate *first, const Candidate *second) {
    Affinity best = SHARES_NOTHING;
    guint arrays = second->uses->len;
    for (guint n = 0; n < first->uses->len; n++) {
        const Use *a = &g_array_index(first->uses, Use, n), *b = use_of(second->uses, a->access);
        arrays += !b;
        Affinity affinity = !b                               ? SHARES_NOTHING
                            : !a->access->address.is_pointee ? (a->is_written ? SHARES_LOCAL : SHARES_OUTPUT)
                            : a->is_written || b->is_written ? SHARES_OUTPUT
                            : a->is_per_thread               ? SHARES_INPUT
                                                             : SHARES_NOTHING;
        best = MAX(best, affinity);
    }
    return arrays <= MOST_ARRAYS ? best : SHARES_NOTHING;
}

// How many levels the second sweep must stay behind; more than MOST_LAG if none will do.
static int64_t lag_for(Work *work, const Pair *pair, int direction) {
    int64_t lag = 0;
    FOR_EACH(Access, a, pair->first_accesses)
        FOR_EACH(Access, b, pair->second_accesses) {
            Track first, second;
            int64_t distance = 0;
            if (!may_interfere(work, a, b))
                continue;
            if (match_track(work, &pair->first, a, &first) && match_track(work, &pair->second, b, &second)) {
                if (find_distance(&first, &second, &distance)) {
                    lag = CLAMP(direction * distance, lag, MOST_LAG + 1);
                    continue;
                }
                if (are_separate(&first, &second, plus(span_of(&pair->first), 2LL * FEW_LEVELS)))
                    continue;
            }
            if (!are_apart(work, a, b))
                return MOST_LAG + 1;
        }
    return lag;
}

static bool may_run(const Work *work, const Sweep *sweep, int direction) {
    return sweep->direction == direction || !carried_dependence(work, sweep);
}

static bool uses_results(const Work *work, const Pair *pair, const Sweep *sweep) {
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep->body);
    FOR_EACH(Access, store, pair->second_accesses)
        FOR_EACH(Access, access, accesses)
            if (store->is_write && follows(store, &pair->second) && have_same_root(store, access))
                return true;
    return false;
}

// Fusing may fix the order of sweeps that were free, so they take that of the recurrence which needs their
// results, or else of the one before them.
static int preferred_direction(const Work *work, const Pair *pair) {
    int direction = pair->first.direction;
    bool is_past = false;
    for (guint n = 0; n < pair->candidates->len; n++) {
        const Sweep *sweep = &g_array_index(pair->candidates, Candidate, n).sweep;
        if (is_past ? uses_results(work, pair, sweep) && carried_dependence(work, sweep)
                    : sweep->direction != direction && carried_dependence(work, sweep)) {
            direction = sweep->direction;
            if (is_past)
                break;
        }
        is_past |= sweep->context == pair->second.context;
    }
    return direction;
}

static bool choose_direction(Work *work, Pair *pair) {
    for (int n = 0, direction = preferred_direction(work, pair); n < 2; n++, direction = -direction)
        if (may_run(work, &pair->first, direction) && may_run(work, &pair->second, direction)) {
            pair->direction = direction;
            pair->lag = (int)lag_for(work, pair, direction);
            if (pair->lag <= MOST_LAG)
                return true;
        }
    return false;
}

// Rewrites the block so that both loops cover the same range. Returns false if they cannot.
static bool align(Work *work, const Pair *pair, Node **first, Node **second) {
    int64_t shift = (int64_t)pair->direction * pair->lag, low = 0, high = 0;
    if (!is_constant_polynomial(plus(polynomial_subtract(pair->second.low, pair->first.low), shift), &low) ||
        !is_constant_polynomial(plus(polynomial_subtract(pair->second.high, pair->first.high), shift),
                                &high) ||
        llabs(low) + llabs(high) > FEW_LEVELS)
        return false;
    Polynomial common = plus(span_of(&pair->first), 1 - MAX(low, 0) - MAX(-high, 0));
    if ((low != 0 || high != 0) && !promise_natural(work, common))
        return false;
    Node *statements = make_block();
    for (int n = 0; n < pair->block->count; n++) {
        Node *statement = pair->block->children[n];
        if (statement == pair->first.context->node)
            *first = append_peeled(statements, pair->first, pair->direction, MAX(low, 0), MAX(-high, 0));
        else if (statement == pair->second.context->node)
            *second = append_peeled(statements, pair->second, pair->direction, MAX(-low, 0), MAX(high, 0));
        else
            node_append(statements, statement);
    }
    pair->block->children = statements->children;
    pair->block->count = statements->count;
    return true;
}

static int position_in(const Node *block, const Node *statement) {
    int position = 0;
    while (position < block->count && block->children[position] != statement)
        position++;
    return position;
}

// Sorts the statements between the loops into those that can go first, and those that wait for the first
// loop.
static bool clear_between(const Work *unaligned, const Node *block, int first, int second, Node *before,
                          Node *after) {
    g_auto(Survey) survey = survey_tree(unaligned->kernel->launch);
    Work aligned = *unaligned, *work = &aligned;
    aligned.survey = survey;
    aligned.facts = survey.facts;
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(Effects));
    Effects loop = effects_of(work, block->children[first]);
    g_array_append_val(waiting, loop);
    for (int n = first + 1; n <= second; n++) {
        Effects effects = effects_of(work, block->children[n]);
        bool waits = false;
        for (guint earlier = n == second; earlier < waiting->len && !waits; earlier++)
            waits = must_precede(work, &g_array_index(waiting, Effects, earlier), &effects);
        if (n == second)
            return !waits;
        node_append(waits ? after : before, effects.statement);
        if (waits)
            g_array_append_val(waiting, effects);
    }
    return false;
}

static bool join(Work *work, const Pair *pair, Node *first, Node *second) {
    Node *block = pair->block, *statements = make_block(), *after = make_block();
    int start = position_in(block, first), end = position_in(block, second);
    for (int n = 0; n < start; n++)
        node_append(statements, block->children[n]);
    if (end > start + 1 && !clear_between(work, block, start, end, statements, after))
        return false;
    Variable *counter = first->children[FOR_START]->variable,
             *follower = second->children[FOR_START]->variable;
    Node *level = make_cast(follower->type, displaced(counter, (int64_t)-pair->direction * pair->lag));
    first->children[FOR_BODY] = make_sequence(
        first->children[FOR_BODY], replace_equal(second->children[FOR_BODY], make_variable(follower), level));
    first->children[FOR_BODY]->is_implicit = false;
    node_append(statements, first);
    append_all(statements, after);
    for (int n = end + 1; n < block->count; n++)
        node_append(statements, block->children[n]);
    block->children = statements->children;
    block->count = statements->count;
    return true;
}

// Leaves the block as it was, and returns why, if it fails.
static const char *fuse_pair(Work *work, Pair *pair) {
    if (is_barrier(pair->first.body) || is_barrier(pair->second.body))
        return "one of them prints, allocates or may stop";
    if (!choose_direction(work, pair))
        return "this one needs levels that the other has not reached";
    Node original = *pair->block, *first = NULL, *second = NULL;
    if (!align(work, pair, &first, &second))
        return "their ranges differ";
    if (join(work, pair, first, second))
        return NULL;
    *pair->block = original;
    return "a statement between them must stay there";
}

static bool try_pair(Work *work, Pair *pair) {
    g_autoptr(GPtrArray) first_accesses = pair->first_accesses = accesses_within(work, pair->first.body);
    g_autoptr(GPtrArray) second_accesses = pair->second_accesses = accesses_within(work, pair->second.body);
    GPtrArray *promises = work->region->binding->promises;
    guint promised = promises->len;
    const char *obstacle = fuse_pair(work, pair);
    Location location = pair->second.context->node->location, other = pair->first.context->node->location;
    if (obstacle) {
        g_ptr_array_set_size(promises, (int)promised);
        remark(work, location, "this loop is not fused with that at line %d: %s", other.line, obstacle);
    } else {
        remark(work, location, "this loop is fused with that at line %d", other.line);
    }
    return !obstacle;
}

static void clear_candidate(gpointer candidate) {
    g_array_unref(((Candidate *)candidate)->uses);
}

static bool is_refused(GArray *refusals, Refusal pair) {
    for (guint n = 0; n < refusals->len; n++) {
        const Refusal *known = &g_array_index(refusals, Refusal, n);
        if (known->first == pair.first && known->second == pair.second && known->gap == pair.gap)
            return true;
    }
    return false;
}

static bool fuse_in_block(Work *work, Node *block, Affinity wanted, GArray *refusals) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (int n = 0; n < block->count; n++) {
        Sweep sweep;
        if (find_sweep(work, block->children[n], &sweep))
            g_array_append_vals(candidates, &(Candidate){sweep, uses_in(work, &sweep)}, 1);
    }
    if (candidates->len < 2 || has_inner_jumps(work->kernel->launch, block))
        return false;
    for (guint gap = 1; gap <= FURTHEST_PARTNER; gap++)
        for (guint n = 0; n + gap < candidates->len; n++) {
            const Candidate *first = &g_array_index(candidates, Candidate, n), *second = first + gap;
            Pair pair = {
                .block = block, .candidates = candidates, .first = first->sweep, .second = second->sweep};
            Refusal refusal = {first->sweep.context->node, second->sweep.context->node, gap};
            if (affinity_of(first, second) != wanted || is_refused(refusals, refusal))
                continue;
            if (try_pair(work, &pair))
                return true;
            g_array_append_val(refusals, refusal);
        }
    return false;
}

static bool fuse_first(Work *work, GArray *refusals) {
    for (Affinity wanted = SHARES_LOCAL; wanted > SHARES_NOTHING; wanted--)
        FOR_EACH_NODE(node, work->kernel->launch)
            if (node->kind == NODE_BLOCK && fuse_in_block(work, node, wanted, refusals))
                return true;
    return false;
}

void fuse_loops(Work *work) {
    g_autoptr(GArray) refusals = g_array_new(false, false, sizeof(Refusal));
    while (fuse_first(work, refusals)) {
        tidy(work->kernel->launch);
        resurvey(work);
        simplify(work);
    }
}

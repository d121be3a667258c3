// Keeps the levels around a sweep's current one in scalars, so that each element is loaded once and stored
// once, and a value that the sweep has just stored is not loaded at all.
//
// Legal for a *window*: accesses to one array at fixed distances from the counter, which no other access in
// the loop may meet. Only levels between those that every iteration touches are loaded ahead of need.
#include "ir/jumps.h"
#include "optimise/order.h"

enum { WIDEST_WINDOW = 8, MOST_CARRIED = 16 };

// One level of a window. Places count in the sweep's direction, so the last is new in each iteration.
typedef struct {
    Variable *value;
    bool is_surely_written, is_written;
    bool is_read_first; // its value from before the iteration may be needed
} Place;

typedef struct {
    const Sweep *sweep;
    const Access *origin;
    Track track;
    int64_t first, last; // the distances from `origin`, in the sweep's direction
    Place places[WIDEST_WINDOW];
    GPtrArray *members;
} Window;

// What is added around a loop and around its body.
typedef struct {
    Node *before, *top, *bottom, *after;
} Additions;

static bool distance_in(const Work *work, const Window *window, const Access *access, int64_t *distance) {
    Track track;
    bool is_found = have_same_root(window->origin, access) && access->address.element == access->lvalue &&
                    access->lvalue->kind != NODE_VARIABLE && access->node->kind != NODE_COMBINE &&
                    match_track(work, window->sweep, access, &track) &&
                    find_distance(&window->track, &track, distance);
    *distance *= window->sweep->direction;
    return is_found;
}

static void find_extent(const Work *work, Window *window, GPtrArray *accesses) {
    FOR_EACH(Access, access, accesses) {
        int64_t distance = 0;
        if (access->context == window->sweep->context && distance_in(work, window, access, &distance) &&
            MAX(window->last, distance) - MIN(window->first, distance) < WIDEST_WINDOW) {
            window->first = MIN(window->first, distance);
            window->last = MAX(window->last, distance);
        }
    }
}

static void add_member(Window *window, Access *access, Place *place) {
    g_ptr_array_add(window->members, access);
    place->is_read_first |= access->is_read && !place->is_surely_written;
    place->is_written |= access->is_write;
    place->is_surely_written |= access->is_write && access->context == window->sweep->context;
}

// Returns false if an access outside the window may meet one inside.
static bool fill_window(const Work *work, Window *window, GPtrArray *accesses) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH(Access, access, accesses) {
        int64_t distance = 0;
        if (distance_in(work, window, access, &distance) && distance >= window->first &&
            distance <= window->last)
            add_member(window, access, &window->places[distance - window->first]);
        else
            g_ptr_array_add(others, access);
    }
    FOR_EACH(Access, other, others)
        FOR_EACH(Access, member, window->members) {
            Track track;
            if (may_interfere(work, member, other) &&
                !(have_same_root(member, other) && match_track(work, window->sweep, other, &track) &&
                  are_separate(&window->track, &track,
                               plus(span_of(window->sweep), window->last - window->first))))
                return false;
        }
    return true;
}

// The element at a place, when the counter is at `level`.
static Node *element_at(const Window *window, int place, Polynomial level) {
    Address address = window->origin->address;
    Polynomial levels = plus(level, (window->first + place) * window->sweep->direction);
    address.offset = polynomial_add(window->track.base, polynomial_multiply(window->track.stride, levels));
    return element_node(&address, window->origin->lvalue->location);
}

static Node *value_at(const Window *window, int place) {
    return make_variable(window->places[place].value);
}

static const char *place_name(const Window *window, int place, int current) {
    int64_t levels = (int64_t)(place - current) * window->sweep->direction;
    const char *name = access_name(window->origin), *side = levels > 0 ? "above" : "below";
    return levels == 0          ? arena_format("%s_here", name)
           : llabs(levels) == 1 ? arena_format("%s_%s", name, side)
                                : arena_format("%s_%lld_%s", name, llabs(levels), side);
}

// Such a place is stored after the loop, which may have been too short to set it.
static bool lies_between_stores(const Window *window, int place) {
    bool is_after = false, is_before = false;
    for (int other = 0; other < WIDEST_WINDOW; other++) {
        is_after |= other < place && window->places[other].is_surely_written;
        is_before |= other > place && window->places[other].is_surely_written;
    }
    return is_after && is_before && !window->places[place].is_surely_written;
}

// An element needs its old value unless it is set before it is read, on its way from `place` to the trailing
// one.
static bool needs_old_value(const Window *window, int place) {
    if (lies_between_stores(window, place))
        return true;
    for (; place >= 0; place--)
        if (window->places[place].is_read_first || window->places[place].is_written)
            return window->places[place].is_read_first || !window->places[place].is_surely_written;
    return false;
}

static void add_loads(const Work *work, Window *window, const Additions *additions) {
    int lead = (int)(window->last - window->first);
    Polynomial level = polynomial_of(work->facts, make_variable(window->sweep->counter));
    for (int place = 0; place <= lead; place++) {
        Variable *value = window->places[place].value =
            new_variable(place_name(window, place, (int)-window->first), window->origin->lvalue->type,
                         window->origin->lvalue->location);
        Node *old = needs_old_value(window, place)
                        ? element_at(window, place, place < lead ? first_level(window->sweep) : level)
                        : make_zero(value->type);
        node_append(place < lead ? additions->before : additions->top, make_declare(value, old));
    }
}

// Physics leaves most of some fields as they were, such as the rain in clear air. A heavy loop can afford to
// check.
static Node *unless_unchanged(const Work *work, const Window *window, const Additions *additions,
                              Node *store) {
    if (window->last > window->first || !window->places[0].is_read_first || !is_on_device(work->region) ||
        !is_host_memory(&window->origin->address) ||
        !types_equal(window->origin->lvalue->type, &type_double) ||
        !setting(work->region, work->kernel, "skip", cost_of(window->sweep->body) >= 2 * HEAVY_COST))
        return store;
    Variable *old = declare_in(additions->top, arena_format("%s_before", access_name(window->origin)),
                               value_at(window, 0));
    return make_if(make_call("hybridc_differ", &type_int, 2, make_variable(old), value_at(window, 0)),
                   make_block_of(store), NULL);
}

// An element is stored once, from the last place that sets it. One that is set only under a condition is
// stored there, since it may not be this thread's to store.
static void add_stores(const Work *work, const Window *window, const Additions *additions) {
    int lead = (int)(window->last - window->first), trailing = -1, leading = -1;
    Polynomial level = polynomial_of(work->facts, make_variable(window->sweep->counter));
    for (int place = 0; place <= lead; place++)
        if (window->places[place].is_surely_written) {
            trailing = trailing < 0 ? place : trailing;
            leading = place;
        }
    FOR_EACH(Access, access, window->members) {
        int64_t distance = 0;
        distance_in(work, window, access, &distance);
        int place = (int)(distance - window->first);
        *access->lvalue = *located(value_at(window, place), access->lvalue->location);
        if (access->is_write && (place < trailing || place > leading))
            *access->node = *make_comma(
                node_moved(access->node),
                make_assign(element_at(window, place, level), value_at(window, place))->children[0]);
    }
    if (trailing >= 0)
        node_append(additions->bottom, unless_unchanged(work, window, additions,
                                                        make_assign(element_at(window, trailing, level),
                                                                    value_at(window, trailing))));
    for (int place = trailing + 1; trailing >= 0 && place <= leading; place++)
        node_append(additions->after, make_assign(element_at(window, place, last_level(window->sweep)),
                                                  value_at(window, place - 1)));
    for (int place = 0; place < lead; place++)
        node_append(additions->bottom, make_assign(value_at(window, place), value_at(window, place + 1)));
}

// Levels that are only read can be loaded again, which beats running out of registers.
static bool is_worth_it(const Window *window, const Additions *additions) {
    bool is_written = false;
    for (int place = 0; place <= window->last - window->first; place++)
        is_written |= window->places[place].is_written;
    return (is_written || additions->before->count + window->last - window->first <= MOST_CARRIED) &&
           window->members->len > 1 && (window->last > window->first || window->places[0].is_written);
}

static bool carry_window(const Work *work, const Sweep *sweep, Access *origin, GPtrArray *accesses,
                         const Additions *additions) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Window window = {.sweep = sweep, .origin = origin, .members = members};
    const Node *declaration =
        origin->address.root ? facts_of(work->facts, origin->address.root)->declaration : NULL;
    if (origin->context != sweep->context || origin->lvalue->kind == NODE_VARIABLE ||
        !is_arithmetic(origin->lvalue->type) || origin->address.element != origin->lvalue ||
        origin->node->kind == NODE_COMBINE || !match_track(work, sweep, origin, &window.track) ||
        (declaration && contains_node(sweep->body, declaration)))
        return false;
    find_extent(work, &window, accesses);
    if (!fill_window(work, &window, accesses) || !is_worth_it(&window, additions))
        return false;
    remark(work, sweep->context->node->location, "this loop keeps %d of the levels of '%s' in registers",
           (int)(window.last - window.first + 1), access_name(origin));
    add_loads(work, &window, additions);
    add_stores(work, &window, additions);
    return true;
}

static bool carry_in(const Work *work, const Sweep *sweep) {
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep->body);
    Additions additions = {make_block(), make_block(), make_block(), make_block()};
    bool has_changed = false;
    FOR_EACH(Access, access, accesses)
        has_changed |= carry_window(work, sweep, access, accesses, &additions);
    prepend_all(sweep->body, additions.top);
    append_all(sweep->body, additions.bottom);
    if (additions.before->count > 0) {
        Node *loop = sweep->context->node;
        node_append(additions.before, node_moved(loop));
        append_all(additions.before, additions.after);
        *loop = *make_if(
            make_binary(OP_LESS_EQUAL, level_node(sweep, sweep->low), level_node(sweep, sweep->high)),
            additions.before, NULL);
    }
    return has_changed;
}

// Inner loops come later in the list, and go first.
void carry_values(Work *work) {
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    FOR_EACH(Context, loop, work->survey.contexts)
        if (loop->counter && !loop->parallel)
            g_ptr_array_insert(bodies, 0, loop->node);
    const Node *changed = NULL;
    FOR_EACH(Node, loop, bodies) {
        if (changed && contains_node(loop, changed)) { // what lies beside the changes is still as surveyed
            resurvey(work);
            changed = NULL;
        }
        Sweep sweep;
        if (find_sweep(work, loop, &sweep) && !is_barrier(sweep.body) &&
            !has_inner_jumps(work->kernel->launch, sweep.body) && carry_in(work, &sweep))
            changed = loop;
    }
}

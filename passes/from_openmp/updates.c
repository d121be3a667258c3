// OpenMP lets iterations meet in two places: under `atomic` or `critical`, and in a thread's own memory.
// Updates there become reductions, and the rest of a thread's own memory becomes scratch.
#include "from_openmp/from_openmp.h"

#include "analysis/accumulation.h"
#include "analysis/call_graph.h"
#include "analysis/dependence.h"
#include "analysis/points_to.h"
#include "explain/explain.h"
#include "host/teams.h"
#include "host/tokens.h"
#include "kernels/sharing.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"

// The accesses that a clause would claim.
typedef struct {
    Region *region;
    const Access *first; // a store
    Usage usage;
    Node *clause;
    ClauseItem *item;
    bool is_guarded, is_own;
} Group;

static guint location_hash(gconstpointer location) {
    return (guint)((const Location *)location)->line;
}

static gboolean is_same_place(gconstpointer first, gconstpointer second) {
    const Location *a = first, *b = second;
    return a->line == b->line && a->column == b->column && g_strcmp0(a->file, b->file) == 0;
}

static void add_guarded_places(GHashTable *places, const Unit *unit, Node *tree) {
    for (int index = tree->span.first; index < tree->span.last; index++)
        FOR_EACH_NODE(node, is_guard(token_at(unit, index)) ? statement_after(tree, index) : NULL)
            g_hash_table_add(places, &node->location);
}

// The locations of all that stands under a guard. Copies of the user's trees keep those.
static GHashTable *guarded_places(const Nest *nest) {
    GHashTable *places = g_hash_table_new(location_hash, is_same_place);
    g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
    add_guarded_places(places, nest->function->unit, nest->loop);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            add_guarded_places(places, callee->unit, callee->body);
    return places;
}

static bool is_among(GHashTable *places, const Location *location) {
    return g_hash_table_contains(places, location) ||
           (location->call && is_among(places, &location->call->location));
}

static Location location_of(const Access *access) {
    return access->node->location.file ? access->node->location : access->lvalue->location;
}

static Node *new_clause(ClauseItem *item, Node *target, Extent section, Location location) {
    Node *clause = node_new(NODE_CLAUSE, NULL, location, 3, target, section.low, section.count);
    clause->item = item;
    return clause;
}

// Returns whether all are at the place of the first.
static bool gather(Group *group, Node *target, bool is_scattered) {
    const Access *first = group->first;
    Usage *usage = &group->usage;
    *group->item = (ClauseItem){.target = node_copy(first->lvalue),
                                .target_text = access_name(first),
                                .member = member_of(first),
                                .is_scattered = is_scattered};
    group->clause = new_clause(group->item, target, (Extent){.count = is_scattered ? make_int(0) : NULL},
                               location_of(first));
    Section section = section_of(usage->facts, group->clause);
    bool is_one_place = true;
    g_ptr_array_set_size(usage->accesses, 0);
    FOR_EACH(Access, access, group->region->survey.accesses)
        if (lies_in(access->context, usage->loop) && may_lie_in(access, group->clause, &section) &&
            !reduction_of(usage->facts, access, access->context)) {
            g_ptr_array_add(usage->accesses, access);
            is_one_place &=
                access->address.is_exact && polynomials_equal(access->address.offset, first->address.offset);
        }
    return is_one_place;
}

static Group group_of(Region *region, Context *loop, const Access *store) {
    Facts *facts = region->survey.facts;
    Group group = {.region = region,
                   .first = store,
                   .usage = {facts, loop, store->address, g_ptr_array_new(), NULL},
                   .item = ARENA_NEW(ClauseItem)};
    Variable *root = store->address.root;
    bool is_fixed = root && is_arithmetic(store->lvalue->type) && has_uniform_address(facts, store->lvalue);
    if (!is_fixed || !gather(&group, for_host(facts, store->lvalue), false))
        gather(&group, root ? make_variable(root) : make_int(0), true);
    return group;
}

static Operator accumulation_of(const Access *store) {
    const Node *branch = store->context->node;
    bool is_chosen = branch->kind == NODE_IF && contains_node(branch->children[IF_THEN], store->node);
    return stored_lvalue(store->node) ? accumulation_in(store->node, is_chosen ? branch->children[0] : NULL)
                                      : OP_NONE;
}

// Whether the load lies in the store, or in a test that leads to it.
static bool serves(const Access *load, const Access *store) {
    bool is_inside = contains_node(store->node, load->node);
    for (const Context *branch = store->context; branch; branch = branch->outer)
        is_inside |=
            branch->node->kind == NODE_IF && contains_node(branch->node->children[IF_CONDITION], load->node);
    return is_inside && nodes_equal(load->lvalue, store->lvalue);
}

// OP_NONE unless all stores accumulate in one way, and each load serves the store after it.
static Operator common_operator(const Group *group) {
    Operator op = accumulation_of(group->first);
    const Access *next_store = NULL;
    for (guint n = group->usage.accesses->len; n-- > 0;) {
        const Access *access = group->usage.accesses->pdata[n];
        next_store = access->is_write ? access : next_store;
        if (access->is_write ? accumulation_of(access) != op : !next_store || !serves(access, next_store))
            return OP_NONE;
    }
    return op;
}

// A clause that names the memory in the author's terms, with its length; NULL if there can be none.
static Node *named_clause(const Group *group) {
    const Usage *usage = &group->usage;
    Node *target = group->clause->children[0];
    const Outer *outer = usage->address.root ? find_outer(group->region, usage->address.root) : NULL;
    ClauseItem *item = NULL;
    Extent section = {0};
    if (!group->item->is_scattered) {
        item = item_at_nest(group->region, target, section);
    } else if (!usage->address.root || !is_arithmetic(element_type(&usage->address))) {
        return NULL;
    } else if (outer && outer->held && outer->origin && !outer->part) {
        item = ARENA_NEW(ClauseItem);
        *item = (ClauseItem){.target = make_variable(outer->origin), .target_text = outer->origin->name};
        target = make_dereference(make_cast(pointer_to(outer->held), target));
    } else {
        int64_t elements = usage->address.root->elements;
        section = elements ? (Extent){make_int(0), make_int(elements)} : subscript_extent(usage, NULL);
        target = make_cast(pointer_to(element_type(&usage->address)), target);
        item = section.count ? item_at_nest(group->region, target, section) : NULL;
    }
    if (!item)
        return NULL;
    item->op = group->item->op;
    item->cause = group->item->cause;
    return new_clause(item, target, section, group->clause->location);
}

// Devices update in place, and the `openmp` target keeps the guards. Otherwise the total needs a copy.
static void add_reduction(Group *group, Operator op) {
    Region *region = group->region;
    const char *name = group->item->target_text;
    Location location = group->clause->location;
    bool needs_tally = is_tallied(region->options, op, group->first->lvalue->type);
    bool needs_copy = needs_tally || (!is_on_device(region) && !group->is_guarded);
    group->item->op = op;
    group->item->cause =
        group->is_guarded ? "its updates are atomic or critical" : "each thread had a partial result there";
    Node *clause = needs_copy ? named_clause(group) : NULL;
    group->item->needs_no_copy = !clause;
    if (needs_tally && !clause) {
        report_error(location,
                     "--reproducible needs the length of '%s' to reduce into it; add reduction(%s: "
                     "%s[0:LENGTH]) to the loop's pragma",
                     name, operator_spelling(op), name);
    } else if (needs_copy && !clause) {
        report_warning(location,
                       "this loop runs on one thread, since each thread would need a copy of '%s', whose "
                       "length is not known; declare it as an array",
                       name);
        region->nest->serial_reason = "has no known length";
    }
    clause = clause ? clause : group->clause;
    clause->op = op;
    node_append(group->usage.loop->parallel, clause);
    note_finding(region->options, region->nest, "reduced", location, "'%s' with %s, since %s", name,
                 operator_spelling(op), group->item->cause);
}

static void check_guarded_stores(const Group *group) {
    const Usage *usage = &group->usage;
    if (!usage->address.root || !is_scratch(group->region, usage) || !are_reads_covered(usage))
        report_error(
            group->clause->location,
            "'atomic' and 'critical' can be kept only as a reduction, and this use of '%s' is none; update "
            "it with just one of + * min max & | ^ && ||, or store a value for each iteration and "
            "combine them in a serial loop",
            group->item->target_text);
}

// Where an iteration, before it has stored anything, may read what an earlier one of its thread left. Later
// reads are trusted, as those after stores through a permutation must be.
static const Access *carrying_read(const Usage *usage) {
    FOR_EACH(Access, read, usage->accesses) {
        if (!read->is_read)
            break;
        FOR_EACH(Access, write, usage->accesses)
            if (write->is_write && may_conflict(usage->facts, usage->loop, read, write))
                return read;
    }
    return NULL;
}

// Behind a table of pointers, a place is taken to be the iteration's own if a subscript steps with the
// counter.
static bool steps_with_counter(const Usage *usage, const Node *lvalue) {
    FOR_EACH_NODE(node, expanded(usage->facts, lvalue))
        if ((node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER)) &&
            has_atom(polynomial_of(usage->facts, node->children[1]), usage->loop->counter))
            return true;
    return false;
}

static void make_scratch(const Group *group) {
    const Usage *usage = &group->usage;
    const Access *read = usage->address.root ? carrying_read(usage) : NULL;
    if (read)
        report_error(location_of(read),
                     "each thread carries its own '%s' from one iteration to the next, which a region can "
                     "keep only as a "
                     "reduction; set it first in each iteration, or update it with just one of + * min max & "
                     "| ^ && ||",
                     group->item->target_text);
    else if (usage->address.root)
        add_unique(group->region->own_roots, usage->address.root);
    else if (!steps_with_counter(usage, group->first->lvalue))
        report_error(
            group->clause->location,
            "each thread has its own '%s', which a region can keep only as an array of scratch or as a "
            "reduction; declare it in the loop, or update it with just one of + * min max & | ^ && ||",
            group->item->target_text);
}

// Whether each loop that `collapse` names keeps its iterations apart.
static bool is_divided(const Group *group) {
    const Usage *usage = &group->usage;
    if (!usage->address.root)
        return false;
    FOR_EACH(Context, loop, group->region->survey.contexts) {
        if (!loop->parallel || !loop->counter)
            continue;
        g_autoptr(GPtrArray) inside = g_ptr_array_new();
        FOR_EACH(Access, access, usage->accesses)
            if (lies_in(access->context, loop))
                g_ptr_array_add(inside, access);
        if (!are_divided(usage->facts, loop, inside, NULL))
            return false;
    }
    return true;
}

static void adopt_group(Group *group) {
    if (is_divided(group))
        return;
    Operator op = common_operator(group);
    if (op != OP_NONE)
        add_reduction(group, op);
    else if (group->is_own)
        make_scratch(group);
    else
        check_guarded_stores(group);
}

static bool is_shared_store(const Survey *survey, Context *loop, const Access *access) {
    const Variable *root = access->address.root;
    return access->is_write && lies_in(access->context, loop) &&
           !(root && is_declared_by(survey->facts, root, loop->node)) &&
           !reduction_of(survey->facts, access, access->context);
}

void adopt_updates(Region *region) {
    const Directive *directive = region->nest->directive;
    const Survey *survey = &region->survey;
    Context *loop =
        directive->is_from_openmp ? context_of(survey, outermost_loop(region)->children[0], 0) : NULL;
    if (!loop || !loop->counter)
        return;
    g_autoptr(GHashTable) places = guarded_places(region->nest);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(Access, store, survey->accesses) {
        if (g_hash_table_contains(seen, store) || !is_shared_store(survey, loop, store))
            continue;
        Location location = location_of(store);
        bool is_own = may_share_memory(objects_of_lvalue(store->lvalue), directive->own_objects);
        if ((!is_own && !is_among(places, &location)) ||
            (store->address.root && usage_in(survey, loop, &store->address)->clause))
            continue;
        Group group = group_of(region, loop, store);
        group.is_own = is_own;
        group.is_guarded = true;
        FOR_EACH(Access, access, group.usage.accesses) {
            location = location_of(access);
            group.is_guarded &= !is_own || !access->is_write || is_among(places, &location);
            g_hash_table_add(seen, access);
        }
        group.is_own &= !group.is_guarded;
        adopt_group(&group);
    }
}

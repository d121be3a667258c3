// Lists the host lines that may move data. A read can only cause a download, of what some region writes. A
// write causes an upload too, at the next region that uses the array.
#include "explain/explain.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "host/coherence_checks.h"
#include "host/tokens.h"

typedef struct {
    Explanation *explanation;
    GHashTable *lines; // from a place and a cause, as text, to their Transfer
    GHashTable *users; // from a list of objects to their Users
} Search;

// The names of regions.
typedef struct {
    GPtrArray *all, *writers;
} Users;

typedef struct {
    const GPtrArray *objects;
    const char *array, *cause;
    bool is_written, is_sweep;
} Touch;

// Points-to sets are shared, so few are different.
static const Users *users_of(const Search *search, const GPtrArray *objects) {
    Users *users = g_hash_table_lookup(search->users, objects);
    if (users)
        return users;
    users = ARENA_NEW(Users);
    *users = (Users){g_ptr_array_new(), g_ptr_array_new()};
    g_hash_table_insert(search->users, (GPtrArray *)objects, users);
    if (!needs_check(objects))
        return users;
    FOR_EACH(RegionSummary, region, search->explanation->regions)
        FOR_EACH(ArraySummary, array, region->arrays) {
            if (region->is_merged || !may_share_memory(array->objects, objects))
                continue;
            add_unique(users->all, (char *)region->nest->name);
            if (array->is_written)
                add_unique(users->writers, (char *)region->nest->name);
        }
    return users;
}

static void add_touch(const Search *search, const HostPlace *place, Touch touch) {
    const Users *users = users_of(search, touch.objects);
    const GPtrArray *regions = touch.is_written ? users->all : users->writers;
    if (regions->len == 0 || !(place->is_late || touch.is_written))
        return;
    Location location = place->node->location;
    const char *key = arena_format("%s:%d %s", location.file, location.line, touch.cause);
    Transfer *transfer = g_hash_table_lookup(search->lines, key);
    if (!transfer) {
        transfer = ARENA_NEW(Transfer);
        *transfer = (Transfer){
            location,         place->function,        touch.cause, g_ptr_array_new(), g_ptr_array_new(),
            .is_early = true, .driver = place->driver};
        g_hash_table_insert(search->lines, (char *)key, transfer);
        g_ptr_array_add(search->explanation->transfers, transfer);
    }
    add_unique(transfer->arrays, (char *)g_intern_string(touch.array));
    FOR_EACH(char, name, regions)
        add_unique(transfer->regions, name);
    transfer->is_early &= !place->is_late;
    transfer->downloads |= place->is_late && users->writers->len > 0;
    transfer->uploads |= touch.is_written;
    transfer->is_sweep |= touch.is_sweep;
}

// `m->rho` of `m->rho[AT(i, j, k)]`, `&m->rho[n]` or `m->rho + n`.
static const char *array_text(const HostPlace *place, const Node *node) {
    const Node *whole = node;
    while (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE || node->kind == NODE_ADDRESS ||
           node->kind == NODE_DECAY || node->kind == NODE_CAST ||
           (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER))
        node = node->children[0];
    Span span = node->span.first ? node->span : whole->span;
    return span.first ? source_text(place->function->unit, span) : "memory";
}

static bool is_in_host_loop(const HostPlace *place) {
    while (place && !is_loop(place->node))
        place = place->outer;
    return place && !may_launch(place->node);
}

static void add_arguments(const Search *search, const HostPlace *place, const Function *callee) {
    const Node *call = place->node;
    const char *cause =
        callee ? arena_format("calls '%s' with", callee->name) : "calls untranslated code with";
    for (int n = 1; n < call->count; n++) {
        ArgumentUse use = argument_use(callee, call, n - 1);
        const Node *argument = call->children[n];
        if (argument->type->kind != TYPE_POINTER || use == USE_NONE || use == USE_CALLBACK ||
            use == USE_RELEASE)
            continue;
        GPtrArray *objects = objects_of_pointer(argument);
        add_touch(search, place,
                  (Touch){use == USE_DEEP || use == USE_KEEP ? reachable_objects(objects) : objects,
                          array_text(place, argument), cause, use != USE_READ && use != USE_READ_SIZED,
                          true});
    }
    if (library_effects(callee)->flags & EFFECT_UNKNOWN)
        add_touch(search, place,
                  (Touch){escaped_objects(), "all that such functions were ever given", cause, true, true});
}

static void add_call(const Search *search, const HostPlace *place) {
    g_autoptr(GPtrArray) targets = call_targets(place->node);
    FOR_EACH(Function, target, targets)
        if (!target->body)
            add_arguments(search, place, target);
    if (may_call_foreign(place->node))
        add_arguments(search, place, NULL);
}

static void add_attribute(const Search *search, const HostPlace *place) {
    FOR_EACH(ClauseItem, item, place->node->directive->arrays) {
        const Node *array = item->target;
        GPtrArray *objects =
            array->type->kind == TYPE_POINTER ? objects_of_pointer(array) : objects_of_lvalue(array);
        add_touch(search, place, (Touch){objects, item->target_text, "has transferHere for", true, true});
    }
}

static bool visit(const HostPlace *place, void *search) {
    Node *node = place->node;
    if (node->kind == NODE_CALL)
        add_call(search, place);
    if (node->kind == NODE_DEPENDANT && (node->directive->attributes & ATTRIBUTE_TRANSFER_HERE))
        add_attribute(search, place);
    for (int n = 0; n < node->count; n++) {
        HostAccess access;
        if (!match_access(node, n, &access) || !needs_check(objects_of_lvalue(access.lvalue)))
            continue;
        HostPlace inner = {access.lvalue, place, place->function, place->driver, place->is_late};
        add_touch(search, &inner,
                  (Touch){objects_of_lvalue(access.lvalue), array_text(place, access.lvalue),
                          access.is_written ? "writes" : "reads", access.is_written, is_in_host_loop(place)});
    }
    return true;
}

static int urgency_of(const Transfer *transfer) {
    return transfer->is_early ? -1 : 2 * (transfer->driver.function != NULL) + transfer->is_sweep;
}

static int compare_transfers(const void *left, const void *right) {
    return urgency_of(*(Transfer *const *)right) - urgency_of(*(Transfer *const *)left);
}

void find_transfers(Explanation *explanation) {
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
    walk_host_code(explanation, visit, &(Search){explanation, lines, users});
    g_ptr_array_sort(explanation->transfers, compare_transfers);
}

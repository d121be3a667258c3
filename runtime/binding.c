// A region remembers its latest plans, so a step that repeats an earlier one, perhaps with its pointers
// swapped, only compares its views and visits its mirrors.
#include "binding.h"

#include "arrangement.h"
#include "libraries.h"
#include "lifetimes.h"
#include "pool.h"
#include "session.h"
#include "transfer.h"

#include <stdlib.h>

enum { REMEMBERED_PLANS = 8 };

typedef LIST(HybridcMap) Table;

typedef struct {
    // What was asked. The views hold their answers too.
    LIST(HybridcView) views;
    LIST(HybridcReach) reaches;
    const char *refusal;

    unsigned long version; // of the registry, while the plan holds; otherwise 0
    Requests requests;
    const char *stray;
    bool is_fast, has_borrowed;
    GeneralRecord *general;

    // The table that the device has, which is made only when a kernel asks for it.
    bool is_table_current;
    Table table;
    HybridcMap *device_table;
    size_t view_entry;
} Plan;

struct HybridcRegionState {
    LIST(Plan) plans;
    size_t replacements;
};

static HybridcRegion *region;
static Plan *current;
static unsigned long seen_claims;

static bool is_general_forced(void) {
    static enum { UNREAD, AUTOMATIC, GENERAL } form;
    if (form == UNREAD) {
        const char *setting = getenv("HYBRIDC_FORM");
        if (setting && *setting && strcmp(setting, "general") != 0 && strcmp(setting, "fast") != 0)
            hybridc_stop_at(NULL, "HYBRIDC_FORM is '%s'; expected 'general' or 'fast'", setting);
        form = setting && strcmp(setting, "general") == 0 ? GENERAL : AUTOMATIC;
    }
    return form == GENERAL;
}

static bool same_view(const HybridcView *a, const HybridcView *b) {
    return a->pointer == b->pointer && a->access == b->access && a->element == b->element &&
           a->widest == b->widest && a->column == b->column && a->pitch_group == b->pitch_group &&
           a->has_reach == b->has_reach && (!a->has_reach || (a->low == b->low && a->high == b->high));
}

static bool same_reach(const HybridcReach *a, const HybridcReach *b) {
    return a->object == b->object && a->access == b->access && a->widest == b->widest &&
           a->element == b->element && a->column == b->column;
}

static bool is_plan_for(const Plan *plan, const HybridcBinding *binding) {
    if (plan->views.count != (size_t)binding->view_count ||
        plan->reaches.count != (size_t)binding->reach_count || plan->refusal != binding->refusal)
        return false;
    for (int n = 0; n < binding->view_count; n++)
        if (!same_view(&plan->views.items[n], &binding->views[n]))
            return false;
    for (int n = 0; n < binding->reach_count; n++)
        if (!same_reach(&plan->reaches.items[n], &binding->reaches[n]))
            return false;
    return true;
}

static Plan *plan_for(const HybridcBinding *binding) {
    struct HybridcRegionState *state = region->state;
    FOR_EACH(Plan, plan, state->plans)
        if (is_plan_for(plan, binding))
            return plan;
    bool is_full = state->plans.count == REMEMBERED_PLANS;
    if (!is_full)
        APPEND(state->plans, (Plan){0});
    Plan *plan =
        is_full ? &state->plans.items[state->replacements++ % REMEMBERED_PLANS] : LIST_END(state->plans) - 1;
    plan->version = plan->views.count = plan->reaches.count = 0;
    for (int n = 0; n < binding->view_count; n++)
        APPEND(plan->views, binding->views[n]);
    for (int n = 0; n < binding->reach_count; n++)
        APPEND(plan->reaches, binding->reaches[n]);
    plan->refusal = binding->refusal;
    return plan;
}

static void check_present(const Mirror *mirror) {
    const char *name = hybridc_present_name(mirror->allocation);
    bool is_patch = mirror->was_bound && size_of(mirror->layout.range) <= SMALL_MIRROR;
    if (name && mirror->allocation->contents == CONTENTS_SET && !is_patch &&
        !mirror->allocation->exposed_snapshot)
        hybridc_stop("'%s' is declared present, but this region would have to upload it", name);
}

static void use(Mirror *mirror, const Request *request) {
    if (!mirror->is_on_device && !hybridc_verifier) // which uploads everything
        check_present(mirror);
    hybridc_send(mirror);
    mirror->was_bound = true;
    if (request->access & HYBRIDC_WRITES)
        hybridc_mark_as_stale(mirror, request->range, request->is_uncertain);
}

static void use_mirrors(const Plan *plan) {
    FOR_EACH(Request, request, plan->requests) {
        Mirror *mirror = request->mirror;
        use(mirror, request);
        if (plan->is_fast && request->order.column != 0 && overlap(request->range, mirror->regretted))
            mirror->regret = 0; // this region would lose what the other gains
    }
    seen_claims = hybridc_host_claims;
}

static void answer_views(Plan *plan, const HybridcBinding *binding) {
    FOR_EACH(HybridcView, view, plan->views) {
        view->data = NULL;
        view->pitch = 0;
    }
    FOR_EACH(Request, request, plan->requests) {
        const Layout *layout = &request->mirror->layout;
        if (request->view < 0 ||
            !same_order(layout->order, request->order.column ? request->order : HOST_ORDER))
            continue;
        plan->views.items[request->view].data = hybridc_locate(layout, request->pointer);
        plan->views.items[request->view].pitch = (long)layout->pitch;
    }
    // A kernel may take the group's pitch from a view that needs none.
    FOR_EACH(HybridcView, view, plan->views)
        if (view->column == 1)
            view->pitch = 1;
        else if (view->pitch_group != 0 && view->pitch == 0)
            view->pitch = (long)hybridc_group_pitch(&plan->requests, binding, view->pitch_group);
}

static bool is_borrowed(const Allocation *allocation) {
    return allocation->exposed_snapshot || hybridc_is_guest(allocation, hybridc_running_library);
}

static void make_plan(Plan *plan, const HybridcBinding *binding) {
    Verdict verdict;
    plan->stray = hybridc_list_requests(&plan->requests, binding);
    hybridc_arrange(&verdict, &plan->requests, binding, plan->stray);
    plan->is_fast = verdict.is_fast;
    plan->has_borrowed = false;
    FOR_EACH(Request, request, plan->requests)
        plan->has_borrowed |= is_borrowed(request->mirror->allocation);
    plan->is_table_current = false;
    plan->general = NULL;
    if (hybridc_is_profiling && (!verdict.is_fast || is_general_forced()))
        plan->general = hybridc_record_general(&region->site,
                                               verdict.is_fast ? "HYBRIDC_FORM asks for it" : verdict.reason);
    use_mirrors(plan);
    answer_views(plan, binding);
    plan->version = verdict.is_final ? hybridc_registry_version : 0;
}

// Returns to the host what this translation's host code does not check for, and what other ranks may touch.
static void release_borrowed(void) {
    hybridc_release_foreign();
    if (!current || !current->has_borrowed)
        return;
    FOR_EACH(Request, request, current->requests) {
        Allocation *allocation = hybridc_allocation_at(request->range.start);
        if (allocation && is_borrowed(allocation))
            hybridc_give_to_host(allocation);
    }
}

bool hybridc_bind(const HybridcBinding *binding) {
    release_borrowed();
    Plan *plan = current = plan_for(binding);
    if (plan->version != 0 && plan->version == hybridc_registry_version)
        use_mirrors(plan);
    else
        make_plan(plan, binding);
    for (int n = 0; n < binding->view_count; n++) {
        binding->views[n].data = plan->views.items[n].data;
        binding->views[n].pitch = plan->views.items[n].pitch;
    }
    if (plan->stray)
        hybridc_latest_stray = plan->stray;
    if (plan->general)
        plan->general->runs++;
    return !is_general_forced() && plan->is_fast;
}

// The request's own pointer may dangle.
static Mirror *live_mirror(const Request *request) {
    const Allocation *allocation = hybridc_allocation_at(request->range.start);
    Mirror *mirror = allocation ? hybridc_mirror_at(allocation, request->range.start) : NULL;
    return mirror && contains(mirror->layout.range, request->range) ? mirror : NULL;
}

void hybridc_renew_binding(void) {
    if (!current || seen_claims == hybridc_host_claims)
        return;
    FOR_EACH(Request, request, current->requests) {
        Mirror *mirror = live_mirror(request);
        if (mirror)
            use(mirror, request);
    }
    seen_claims = hybridc_host_claims;
}

// The bound mirrors, the header, the views, and then the further candidates of uncertain views. For now
// `next` holds an index. Returns the index of view 0.
static size_t fill_table(Table *table, const Plan *plan) {
    table->count = 0;
    const Mirror *previous = NULL;
    FOR_EACH(Request, request, plan->requests) {
        const Mirror *mirror = live_mirror(request);
        if (mirror && mirror != previous)
            APPEND(*table, hybridc_map_of(&mirror->layout));
        previous = mirror;
    }
    HybridcMap header = {.size = table->count};
    APPEND(*table, header);
    size_t view_entry = table->count;
    for (size_t n = 0; n < plan->views.count; n++)
        APPEND(*table, (HybridcMap){0});
    FOR_EACH(Request, request, plan->requests) {
        const Mirror *mirror = request->view >= 0 ? live_mirror(request) : NULL;
        if (!mirror)
            continue;
        size_t entry = view_entry + (size_t)request->view;
        HybridcMap map = hybridc_map_of(&mirror->layout), other = table->items[entry];
        if (request->is_uncertain) {
            map.next = table->count;
            APPEND(*table, other);
        }
        table->items[entry] = map;
    }
    return view_entry;
}

static void update_table(Plan *plan) {
    static Table fresh;
    plan->view_entry = fill_table(&fresh, plan);
    size_t size = fresh.count * sizeof *fresh.items, old_size = plan->table.count * sizeof *fresh.items;
    if (size != old_size) {
        if (plan->device_table)
            hybridc_give_back(plan->device_table, old_size);
        plan->device_table = hybridc_take("the table of mirrors", size);
    }
    FOR_EACH(HybridcMap, map, fresh)
        if (map->next)
            map->next = (uintptr_t)(plan->device_table + map->next);
    if (size != old_size || memcmp(fresh.items, plan->table.items, size) != 0)
        hybridc_upload(plan->device_table, fresh.items, size);
    Table old = plan->table;
    plan->table = fresh;
    fresh = old;
    plan->is_table_current = true;
}

const struct HybridcMap *hybridc_maps(void) {
    if (!current)
        hybridc_bind(&(HybridcBinding){0});
    if (!current->is_table_current)
        update_table(current);
    return current->device_table + current->view_entry;
}

const GeneralRecord *hybridc_running_general(void) {
    return current ? current->general : NULL;
}

const Requests *hybridc_bound_requests(void) {
    return current ? &current->requests : NULL;
}

void hybridc_start_binding(HybridcRegion *starting) {
    region = starting;
    if (!region->state)
        region->state = hybridc_new(sizeof *region->state);
}

// So that a copy of strips need not wait for later regions.
static void note_last_uses(const Plan *plan) {
    int mark = 0;
    FOR_EACH(Request, request, plan->requests) {
        Mirror *mirror = live_mirror(request);
        if (mirror && mirror->has_strips)
            mirror->mark = mark = mark ? mark : hybridc_exchanger->new_mark();
    }
}

void hybridc_end_binding(void) {
    if (hybridc_exchanger && current)
        note_last_uses(current);
    release_borrowed();
    hybridc_running_library = 0;
    current = NULL;
}

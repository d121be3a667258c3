// Turns the members of a run that have come together into regions of their own.
#include "merge/merge.h"

#include "explain/explain.h"
#include "host/call_site.h"
#include "host/edit.h"
#include "host/identity.h"
#include "support/threads.h"

static const char *unique_name(GPtrArray *regions, const char *stem) {
    const char *name = stem;
    for (guint n = 0, number = 1; n < regions->len; n++)
        if (g_str_equal(((Region *)regions->pdata[n])->nest->name, name)) {
            name = arena_format("%s%u", stem, ++number);
            n = G_MAXUINT;
        }
    return name;
}

static void add_kernel(Region *region, const Member *member) {
    Kernel *kernel = ARENA_NEW(Kernel);
    const char *name = region->nest->name;
    *kernel = (Kernel){
        .name = region->kernels->len > 0 ? arena_format("%s_part%u", name, region->kernels->len + 1) : name,
        .launch = member->kernel.launch};
    kernel->launch->kernel = kernel;
    tidy(kernel->launch);
    g_ptr_array_add(region->kernels, kernel);
    node_append(region->body, kernel->launch);
}

static Region *merged_region(const Run *run, const Cluster *cluster, GPtrArray *regions) {
    const Region *last = ((Member *)run->members->pdata[cluster->last])->region;
    Nest *nest = ARENA_NEW(Nest);
    *nest = *last->nest;
    nest->name = unique_name(regions, arena_format("%s_merged", last->nest->name));
    nest->function = run->function;
    Region *region = new_region(nest, last->options);
    region->is_merged = true;
    region->body = make_block();
    g_ptr_array_extend(region->outers, run->scope->outers, NULL, NULL);
    for (guint n = cluster->first; n <= cluster->last; n++) {
        const Member *member = run->members->pdata[n];
        g_ptr_array_extend(region->clones, member->region->clones, NULL, NULL);
        note_finding(region->options, member->region->nest, "fused", run->function->location,
                     "runs as a part of %s when %s launches it", nest->name, run->function->name);
        note_finding(region->options, nest, "fused", member->region->nest->directive->location,
                     "does the work of %s", member->region->nest->name);
        if (!member->is_absorbed)
            add_kernel(region, member);
    }
    find_views(region);
    for (guint n = cluster->first; n <= cluster->last; n++)
        FOR_EACH(Node, promise, ((Member *)run->members->pdata[n])->promises)
            add_promise(region->binding, promise);
    return region;
}

static void add_clusters(Run *run, GPtrArray *regions) {
    for (guint first = 0; first < run->members->len;) {
        guint last = first;
        for (guint n = first; n <= last; n++)
            last = MAX(last, ((Member *)run->members->pdata[n])->reach);
        if (last > first) {
            Cluster *cluster = ARENA_NEW(Cluster);
            *cluster = (Cluster){first, last, NULL};
            cluster->region = merged_region(run, cluster, regions);
            g_ptr_array_add(regions, cluster->region);
            g_ptr_array_add(run->clusters, cluster);
        }
        first = last + 1;
    }
}

// The callee's own run may leave out a field that this one goes on to read, so this one must take charge.
static bool calls_merged_run(const Run *run, GPtrArray *runs) {
    FOR_EACH(Run, inner, runs)
        if (inner->clusters->len > 0 && g_ptr_array_find(run->callees, inner->function, NULL))
            return true;
    return false;
}

typedef struct {
    GPtrArray *runs;
    GHashTable *needed;
} Merging;

static void survey_members(guint number, void *runs) {
    survey_run(((GPtrArray *)runs)->pdata[number]);
}

static void merge_members(guint number, void *context) {
    const Merging *merging = context;
    Run *run = merging->runs->pdata[number];
    absorb_producers(run, merging->needed);
    join_siblings(run);
    survey_clear(&run->all.survey);
}

GPtrArray *merge_regions(const Program *program, GPtrArray *regions) {
    GPtrArray *merged = g_ptr_array_new();
    g_autoptr(GPtrArray) exposed = g_ptr_array_new();
    g_autoptr(GPtrArray) runs = find_runs(program, regions, exposed);
    run_side_by_side(survey_members, runs, runs->len);
    run_side_by_side(merge_members, &(Merging){runs, find_needed_objects(program, runs, exposed)}, runs->len);
    FOR_EACH(Run, run, runs)
        add_clusters(run, regions);
    FOR_EACH(Run, run, runs) {
        if (run->clusters->len == 0 && !calls_merged_run(run, runs))
            continue;
        FOR_EACH(Member, member, run->members)
            member->region->is_deferrable = true;
        g_ptr_array_add(merged, run);
    }
    return merged;
}

const char *run_function_name(const Run *run) {
    const Cluster *first = run->clusters->len > 0 ? run->clusters->pdata[0] : NULL;
    return first ? external_name("finish", first->region->nest->name) : "hybridc_replay_all";
}

Span run_span(const Run *run) {
    const Node *first = run->statements->pdata[0], *last = run->statements->pdata[run->statements->len - 1];
    first = first->kind == NODE_REGION ? first->children[0] : first;
    return (Span){first->span.first, last->span.last};
}

void call_run(const Run *run) {
    Unit *unit = run->function->unit;
    edit_prepend(unit, host_header(run->scope->options));
    if (run->clusters->len > 0)
        edit_prepend(unit, arena_format("void %s(void);", run_function_name(run)));
    edit_wrap(unit, run_span(run), "hybridc_start_deferring(); ",
              arena_format(" %s();", run_function_name(run)));
}

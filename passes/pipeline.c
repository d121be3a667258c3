// The order of the passes. docs/architecture.md says what each does.
// A region in error drops out and the others go on, so that one run reports all that it can.
#include "pipeline.h"

#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "back_end.h"
#include "blocks/blocks.h"
#include "cpu/cpu.h"
#include "from_openmp/from_openmp.h"
#include "host/call_site.h"
#include "host/coherence.h"
#include "host/identity.h"
#include "host/openmp.h"
#include "host/pragmas.h"
#include "inspect.h"
#include "ir/check.h"
#include "ir/dump.h"
#include "kernels/sharing.h"
#include "merge/merge.h"
#include "optimise/optimise.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"
#include "support/threads.h"
#include "verify/verify.h"

typedef struct {
    Program *program;
    const Options *options;
    GPtrArray *nests, *regions;
    GPtrArray *runs;
    GPtrArray *launched; // the loops of the nests
    bool has_errors;     // for tasks, which count only their own
} Pipeline;

const char *const *pass_names(void) {
    GStrvBuilder *names = g_strv_builder_new();
    g_strv_builder_add_many(names, "parse", "points-to", "flatten", "expose", "propagate", "library",
                            "privatize", "reduce", "blocks", "split", "merge", NULL);
    for (const Optimisation *pass = optimisations; pass->name; pass++)
        g_strv_builder_add(names, pass->name);
    g_strv_builder_add_many(names, "storage", "lower", "map", "lanes", NULL);
    return (const char *const *)g_strv_builder_end(names);
}

// A check has no name.
typedef struct {
    const char *name;
    void (*run)(Region *);
} Pass;

typedef struct {
    const Pass *passes;
    GPtrArray *regions;
} Stage;

static void run_on_region(guint number, void *context) {
    const Stage *stage = context;
    Region *region = stage->regions->pdata[number];
    for (const Pass *pass = stage->passes; pass->run && error_count() == 0; pass++) {
        pass->run(region);
        if (pass->name && error_count() == 0)
            inspect_region(region, pass->name);
    }
    if (error_count() > 0)
        stage->regions->pdata[number] = NULL;
}

// Takes the regions side by side through the passes, which end in {0}. Drops each at its first error.
static void run(const Pipeline *pipeline, const Pass *passes) {
    run_side_by_side(run_on_region, &(Stage){passes, pipeline->regions}, pipeline->regions->len);
    while (g_ptr_array_remove(pipeline->regions, NULL))
        continue;
}

static void check_block_names(const Pipeline *pipeline) {
    FOR_EACH(BlockShape, shape, pipeline->options->blocks) {
        bool is_known = false;
        FOR_EACH(Nest, nest, pipeline->nests)
            is_known |= g_str_equal(nest->name, shape->region);
        if (!is_known)
            report_error((Location){0},
                         "--block names '%s', but no region has that name; add template(%s) to one",
                         shape->region, shape->region);
    }
}

static bool holds_faulty_directive(Node *tree) {
    FOR_EACH_NODE(node, tree)
        if ((node->kind == NODE_REGION || node->kind == NODE_DEPENDANT) && node->directive->is_faulty)
            return true;
    return false;
}

// The passes would misread such a nest, and their errors would only follow from the first.
static bool reaches_faulty_directive(const Nest *nest) {
    g_autoptr(GPtrArray) callees = reachable_functions(nest->region);
    FOR_EACH(Function, callee, callees)
        if (holds_faulty_directive(callee->body))
            return true;
    return holds_faulty_directive(nest->region);
}

// A nest that only other nests reach runs sequentially inside them.
static void find_regions(Pipeline *pipeline) {
    // A region decides how its reductions round, so for the same bits all targets need the same regions.
    Target target = pipeline->options->is_reproducible ? TARGET_EMULATE : pipeline->options->target;
    g_autoptr(GPtrArray) nests = find_nests(pipeline->program, target);
    FOR_EACH(Nest, nest, nests)
        g_ptr_array_add(pipeline->launched, nest->loop);
    analyse_call_graph(pipeline->program, pipeline->launched);
    FOR_EACH(Nest, nest, nests) {
        if (!runs_on_host(nest->function) || (error_count() > 0 && reaches_faulty_directive(nest)))
            continue;
        nest->needs_last_counter = !nest->header.declares_counter && may_outlive(nest, nest->header.counter);
        g_ptr_array_add(pipeline->nests, nest);
        g_ptr_array_add(pipeline->regions, new_region(nest, pipeline->options));
    }
}

static void lower_library_calls(Region *region) {
    lower_memory_calls(region);
    if (is_on_device(region))
        lower_output_calls(region);
    propagate(region);
    update_survey(&region->survey, region->body);
}

static void check_limits(Region *region) {
    if (is_on_device(region))
        check_device_limits(region);
}

static void check_dependences(Region *region) {
    follow_reduction_aliases(region);
    update_survey(&region->survey, region->body);
    int errors = error_count();
    adopt_updates(region);
    check_conditional_loops(region);
    if (error_count() > errors)
        return;
    add_inner_loops(region);
    check_races(region);
    check_reductions(region);
}

static void analyse_regions(Pipeline *pipeline) {
    run(pipeline, (const Pass[]){{"flatten", flatten},
                                 {"expose", expose_memory},
                                 {"propagate", propagate},
                                 {"library", lower_library_calls},
                                 {NULL, check_limits},
                                 {0}});
    if (pipeline->options->target != TARGET_OPENMP)
        check_host_attributes(pipeline->regions, pipeline->program);
    run(pipeline, (const Pass[]){{NULL, check_dependences}, {0}});
    find_last_values(pipeline->program, pipeline->regions);
}

static void privatize_and_propagate(Region *region) {
    privatize(region);
    propagate(region);
    check_pointer_stores(region);
}

static void split_into_kernels(Region *region) {
    survey_clear(&region->survey);
    settle_lengths(region);
    mark_cuts(region);
    split(region);
}

static void merge(Pipeline *pipeline) {
    if (pipeline->has_errors || pipeline->options->keep_regions || !is_enabled(pipeline->options, "merge"))
        return;
    pipeline->runs = merge_regions(pipeline->program, pipeline->regions);
    FOR_EACH(Region, region, pipeline->regions)
        if (region->is_merged)
            inspect_region(region, "merge");
}

static void arrange_kernels(Pipeline *pipeline) {
    merge(pipeline);
    FOR_EACH(Region, region, pipeline->regions)
        count_traffic(region);
    choose_layouts(pipeline->regions);
}

// The views have settled which objects have mirrors, and host code needs no more of the regions than that.
static void arrange_kernels_or_host(guint number, void *context) {
    Pipeline *pipeline = context;
    if (number == 0)
        arrange_kernels(pipeline);
    else
        place_transfers(pipeline->program, pipeline->options);
}

static void make_kernels(Pipeline *pipeline) {
    run(pipeline, (const Pass[]){{"privatize", privatize_and_propagate},
                                 {"reduce", lower_reductions},
                                 {"blocks", spread_columns},
                                 {"split", split_into_kernels},
                                 {NULL, find_views},
                                 {0}});
    pipeline->has_errors = error_count() > 0;
}

// The caller owns the list, of a KernelFile with no text yet for each unit that has regions.
static GPtrArray *divide_among_files(const Pipeline *pipeline) {
    GPtrArray *files = g_ptr_array_new();
    FOR_EACH(Unit, unit, pipeline->program->units) {
        KernelFile *file = ARENA_NEW(KernelFile);
        *file = (KernelFile){.unit = unit, .regions = g_ptr_array_new()};
        FOR_EACH(Region, region, pipeline->regions)
            if (region->nest->function->unit == unit)
                g_ptr_array_add(file->regions, region);
        if (file->regions->len > 0)
            g_ptr_array_add(files, file);
    }
    return files;
}

// Leaves only the regions that have a function in some file.
static void write_cpu_files(Pipeline *pipeline, GPtrArray *files) {
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) candidates = divide_among_files(pipeline);
    FOR_EACH(KernelFile, file, candidates) {
        file->text = cpu_file_text(file->regions, pipeline->runs);
        if (file->text)
            g_ptr_array_add(files, file);
        FOR_EACH(Region, region, file->regions)
            g_hash_table_add(written, region);
    }
    for (guint n = pipeline->regions->len; n-- > 0;)
        if (!g_hash_table_contains(written, pipeline->regions->pdata[n]))
            g_ptr_array_remove_index(pipeline->regions, n);
}

static void translate_for_device(Pipeline *pipeline, GPtrArray *files) {
    identify_program(pipeline->program);
    make_kernels(pipeline);
    run_side_by_side(arrange_kernels_or_host, pipeline, 2);
    g_ptr_array_extend_and_steal(files, divide_among_files(pipeline));
    write_kernel_files(files, pipeline->runs);
    if (error_count() == 0)
        check_option_names(pipeline->options, pipeline->regions);
    FOR_EACH(Run, run, pipeline->runs)
        (pipeline->options->verifies ? verify_run : call_run)(run);
    FOR_EACH(Region, region, pipeline->regions)
        if (!region->is_merged) {
            call_region(pipeline->program, region);
            export_addresses(region);
        }
}

static void translate_for_cpu(Pipeline *pipeline, GPtrArray *files) {
    run(pipeline, (const Pass[]){{NULL, describe_sharing}, {0}});
    if (error_count() > 0)
        return;
    identify_program(pipeline->program);
    CpuKernels kernels = make_cpu_kernels(pipeline->program, pipeline->regions, pipeline->launched);
    pipeline->regions = kernels.regions;
    pipeline->runs = kernels.runs;
    write_cpu_files(pipeline, files);
    FOR_EACH(Run, run, pipeline->runs)
        call_run(run);
    FOR_EACH(Region, region, pipeline->regions)
        if (!region->is_merged) {
            try_region_first(region);
            export_addresses(region);
        }
    annotate_openmp(pipeline->program, pipeline->nests, pipeline->options);
}

GPtrArray *run_passes(Program *program, const Options *options) {
    if (options->dump_after || options->explanation)
        keep_to_one_thread();
    if (options->check_ir)
        check_program(program);
    if (dumps(options, "parse"))
        dump_program(program);
    analyse_points_to(program);
    if (dumps(options, "points-to"))
        dump_points_to(program);

    Pipeline pipeline = {.program = program,
                         .options = options,
                         .nests = g_ptr_array_new(),
                         .regions = g_ptr_array_new(),
                         .runs = g_ptr_array_new(),
                         .launched = g_ptr_array_new()};
    GPtrArray *files = g_ptr_array_new();
    if (options->reads_openmp)
        adopt_openmp_loops(program);
    find_regions(&pipeline);
    if (error_count() == 0)
        check_block_names(&pipeline);
    if (options->is_reproducible) {
        redirect_libm(program);
        check_host_reductions(program);
    }
    analyse_regions(&pipeline);
    if (options->verifies && error_count() == 0)
        verify_regions(program, pipeline.regions);
    if (options->target == TARGET_OPENMP)
        translate_for_cpu(&pipeline, files);
    else
        translate_for_device(&pipeline, files);
    retire_openmp_pragmas(program, pipeline.nests, options);
    retire_hybrid_pragmas(program);
    return error_count() == 0 ? files : NULL;
}

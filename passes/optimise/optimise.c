#include "optimise/optimise.h"

#include "explain/explain.h"
#include "optimise/sweep.h"
#include "pipeline.h"
#include "support/diagnostics.h"

const Optimisation optimisations[] = {
    {"normalise", normalise},       {"recompute", recompute},   {"linearise", linearise},
    {"thread", thread_levels},      {"march", march_sweeps},    {"fuse", fuse_loops},
    {"twin", drop_twins},           {"peel", peel_ends},        {"carry", carry_values},
    {"demote", demote_arrays},      {"tile", tile_threads},     {"share", share_workspace},
    {"registers", bound_registers}, {"unroll", unroll_loops},   {"prefetch", prefetch_levels},
    {"math", choose_math},          {"specialise", specialise}, {NULL, NULL}};

const char *const *optimisation_names(void) {
    GStrvBuilder *names = g_strv_builder_new();
    g_strv_builder_add_many(names, "blocks", "merge", "align", "shuffle", "lanes", NULL);
    for (const Optimisation *pass = optimisations; pass->name; pass++)
        g_strv_builder_add(names, pass->name);
    return (const char *const *)g_strv_builder_end(names);
}

const char *const *setting_keys(void) {
    static const char *const keys[] = {"thread", "tile",      "tile-axis", "unroll", "share", "prefetch",
                                       "skip",   "registers", "width",     "march",  "lanes", NULL};
    return keys;
}

bool is_enabled(const Options *options, const char *name) {
    FOR_EACH(char, disabled, options->disabled)
        if (g_str_equal(disabled, name) || g_str_equal(disabled, "all"))
            return false;
    return true;
}

int setting(const Region *region, const Kernel *kernel, const char *key, int choice) {
    FOR_EACH(Setting, given, region->options->settings)
        if (g_str_equal(given->key, key) && (!given->name || g_str_equal(given->name, region->nest->name) ||
                                             g_str_equal(given->name, kernel->name)))
            choice = given->value;
    return choice;
}

void resurvey(Work *work) {
    update_survey(&work->kernel->survey, work->kernel->launch);
    work->survey = work->kernel->survey;
    work->facts = work->survey.facts;
}

void apply_optimisation(const Optimisation *pass, Region *region, Kernel *form) {
    if (!form->is_fast || !is_enabled(region->options, pass->name))
        return;
    Work work = {.region = region, .kernel = form, .pass = pass->name};
    // A survey that the previous pass has left still holds.
    work.survey = form->survey;
    work.facts = work.survey.facts;
    if (!work.facts)
        resurvey(&work);
    uint64_t before = work.survey.fingerprint;
    pass->run(&work);
    uint64_t after = node_fingerprint(form->launch);
    if (after != before) {
        tidy(form->launch);
        after = node_fingerprint(form->launch);
    }
    if (after != form->survey.fingerprint)
        survey_clear(&form->survey);
}

void remark(const Work *work, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    location = location.file ? location : work->kernel->launch->location;
    note_on_kernel(work->region, work->kernel, work->pass, location, text);
    if (work->region->options->wants_remarks)
        report_remark(location, "%s [%s]", text, work->pass);
}

// The counters of host loops, and the sizes of scratch, do not exist yet when the promises are checked.
static bool is_known_before_binding(const Region *region, Node *value) {
    FOR_EACH_NODE(node, value)
        if (node->kind == NODE_VARIABLE && !find_outer(region, node->variable) &&
            !g_ptr_array_find(region->hoisted_to, node->variable, NULL))
            return false;
    return true;
}

static bool follows_from_long_loop(const Work *work, Polynomial value) {
    FOR_EACH(Context, loop, work->survey.contexts) {
        Sweep sweep;
        int64_t excess = 0;
        if (match_sweep(work, loop, &sweep) &&
            is_constant_polynomial(polynomial_subtract(value, span_of(&sweep)), &excess) &&
            excess >= -FEW_LEVELS)
            return true;
    }
    return false;
}

bool promise_natural(Work *work, Polynomial value) {
    int64_t constant = 0;
    if (is_constant_polynomial(value, &constant))
        return constant >= 0;
    return is_uniform_polynomial(value) && follows_from_long_loop(work, value) && promise_bound(work, value);
}

bool promise_bound(Work *work, Polynomial value) {
    int64_t constant = 0;
    if (is_constant_polynomial(value, &constant))
        return constant >= 0;
    Node *computed = for_host(work->facts, polynomial_node(value, &type_long));
    if (!is_known_before_binding(work->region, computed))
        return false;
    add_promise(work->region->binding, make_binary(OP_GREATER_EQUAL, computed, make_int(0)));
    return true;
}

bool promise_stride(const Work *work, Polynomial stride) {
    int64_t constant = 0;
    if (is_constant_polynomial(stride, &constant))
        return constant != 0;
    Node *computed = for_host(work->facts, polynomial_node(stride, &type_long));
    if (!is_known_before_binding(work->region, computed))
        return false;
    add_promise(work->region->binding, make_binary(OP_NOT_EQUAL, computed, make_int(0)));
    return true;
}

int cost_of(Node *tree) {
    enum { DIVISION = 10, TRANSCENDENTAL = 30, INNER_LOOP = HEAVY_COST };
    static const char *const cheap_calls[] = {"fabs",  "fmin",     "fmax", "fabsf", "fminf",
                                              "fmaxf", "copysign", "fma",  NULL};
    int cost = 0;
    FOR_EACH_NODE(node, tree) {
        const Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
        if (callee && callee->body)
            cost += cost_of(callee->body);
        else if (is_loop(node))
            cost += INNER_LOOP;
        else if (!node->type || node->type->kind != TYPE_FLOATING)
            continue;
        else if (callee)
            cost += g_strv_contains(cheap_calls, callee->name) ? 1
                    : g_str_has_prefix(callee->name, "sqrt")   ? DIVISION
                                                               : TRANSCENDENTAL;
        else if (node->op != OP_NONE)
            cost += node->op == OP_DIVIDE ? DIVISION : 1;
    }
    return cost;
}

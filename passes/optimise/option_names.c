#include "optimise/optimise.h"
#include "support/diagnostics.h"

static bool is_kernel_name(GPtrArray *regions, const char *name) {
    FOR_EACH(Region, region, regions)
        FOR_EACH(Kernel, kernel, region->kernels)
            if (g_str_equal(kernel->name, name) || g_str_equal(region->nest->name, name))
                return true;
    return false;
}

static bool is_input_name(GPtrArray *regions, const char *name) {
    FOR_EACH(Region, region, regions)
        FOR_EACH(Kernel, kernel, region->kernels)
            FOR_EACH_NODE(node, kernel->fast->special ? kernel->fast->special->known : NULL)
                if (node->kind == NODE_VARIABLE && g_str_equal(node->variable->name, name))
                    return true;
    return false;
}

void check_option_names(const Options *options, GPtrArray *regions) {
    FOR_EACH(Setting, given, options->settings) {
        if (!given->name || is_kernel_name(regions, given->name))
            continue;
        if (given->is_tuned)
            report_warning((Location){0}, "the tuning file names '%s', which is no kernel here; tune again",
                           given->name);
        else
            report_error((Location){0},
                         "--set names '%s', but no region or kernel has that name; the profile lists them",
                         given->name);
    }
    FOR_EACH(KnownValue, known, options->known_values)
        if (is_enabled(options, "specialise") && !is_input_name(regions, known->name))
            report_error(
                (Location){0},
                "--specialise names '%s', but no kernel uses an integer variable or member of that name",
                known->name);
}

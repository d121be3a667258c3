#include "host/messages.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/points_to.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "ir/node.h"

static bool is_from_mpi(const Function *function) {
    if (!function || function->body || !g_str_has_prefix(function->name, "MPI_") || !function->location.file)
        return false;
    g_autofree char *header = g_path_get_basename(function->location.file);
    return g_str_has_prefix(header, "mpi");
}

static bool has_wrapper(const Function *function) {
    return is_from_mpi(function) && (library_effects(function)->flags & EFFECT_HAS_WRAPPER);
}

const char *mpi_folder(const Program *program) {
    FOR_EACH(Function, function, program->functions) {
        if (!is_from_mpi(function) || !is_mentioned(function))
            continue;
        g_autofree char *header = g_canonicalize_filename(function->location.file, NULL);
        g_autofree char *folder = g_path_get_dirname(header);
        return g_intern_string(folder);
    }
    return NULL;
}

bool may_exchange(Node *tree) {
    g_autoptr(GPtrArray) callees = reachable_functions(tree);
    FOR_EACH(Function, callee, callees)
        if (has_wrapper(callee))
            return true;
    return false;
}

bool redirect_mpi_call(Unit *unit, const Node *call) {
    const Function *function = called_function(call);
    if (!has_wrapper(function) || !call->span.first)
        return false;
    include_access_header(unit);
    edit_prepend(unit, arena_format("extern const HybridcMpiCall hybridc_%s;", function->name));
    edit_replace(unit, call->children[0]->span, arena_format("HYBRIDC_MPI(%s)", function->name));
    return true;
}

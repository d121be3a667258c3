#include "host/messages.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/points_to.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "ir/node.h"
#include "ir/type.h"
#include "support/diagnostics.h"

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

// Returns the argument for the request, if the call posts one on memory that regions use.
static Node *followed_request(const Node *call) {
    const Function *function = called_function(call);
    if (!has_wrapper(function) || !(library_effects(function)->flags & EFFECT_POSTS) ||
        g_str_has_suffix(function->name, "_begin"))
        return NULL;
    for (int n = 1; n < call->count - 1; n++)
        if (call->children[n]->type->kind == TYPE_POINTER &&
            needs_check(objects_of_pointer(call->children[n])))
            return call->children[call->count - 1];
    return NULL;
}

static bool is_unseen(const Function *function) {
    return function && !function->body && !is_from_mpi(function) &&
           (function->is_library || (library_effects(function)->flags & EFFECT_UNKNOWN));
}

static bool takes_request(const Node *call, const GPtrArray *requests) {
    FOR_EACH(Node, request, requests)
        for (int n = 1; n < call->count; n++)
            if (types_equal(call->children[n]->type, request->type) &&
                may_share_memory(objects_of_pointer(call->children[n]), objects_of_pointer(request)))
                return true;
    return false;
}

void check_requests(const Program *program) {
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    g_autoptr(GPtrArray) unseen_calls = g_ptr_array_new();
    FOR_EACH(Function, function, program->functions)
        FOR_EACH_NODE(node, function->body) {
            if (node->kind == NODE_CALL && followed_request(node))
                g_ptr_array_add(requests, followed_request(node));
            else if (node->kind == NODE_CALL && is_unseen(called_function(node)))
                g_ptr_array_add(unseen_calls, node);
        }
    FOR_EACH(Node, call, unseen_calls)
        if (takes_request(call, requests))
            report_error(call->location,
                         "'%s' has no source, and is given an MPI request on memory that regions use; give "
                         "hybridc its file too",
                         called_function(call)->name);
}

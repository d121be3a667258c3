// OpenMP combines the threads' totals in any order, and the number of threads changes them.
#include "reproducible/reproducible.h"

#include "analysis/call_graph.h"
#include "host/tokens.h"
#include "support/diagnostics.h"

#include <string.h>

// Whether the name stands in a reduction clause of the pragma.
static bool is_reduced(const Token *pragma, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    const char *pattern = arena_format("reduction\\s*\\([^:]*:([^()\\[]|\\[[^]]*])*\\b%s\\b", escaped);
    return g_regex_match_simple(pattern, pragma_text(pragma), G_REGEX_RAW, 0);
}

static bool holds_reals(const Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ? holds_reals(type->element)
                                                                  : type->kind == TYPE_FLOATING;
}

static void check_pragma(const Unit *unit, int index, Node *statement) {
    const Token *pragma = token_at(unit, index);
    FOR_EACH_NODE(node,
                  pragma->kind == TOKEN_OMP_PRAGMA && strstr(pragma->text, "reduction") ? statement : NULL)
        if (node->kind == NODE_VARIABLE && holds_reals(node->type) &&
            is_reduced(pragma, node->variable->name)) {
            report_error(
                token_location(unit, index),
                "under --reproducible, OpenMP cannot reduce '%s', since its order varies; make this loop a "
                "parallelRegion, or drop the pragma",
                node->variable->name);
            return;
        }
}

// The pragmas on and in a region are dropped, and a team that reaches one has one thread.
static void check_statement(const Unit *unit, Node *node) {
    if (!node || !is_statement(node) || node->kind == NODE_REGION)
        return;
    for (int index = node->span.first ? first_pragma_before(unit, node->span.first) : 0;
         index < node->span.first; index++)
        if (token_at(unit, index)->kind == TOKEN_OMP_PRAGMA && !may_launch(node))
            check_pragma(unit, index, node);
    for (int n = 0; n < node->count; n++)
        check_statement(unit, node->children[n]);
}

void check_host_reductions(const Program *program) {
    FOR_EACH(Function, function, program->functions)
        check_statement(function->unit, function->body);
}

// The clauses that mean the same on a loop and on its team. They are read as text, with macros expanded.
#include "from_openmp/from_openmp.h"

#include "analysis/liveness.h"
#include "host/tokens.h"
#include "support/diagnostics.h"

bool is_listed(const Token *pragma, const char *clauses, const char *name) {
    if (!pragma_has_word(pragma, name))
        return false;
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("\\b(%s)\\s*\\(([^()]|\\([^()]*\\))*\\b%s\\b", clauses, escaped);
    return g_regex_match_simple(pattern, pragma_text(pragma), G_REGEX_RAW, 0);
}

// The first match in the pragma; else NULL.
static const char *find_clause(const Token *pragma, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, pragma_text(pragma), 0, &match))
        return NULL;
    g_autofree char *clause = g_match_info_fetch(match, 0);
    return g_intern_string(clause);
}

static bool names_variable_of(const char *text, Node *tree) {
    g_auto(GStrv) words = g_regex_split_simple("\\W+", text, G_REGEX_RAW, 0);
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_VARIABLE && g_strv_contains((const char *const *)words, node->variable->name))
            return true;
    return false;
}

// A threshold, such as `n > 1000`, compares the loop's values with something else, unlike `lag >= n`.
static bool is_threshold(const char *condition, Node *loop) {
    g_auto(GStrv) parts = g_regex_split_simple("&&|\\|\\|", condition, G_REGEX_RAW, 0);
    bool compares = false;
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) sides = g_regex_split_simple("(?<![-<>])[<>](?![<>])", *part, G_REGEX_RAW, 0);
        if (g_strv_length(sides) < 2)
            continue;
        if (names_variable_of(sides[0], loop) && names_variable_of(sides[1], loop))
            return false;
        compares = true;
    }
    return compares;
}

void find_doubt(Node *region, const Token *pragma) {
    const char *condition =
        find_clause(pragma, "\\bif\\s*(?!\\s*\\(\\s*(?:target|simd)\\s*:)(\\((?:[^()]++|(?1))*\\))");
    const char *doubt = condition && !is_threshold(condition, region->children[0])
                            ? condition
                            : find_clause(pragma, "\\bnum_threads\\s*\\([\\s(]*1[\\s)]*\\)");
    if (doubt)
        region->directive->doubt = doubt;
}

void check_conditional_loops(Region *region) {
    const Directive *directive = region->nest->directive;
    FOR_EACH(Context, loop, region->survey.contexts) {
        if (!directive->doubt || !loop->parallel || !loop->counter)
            continue;
        Premises premises = {0};
        const char *link = find_link(region, loop, &premises);
        if (link || premises.needs_separate_arrays)
            report_error(directive->location,
                         "a region always runs in parallel, and '%s' may guard against a dependence "
                         "through %s; remove that clause if there is none",
                         directive->doubt, link ? arena_format("'%s'", link) : "arrays that overlap");
    }
}

// As when each thread swaps its own pointers to the time levels.
void check_lost_copies(const Team *team) {
    const Token *pragma = token_at(team->function->unit, team->token);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, team->statement) {
        const Node *target = stored_lvalue(node);
        Variable *variable = target && target->kind == NODE_VARIABLE ? target->variable : NULL;
        if (variable && g_hash_table_add(seen, variable) &&
            is_listed(pragma, "firstprivate", variable->name) &&
            is_live_after(team->function->body, team->statement, variable))
            report_warning(
                target->location,
                "this changes '%s' itself, as in the serial program, and not a firstprivate copy; if the "
                "code after the team needs the old value, declare a copy in the team",
                variable->name);
    }
}

// Puts each nest in a loop over passes, with a serial copy of its text beside it. The functions that it calls
// serve both, and log only during a serial pass.
#include "verify/verify.h"

#include "analysis/call_graph.h"
#include "host/edit.h"
#include "host/splice.h"
#include "host/tokens.h"
#include "reproducible/reproducible.h"
#include "verify/hooks.h"

enum { MOST_COUNTERS = 8 }; // as in hybridc_verify.h

typedef struct {
    const Region *region;
    const Nest *nest;
    GPtrArray *callees; // those with source
    const char *obstacle;
    bool prints;
    GPtrArray *hooks; // of its copy
    GString *counter_names;
} Check;

typedef struct {
    GPtrArray *checks;
    GHashTable *loops;  // those of the nests
    GHashTable *hooks;  // from each callee to its list
    GHashTable *tables; // from each Unit to its GString
    GPtrArray *scratch; // as in Hooking
} Verification;

static const char *check_name(const Nest *nest) {
    return arena_format("hybridc_check_%s", nest->name);
}

static GString *tables_of(const Verification *verification, Unit *unit) {
    if (!g_hash_table_contains(verification->tables, unit))
        g_hash_table_insert(verification->tables, unit, g_string_new(NULL));
    return g_hash_table_lookup(verification->tables, unit);
}

// A second copy of the text must mean what the first does.
static bool can_be_copied(const Nest *nest) {
    const Token *first = token_at(nest->function->unit, nest->loop->span.first),
                *last = token_at(nest->function->unit, nest->loop->span.last);
    if (first->file != last->file)
        return false;
    g_autofree char *text =
        g_strndup(first->file->text + first->begin, (gsize)MAX(last->end - first->begin, 0));
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    int depth = 0;
    for (char **line = lines; *line && depth >= 0; line++) {
        const char *word = *g_strchug(*line) == '#' ? g_strchug(*line + 1) : "";
        if (g_str_has_prefix(word, "include") || g_str_has_prefix(word, "undef") ||
            (depth == 0 && g_str_has_prefix(word, "el")))
            return false;
        depth += g_str_has_prefix(word, "if") - g_str_has_prefix(word, "endif");
    }
    return depth == 0;
}

static const char *obstacle_to(Check *check, GPtrArray *regions) {
    const Nest *nest = check->nest;
    if (g_ptr_array_find(check->callees, nest->function, NULL))
        return "it may call its own function";
    FOR_EACH(Region, region, regions)
        if ((region->nest == nest || g_ptr_array_find(check->callees, region->nest->function, NULL)) &&
            !can_be_copied(region->nest))
            return "a preprocessor line within its loop keeps that from being copied";
    const char *obstacle = obstacle_in(nest->function, nest->loop, &check->prints);
    FOR_EACH(Function, callee, check->callees)
        obstacle = obstacle ? obstacle : obstacle_in(callee, callee->body, &check->prints);
    return obstacle;
}

static Check *new_check(const Region *region, GPtrArray *regions) {
    Check *check = ARENA_NEW(Check);
    *check = (Check){.region = region,
                     .nest = region->nest,
                     .callees = g_ptr_array_new(),
                     .hooks = g_ptr_array_new(),
                     .counter_names = g_string_new(NULL)};
    g_autoptr(GPtrArray) reached = reachable_functions(region->nest->loop);
    FOR_EACH(Function, function, reached)
        if (function->body && function->body->span.first)
            g_ptr_array_add(check->callees, function);
    check->obstacle = obstacle_to(check, regions);
    return check;
}

static void hook_callees(const Verification *verification, const Check *check) {
    FOR_EACH(Function, callee, check->callees) {
        if (g_hash_table_contains(verification->hooks, callee))
            continue;
        GPtrArray *hooks = g_ptr_array_new();
        g_hash_table_insert(verification->hooks, callee, hooks);
        add_hooks(&(Hooking){callee->unit, tables_of(verification, callee->unit), callee, callee->body,
                             verification->loops, verification->scratch, hooks});
    }
}

static void note_counters(Check *check, Unit *unit) {
    g_autoptr(GPtrArray) loops = named_loops(check->nest->region);
    int count = 0;
    FOR_EACH(Node, loop, loops) {
        LoopHeader header;
        Span body = loop->children[FOR_BODY]->span;
        if (count == MOST_COUNTERS || !body.first || !contains_node(check->nest->loop, loop) ||
            !match_loop_header(loop, &header))
            continue;
        body.first = first_pragma_before(unit, body.first);
        edit_wrap(unit, body,
                  arena_format("{ %s.counters[%d] = (long)%s; ", check_name(check->nest), count++,
                               header.counter->name),
                  " }");
        g_string_append_printf(check->counter_names, "%s ", header.counter->name);
    }
}

static const char *local_labels(Node *loop) {
    const char *text = "";
    FOR_EACH_NODE(node, loop)
        if (node->kind == NODE_LABEL)
            text = arena_format("%s __label__ %s;", text, node->label->name);
    return text;
}

// The edits go to a twin of the unit, from whose text the loop is then cut.
static const char *serial_copy(const Verification *verification, Check *check) {
    static const char opening[] = "/* hybridc: a serial copy */", closing[] = "/* hybridc: its end */";
    const Nest *nest = check->nest;
    Unit twin = *nest->function->unit;
    twin.edits = NULL;
    Span span = nest->loop->span;
    edit_wrap(&twin, span, arena_format("\n%s\n", opening), arena_format("\n%s\n", closing));
    if (check->region->options->is_reproducible)
        redirect_mentions(&twin, nest->loop);
    note_counters(check, &twin);
    add_hooks(&(Hooking){&twin, tables_of(verification, nest->function->unit), nest->function, nest->loop,
                         verification->loops, verification->scratch, check->hooks});
    for (int index = span.first; index <= span.last; index++)
        if (token_at(&twin, index)->kind == TOKEN_HYBRID_PRAGMA ||
            token_at(&twin, index)->kind == TOKEN_OMP_PRAGMA)
            edit_replace(&twin, (Span){index, index}, " ");
    g_autoptr(GString) text = edited_text(&twin, token_at(&twin, span.first)->file);
    const char *start = strstr(text->str, opening), *end = start ? strstr(start, closing) : NULL;
    return end ? arena_format("%s\n%.*s\n", local_labels(nest->loop), (int)(end - start), start) : "";
}

static void wrap_nest(const Verification *verification, Check *check) {
    const Nest *nest = check->nest;
    const char *copy = check->obstacle ? "" : serial_copy(verification, check);
    edit_wrap(nest->function->unit, nest->loop->span,
              arena_format("{ HYBRIDC_PASSES(%s) {%s} else { ", check_name(nest), copy), " } }");
}

static const char *check_head(const Nest *nest) {
    Location location = nest->directive->location;
    return arena_format("static HybridcCheck %s = {%s, %s, %d, %d", check_name(nest),
                        string_literal(nest->name), string_literal(location.file), location.line,
                        location.column);
}

static void declare_check(const Verification *verification, const Check *check) {
    g_autoptr(GPtrArray) hooks = g_ptr_array_copy(check->hooks, NULL, NULL);
    FOR_EACH(Function, callee, check->callees)
        if (!check->obstacle)
            g_ptr_array_extend(hooks, g_hash_table_lookup(verification->hooks, callee), NULL, NULL);
    FOR_EACH(Check, inner, verification->checks)
        if (g_ptr_array_find(check->callees, inner->nest->function, NULL))
            g_ptr_array_extend(hooks, inner->hooks, NULL, NULL);
    const Nest *nest = check->nest;
    g_string_append_printf(tables_of(verification, nest->function->unit),
                           "static const int hybridc_roles_%s[] = %s;\n%s, %s, %d, hybridc_roles_%s, %s};\n",
                           nest->name, roles_text(check->region, check->callees, hooks), check_head(nest),
                           check->obstacle ? string_literal(check->obstacle) : "0", check->prints, nest->name,
                           string_literal(check->counter_names->str));
}

static void include_header(Unit *unit) {
    edit_prepend(unit, "#include \"hybridc_verify.h\"");
}

void verify_regions(const Program *program, GPtrArray *regions) {
    g_autoptr(GPtrArray) checks = g_ptr_array_new();
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hooks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new();
    Verification verification = {checks, loops, hooks, tables, scratch};
    FOR_EACH(Region, region, regions) {
        Check *check = new_check(region, regions);
        g_ptr_array_add(checks, check);
        list_scratch_variables(region, check->callees, scratch);
        g_hash_table_add(loops, region->nest->loop);
    }
    FOR_EACH(Check, check, checks) {
        wrap_nest(&verification, check);
        if (!check->obstacle)
            hook_callees(&verification, check);
    }
    FOR_EACH(Check, check, checks)
        declare_check(&verification, check);
    FOR_EACH(Unit, unit, program->units) {
        g_autoptr(GString) text = g_hash_table_lookup(tables, unit);
        if (!text)
            continue;
        include_header(unit);
        edit_prepend(unit, text->str);
    }
}

static const char *stretch_text(const Run *run, const char *name) {
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(Cluster, cluster, run->clusters)
        g_string_append_printf(text, "%s};\n", check_head(cluster->region->nest));
    const Cluster *first = run->clusters->pdata[0];
    g_string_append_printf(text, "static const HybridcStretch %s = {&%s, {", name,
                           check_name(first->region->nest));
    FOR_EACH(Member, member, run->members) {
        const char *storer = "0";
        FOR_EACH(Cluster, cluster, run->clusters)
            if (cluster->first <= member_index && member_index <= cluster->last && !member->is_absorbed)
                storer = arena_format("&%s", check_name(cluster->region->nest));
        g_string_append_printf(text, "%s, ", storer);
    }
    return arena_format("%s}};", text->str);
}

// The statements of a run only launch, so they can be repeated.
void verify_run(const Run *run) {
    if (run->clusters->len == 0)
        return;
    Unit *unit = run->function->unit;
    const char *finish = run_function_name(run), *name = arena_format("%s_stretch", finish);
    include_header(unit);
    edit_prepend(unit, arena_format("void %s(void);\n%s", finish, stretch_text(run, name)));
    edit_wrap(unit, run_span(run),
              arena_format(
                  "hybridc_enter_stretch(&%s); %s: if (hybridc_is_merging(&%s)) hybridc_start_deferring(); ",
                  name, name, name),
              arena_format(" if (hybridc_is_merging(&%s)) %s(); if (hybridc_repeat_stretch(&%s)) goto %s;",
                           name, finish, name, name));
}

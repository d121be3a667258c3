// Puts each nest in a block, with an `omp` pragma before it and the profile's calls around it.
#include "host/openmp.h"

#include "explain/explain.h"
#include "host/edit.h"
#include "host/openmp_loops.h"
#include "host/pragmas.h"
#include "host/tokens.h"
#include "ir/build.h"

typedef enum { CLAUSE_PRIVATE, CLAUSE_FIRST, CLAUSE_LAST, CLAUSE_CONDITIONAL, CLAUSE_KINDS } ClauseKind;

static bool is_in_clause(const Share *share) {
    return share->means == MEANS_CLAUSE || share->means == MEANS_LOCAL;
}

// The last iteration may write only a part, or nothing, so a last value needs the first one too.
static bool belongs_in(const Share *share, ClauseKind kind) {
    const Sharing *sharing = &share->sharing;
    if (!is_in_clause(share) || sharing->kind != SHARING_PRIVATE)
        return false;
    bool is_copied = sharing->needs_first_value || sharing->needs_last_value;
    if (kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRST)
        return is_copied == (kind == CLAUSE_FIRST);
    return sharing->needs_last_value && sharing->is_written_alike == (kind == CLAUSE_LAST);
}

static void append_clause(GString *text, const char *head, GPtrArray *names) {
    FOR_EACH(char, name, names)
        g_string_append_printf(text, "%s%s", name_index ? ", " : head, name);
    if (names->len)
        g_string_append_c(text, ')');
    g_ptr_array_set_size(names, 0);
}

static const char *sharing_clauses(const Plan *plan) {
    static const char *const heads[] = {" private(", " firstprivate(", " lastprivate(",
                                        " lastprivate(conditional: "};
    const LoopHeader *header = &plan->nest->header;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!header->declares_counter && !share_of(plan, header->counter))
        g_ptr_array_add(names, (char *)header->counter->name);
    for (ClauseKind kind = CLAUSE_PRIVATE; kind < CLAUSE_KINDS; kind++) {
        FOR_EACH(Share, share, plan->shares)
            if (belongs_in(share, kind))
                g_ptr_array_add(names, (char *)own_text(share));
        append_clause(text, heads[kind], names);
    }
    for (Operator op = OP_ADD; op <= OP_MAX; op++) {
        FOR_EACH(Share, share, plan->shares)
            if (is_in_clause(share) && share->sharing.kind == SHARING_REDUCTION &&
                share->sharing.item->op == op)
                g_ptr_array_add(names, (char *)own_text(share));
        append_clause(text, arena_format(" reduction(%s: ", operator_spelling(op)), names);
    }
    return arena_format("%s", text->str);
}

static bool starts_unset(const Plan *plan, const Variable *variable) {
    FOR_EACH_NODE(node, plan->nest->function->body)
        if (node->kind == NODE_DECLARE && node->variable == variable)
            return variable->storage == STORAGE_AUTOMATIC && !variable->is_register && !node->children[0];
    return false;
}

static void add_team(const Plan *plan, GPtrArray *before, GPtrArray *after) {
    const char *clauses = arena_format("%s%s", division_clauses(plan), sharing_clauses(plan));
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    start_copies(plan, copies);
    if (!copies->len) {
        add_line(before, arena_format("#pragma omp parallel for%s", clauses));
        return;
    }
    add_line(before, arena_format("#pragma omp parallel%s",
                                  plan->options->is_reproducible ? " if(!hybridc_is_nested)" : ""));
    add_line(before, "{");
    g_ptr_array_extend(before, copies, NULL, NULL);
    join_tallies(plan, before);
    add_line(before, arena_format("#pragma omp for%s", clauses));
    leave_tallies(plan, after);
    end_copies(plan, after);
    add_line(after, "}");
}

// GCC's `lastprivate(conditional:)` overlooks a store that is straight from a call.
static void store_through_temporaries(const Plan *plan, const Share *share) {
    FOR_EACH_NODE(node, plan->nest->loop)
        if (node->kind == NODE_ASSIGN && node->op == OP_NONE &&
            nodes_equal(node->children[0], share->target) && contains_kind(node->children[1], NODE_CALL))
            edit_wrap(plan->unit, node->children[1]->span,
                      arena_format("HYBRIDC_VALUE_FOR(%s, ", own_text(share)), ")");
}

static void parallelize(const Plan *plan, GPtrArray *before, GPtrArray *after) {
    g_autoptr(GPtrArray) last_counter = g_ptr_array_new();
    FOR_EACH(Share, share, plan->shares)
        if (belongs_in(share, CLAUSE_CONDITIONAL))
            store_through_temporaries(plan, share);
    redirect_accesses(plan);
    declare_locals(plan, before);
    if (!keeps_header(plan))
        rewrite_header(plan, before, last_counter);
    FOR_EACH(Share, share, plan->shares)
        if (share->means == MEANS_CLAUSE && belongs_in(share, CLAUSE_FIRST) &&
            starts_unset(plan, share->variable))
            add_line(before, arena_format("HYBRIDC_MAY_BE_UNSET(%s);", share->text));
    add_team(plan, before, after);
    store_locals(plan, after);
    g_ptr_array_extend(after, last_counter, NULL, NULL);
}

static const char *joined(GPtrArray *lines, const char *indentation) {
    g_autoptr(GString) text = g_string_new("\n");
    FOR_EACH(char, line, lines)
        g_string_append_printf(text, "%s%s\n", line[0] == '#' ? "" : indentation, line);
    return arena_format("%s", text->str);
}

static void annotate(const Plan *plan) {
    const Nest *nest = plan->nest;
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    g_autoptr(GPtrArray) after = g_ptr_array_new();
    g_autoptr(GPtrArray) divided = plan->is_serial ? g_ptr_array_new() : collapsed_loops(plan);
    summarise_threads(plan->options, nest, divided);
    edit_prepend(plan->unit, "#include \"hybridc_openmp.h\"");
    retire_loop_pragmas(plan->unit, nest->loop);
    add_line(before, "{");
    add_line(before, "const double hybridc_start = hybridc_cpu_start();");
    if (plan->options->is_reproducible)
        open_tallies(plan, before);
    if (plan->is_serial) {
        join_tallies(plan, before);
        leave_tallies(plan, after);
    } else {
        parallelize(plan, before, after);
    }
    if (plan->options->is_reproducible)
        close_tallies(plan, after);
    add_line(after, arena_format("hybridc_cpu_stop(\"%s\", hybridc_start);", nest->name));
    add_line(after, "}");
    const char *indentation = indentation_at(plan->unit, nest->loop->span.first);
    edit_wrap(plan->unit, nest->loop->span, joined(before, indentation), joined(after, indentation));
}

void annotate_openmp(Program *program, GPtrArray *nests, const Options *options) {
    g_autoptr(GPtrArray) plans = plan_sharing(program, nests, options);
    wrap_tallied_stores(plans);
    FOR_EACH(Plan, plan, plans)
        annotate(plan);
}

// A program may keep memory for each thread, which one team fills and another uses, or which the host
// combines over omp_get_max_threads(). A region stands for one thread. So where it meets such memory, all
// teams have one thread, and OpenMP's library says so, as in the serial program.
#include "from_openmp/from_openmp.h"

#include "host/edit.h"
#include "host/tokens.h"
#include "support/diagnostics.h"

typedef struct {
    const char *name;
    int answer;
} Question;

static const Question questions[] = {
    {"omp_get_thread_num", 0}, {"omp_get_num_threads", 1}, {"omp_get_max_threads", 1}};

static const Question *question_of(const Function *function) {
    for (size_t n = 0; function && !function->body && n < G_N_ELEMENTS(questions); n++)
        if (g_str_equal(function->name, questions[n].name))
            return &questions[n];
    return NULL;
}

bool is_answered_for_one_thread(const Function *function) {
    return question_of(function) != NULL;
}

static bool sets_slot(Node *node, GPtrArray *carriers) {
    bool is_store = node->kind == NODE_ASSIGN && node->op == OP_NONE;
    bool is_fill = is_call_of(node, "memset") || is_call_of(node, "memcpy");
    FOR_EACH_NODE(part, is_store || is_fill ? node->children[is_fill] : NULL)
        if (is_slot(part, carriers))
            return true;
    return false;
}

static const Node *slot_set_by_host(Node *node, GPtrArray *carriers) {
    if (!node || node->kind == NODE_REGION)
        return NULL;
    const Node *found = sets_slot(node, carriers) ? node : NULL;
    for (int n = 0; !found && n < node->count; n++)
        found = slot_set_by_host(node->children[n], carriers);
    return found;
}

void check_slots(Program *program, const Team *team) {
    g_autoptr(GPtrArray) carriers = find_carriers(team->statement);
    g_autoptr(GPtrArray) trees = trees_run_by(team->statement);
    FOR_EACH(Node, tree, trees)
        FOR_EACH_NODE(node, tree)
            program->has_one_thread |= is_slot(node, carriers);
    const Node *store = asks_team_size(program) ? NULL : slot_set_by_host(team->statement, carriers);
    if (store)
        report_warning(store->location,
                       "this sets only the part of thread 0, since its team reaches a region and so "
                       "has one thread; take the number of parts from omp_get_max_threads()");
}

static void answer_in(Program *program, Node *tree) {
    FOR_EACH_NODE(node, tree) {
        const Question *question = node->kind == NODE_CALL ? question_of(called_function(node)) : NULL;
        program->has_one_thread |=
            question || (node->kind == NODE_VARIABLE && node->variable->is_thread_local);
        if (question) {
            Node *answer = located(make_int(question->answer), node->location);
            answer->span = node->span;
            *node = *answer;
        }
    }
}

// A macro reaches the copies of the user's text too. The library's own names stay free for the compiler.
static void replace_function(Unit *unit, const char *name, const char *result, const char *rest) {
    for (int index = 1; index < (int)unit->tokens->len; index++)
        if (token_is(unit, index, name)) {
            edit_prepend(unit, arena_format("\n#define %s hybridc_%s\nstatic __inline__ %s %s%s\n", name,
                                            name, result, name, rest));
            return;
        }
}

void settle_team_size(Program *program, GPtrArray *regions) {
    FOR_EACH(Node, region, regions) {
        g_autoptr(GPtrArray) trees = trees_run_by(region);
        FOR_EACH(Node, tree, trees)
            answer_in(program, tree);
    }
    if (!program->has_one_thread)
        return;
    FOR_EACH(Unit, unit, program->units) {
        for (size_t n = 0; n < G_N_ELEMENTS(questions); n++)
            replace_function(unit, questions[n].name, "int",
                             arena_format("(void) { return %d; }", questions[n].answer));
        // Passing those answers back would leave the `openmp` target one thread too.
        replace_function(unit, "omp_set_num_threads", "void", "(int count) { (void)count; }");
    }
}

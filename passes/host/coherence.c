// Walks the host code once. Each load and store that may touch mirrored memory is checked where it stands,
// since a check before the statement would miss a loop's condition, unless it can move ahead of a loop.
#include "host/coherence.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/identity.h"
#include "host/messages.h"
#include "host/tokens.h"
#include "ir/build.h"

typedef struct {
    Program *program;
    const Options *options;
    GPtrArray *checks; // of the function
    GPtrArray *shown;  // the objects that a library holds while it calls back
    Pool pool;         // for the places and checks of one function
} Walk;

static bool has_short_lived_part(Node *lvalue) {
    FOR_EACH_NODE(node, lvalue)
        if (node->kind == NODE_LITERAL || (node->kind == NODE_DECAY && !is_lvalue(node->children[0])))
            return true;
    return false;
}

static int sign_of(const Unit *unit, const Node *assignment) {
    int sign = assignment->children[0]->span.last + 1;
    while (token_is(unit, sign, ")"))
        sign++;
    return sign;
}

// A value that launches, or that may read an overwritten target, must come before the check of the target.
static void store_last(Unit *unit, const Node *assignment) {
    int sign = sign_of(unit, assignment);
    edit_wrap(unit, assignment->span, "HYBRIDC_STORE((", ")");
    edit_replace(unit, (Span){sign, sign}, arena_format("), %s,", token_at(unit, sign)->text));
}

static void check_in_place(const Check *check) {
    const Place *place = check->place, *user = place->outer;
    bool is_stored = stored_lvalue(user->node) == place->node;
    bool is_in_parameter = place->node->span.last < place->function->body->span.first;
    if (check->is_overwritten || (is_stored && user->node->count > 1 && may_launch(user->node->children[1])))
        store_last(place->unit, user->node);
    else if (place->is_beside_launch && !is_in_parameter && (is_stored || !check->is_written))
        wrap_expression(place->unit, is_stored ? user->node : place->node, "HYBRIDC_AT_ONCE(", ")");
    const char *form = is_in_parameter || has_short_lived_part(place->node) ? "_FLAT(" : "(";
    if (check->watch)
        form = arena_format("_WATCHED(%d, ", check->watch);
    wrap_lvalue(place->unit, place->node,
                arena_format("HYBRIDC_%s%s",
                             check->is_overwritten ? "OVERWRITE"
                             : check->is_written   ? "WRITE"
                                                   : "READ",
                             form));
}

// The first `omp` pragma on a statement that has one of the words; 0 if there is none.
static int omp_pragma_on(const Place *statement, const char *const *words) {
    int first = statement->node->span.first;
    for (int index = first_pragma_before(statement->unit, first); index < first; index++)
        for (const char *const *word = words; *word; word++)
            if (token_at(statement->unit, index)->kind == TOKEN_OMP_PRAGMA &&
                pragma_has_word(token_at(statement->unit, index), *word))
                return index;
    return 0;
}

static void precede_pragma(const Place *statement, int pragma, const GPtrArray *calls) {
    if (calls->len)
        edit_wrap(statement->unit, (Span){pragma, statement->node->span.last},
                  arena_format("{ %s", each_followed_by(calls, "; ")), " }");
}

// `omp atomic` takes only a few forms of statement, so its checks come before it.
static bool check_before_atomic(const Check *check) {
    static const char *const words[] = {"atomic", NULL};
    for (const Place *place = check->place; place; place = place->outer) {
        int pragma = is_statement(place->node) ? omp_pragma_on(place, words) : 0;
        if (!pragma)
            continue;
        Node *lvalue = check->place->node;
        g_autoptr(GPtrArray) calls = g_ptr_array_new();
        if (is_repeatable(lvalue))
            g_ptr_array_add(calls, (char *)arena_format("(void)&HYBRIDC_%s(%s)",
                                                        check->is_written ? "WRITE" : "READ",
                                                        checked_lvalue_text(place->unit, lvalue, NULL)));
        else
            acquire_objects(calls, objects_of_lvalue(lvalue), check->is_written);
        precede_pragma(place, pragma, calls);
        return true;
    }
    return false;
}

// Inside the statement, a name in one of these clauses means the thread's copy.
static void acquire_for_clauses(const Place *statement) {
    static const char *const words[] = {"reduction",    "in_reduction", "task_reduction",
                                        "firstprivate", "lastprivate",  "linear",
                                        "copyin",       "copyprivate",  NULL};
    int pragma = omp_pragma_on(statement, words);
    if (!pragma)
        return;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    FOR_EACH_NODE(node, statement->node) {
        if (node->kind != NODE_VARIABLE ||
            !omp_pragma_on(statement, (const char *const[]){node->variable->name, NULL}))
            continue;
        acquire_objects(calls, objects_of_lvalue(node), true);
        if (node->type->kind == TYPE_POINTER &&
            pragma_has_word(token_at(statement->unit, pragma), "reduction"))
            acquire_objects(calls, objects_of_pointer(node), true);
    }
    precede_pragma(statement, pragma, calls);
}

static void acquire_for_opaque(const Place *place) {
    const Node *node = place->node;
    if (!g_str_equal(node->text, "an atomic operation") && !g_str_equal(node->text, "inline assembly"))
        return;
    for (int n = 0; n < node->count; n++) {
        Node *operand = node->children[n];
        if (operand->type->kind != TYPE_POINTER || !needs_check(objects_of_pointer(operand)))
            continue;
        if (!is_lvalue(operand) || g_str_equal(node->text, "an atomic operation"))
            wrap_expression(place->unit, operand, "HYBRIDC_USE(", ")");
        else
            wrap_expression(place->unit, operand, "HYBRIDC_USE_LVALUE(", ")");
    }
}

static void note_callback(Walk *walk, const Node *call) {
    g_autoptr(GPtrArray) targets = call_targets(call);
    bool calls_back = false;
    FOR_EACH(Function, target, targets)
        for (int n = 0; !target->body && n < call->count - 1; n++)
            calls_back |= argument_use(target, call, n) == USE_CALLBACK;
    for (int n = 1; calls_back && n < call->count; n++)
        if (call->children[n]->type->kind == TYPE_POINTER)
            g_ptr_array_extend(walk->shown, objects_of_pointer(call->children[n]), NULL, NULL);
}

static void edit_node(Walk *walk, const Place *place) {
    Node *node = place->node;
    if (is_statement(node) && node->span.first && node->kind != NODE_DECLARE)
        acquire_for_clauses(place);
    switch (node->kind) {
    case NODE_DECLARE:
        register_variable(place);
        break;
    case NODE_DEPENDANT:
        carry_out_attributes(place);
        break;
    case NODE_STRING:
    case NODE_LITERAL:
        register_literal(place);
        break;
    case NODE_CALL:
        note_callback(walk, node);
        guard_library_call(walk->program, place);
        break;
    case NODE_FUNCTION:
        if (place->outer &&
            (place->outer->node->kind != NODE_CALL || place->outer->node->children[0] != node))
            redirect_heap_mention(walk->program, place->unit, node);
        break;
    case NODE_OPAQUE:
        acquire_for_opaque(place);
        break;
    default:
        break;
    }
}

static bool has_launching_sibling(Node *parent, int position) {
    bool is_ordered = is_statement(parent) || parent->kind == NODE_COMMA ||
                      parent->kind == NODE_CONDITIONAL ||
                      (parent->kind == NODE_BINARY && (parent->op == OP_AND || parent->op == OP_OR));
    for (int n = 0; !is_ordered && n < parent->count; n++)
        if (n != position && contains_kind(parent->children[n], NODE_CALL) && may_launch(parent->children[n]))
            return true;
    return false;
}

static bool is_plain_element(Node *lvalue) {
    return is_lvalue(lvalue) && is_arithmetic(lvalue->type) && !lvalue->type->is_volatile &&
           addressable_part(lvalue) == lvalue && !has_short_lived_part(lvalue);
}

static bool is_plain_store(const Place *assignment, int position) {
    Node *node = assignment->node;
    return node->kind == NODE_ASSIGN && node->op == OP_NONE && position == 0 && node->span.first &&
           assignment->outer && assignment->outer->node->kind == NODE_EVALUATE &&
           node->children[0]->kind != NODE_VARIABLE && is_plain_element(node->children[0]);
}

static void visit(Walk *walk, const Place *place, bool may_meet_launch) {
    Node *node = place->node;
    if (is_launched(node))
        return;
    edit_node(walk, place);
    may_meet_launch = may_meet_launch && may_launch(node);
    for (int n = 0; n < node->count; n++) {
        if (!node->children[n])
            continue;
        Place *inner = POOL_NEW(&walk->pool, Place);
        *inner = (Place){place->function,
                         place->unit,
                         node->children[n],
                         place,
                         place->depth + 1,
                         (place->is_beside_launch && !is_statement(node)) ||
                             (may_meet_launch && has_launching_sibling(node, n))};
        HostAccess access;
        if (match_access(node, n, &access) && needs_check(objects_of_lvalue(access.lvalue))) {
            Check *check = POOL_NEW(&walk->pool, Check);
            *check = (Check){inner, access.is_written, moves_strips() && is_plain_store(place, n), 0};
            g_ptr_array_add(walk->checks, check);
        }
        visit(walk, inner, may_meet_launch);
    }
}

static Place *body_of(Function *function) {
    Place *body = ARENA_NEW(Place);
    *body = (Place){.function = function, .unit = function->unit, .node = function->body};
    return body;
}

// Such a copy leaves the host stale, as a launch does, so it may only stand where checks expect launches.
static bool may_copy_on_device(const Place *assignment) {
    Node *node = assignment->node;
    if (node->kind != NODE_ASSIGN || node->op != OP_NONE || assignment->outer->node->kind != NODE_EVALUATE ||
        !is_plain_element(node->children[0]) || !is_plain_element(node->children[1]) || may_launch(node))
        return false;
    for (const Place *place = assignment->outer; place; place = place->outer) {
        bool has_pragma = is_statement(place->node) && place->node->span.first &&
                          first_pragma_before(place->unit, place->node->span.first) < place->node->span.first;
        if (has_pragma || !is_statement(place->node) ||
            ((is_loop(place->node) || !place->outer) && !may_launch(place->node)))
            return false;
    }
    return true;
}

// Takes the two checks of each statement that copies an element between launches.
static void copy_elements(GPtrArray *checks) {
    for (guint target = 0; target < checks->len; target++) {
        const Place *assignment = ((Check *)checks->pdata[target])->place->outer;
        if (!may_copy_on_device(assignment))
            continue;
        guint source = target + 1;
        while (source < checks->len && ((Check *)checks->pdata[source])->place->outer != assignment)
            source++;
        if (source == checks->len)
            continue;
        int sign = sign_of(assignment->unit, assignment->node);
        edit_wrap(assignment->unit, assignment->node->span, "HYBRIDC_ASSIGN((", "))");
        edit_replace(assignment->unit, (Span){sign, sign}, "), (");
        g_ptr_array_remove_index(checks, source);
        g_ptr_array_remove_index(checks, target--);
    }
}

static void edit_function(Walk *walk, Function *function) {
    g_autoptr(GPtrArray) checks = walk->checks = g_ptr_array_new();
    const Place *body = body_of(function);
    register_parameters(body);
    visit(walk, body, true);
    copy_elements(checks);
    g_autoptr(GPtrArray) previewed = g_ptr_array_new();
    hoist_checks(checks, previewed);
    if (!walk->options->verifies) // a copy of a loop would not log its stores
        watch_checks(checks, previewed);
    FOR_EACH(Check, check, checks)
        if (!check_before_atomic(check))
            check_in_place(check);
    pool_clear(&walk->pool);
}

static void hand_over_on_return(const Walk *walk, Function *function) {
    g_autoptr(GPtrArray) held = g_ptr_array_copy(escaped_objects(), NULL, NULL);
    g_ptr_array_extend(held, walk->shown, NULL, NULL);
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_RETURN && node->children[0] && node->children[0]->type->kind == TYPE_POINTER)
            g_ptr_array_extend(held, objects_of_pointer(node->children[0]), NULL, NULL);
    g_autoptr(GPtrArray) objects = registered_among(reachable_objects(held));
    g_autoptr(GString) numbers = g_string_new(NULL);
    FOR_EACH(Object, object, objects)
        if (object->kind != OBJECT_FOREIGN)
            g_string_append_printf(numbers, "%s%ld", numbers->len ? ", " : "", object_number(object));
    if (numbers->len)
        declare_first(body_of(function), arena_format("HYBRIDC_ON_RETURN(%s);", numbers->str));
}

static bool is_host_code(const Function *function) {
    return function->body && function->body->span.first && runs_on_host(function);
}

// Untranslated code writes unannounced, so the runtime must not take new memory for unset.
static bool may_allocate(Function *function) {
    g_autoptr(GPtrArray) callees = reachable_functions(function->body);
    FOR_EACH(Function, callee, callees)
        if (has_runtime_namesake(callee) && (library_effects(callee)->flags & EFFECT_ALLOCATES))
            return true;
    return false;
}

static guint edit_count(const Unit *unit) {
    return unit->edits ? unit->edits->len : 0;
}

void place_transfers(Program *program, const Options *options) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GArray) earlier_edits = g_array_new(FALSE, FALSE, sizeof(guint));
    FOR_EACH(Unit, unit, program->units)
        g_array_append_vals(earlier_edits, &(guint){edit_count(unit)}, 1);

    choose_strips(program);
    if (moves_strips())
        check_requests(program);
    Walk walk = {.program = program, .options = options, .shown = shown};
    FOR_EACH(Function, function, program->functions)
        if (is_host_code(function))
            edit_function(&walk, function);
    FOR_EACH(Function, function, program->functions)
        if (is_host_code(function) && is_entry_point(function) &&
            (may_launch(function->body) || may_allocate(function) || may_exchange(function->body)))
            hand_over_on_return(&walk, function);
    FOR_EACH(Variable, variable, program->variables)
        FOR_EACH_NODE(node, variable->initializer)
            if (node->kind == NODE_FUNCTION)
                redirect_heap_mention(program, variable->unit, node);
    register_globals(program);

    FOR_EACH(Unit, unit, program->units)
        if (edit_count(unit) > g_array_index(earlier_edits, guint, unit_index))
            include_access_header(unit);
}

// Moves checks out of host loops that launch nothing. A copy of the loops' headers runs ahead of the nest
// and announces the same addresses, a row at a time where they are evenly spaced. So a few elements still
// move alone. For a sweep the runtime soon moves the whole array, and the copy ends there.
//
// Only an access that each iteration makes is moved, and only as far as its base pointer is fixed.
#include "analysis/call_graph.h"
#include "analysis/math_library.h"
#include "analysis/nest.h"
#include "host/changes.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/messages.h"
#include "host/preview.h"
#include "host/tokens.h"
#include "ir/build.h"
#include "ir/jumps.h"

#include <string.h>

// A check on its way out.
typedef struct {
    const Check *check;
    Node *lvalue;
    const Place *loop; // ahead of which it stands; NULL if it has not moved
    Preview preview;
    guint row;
    bool overwrites; // each address that the copy announces, and the loop reads none of them unannounced
    const char *head, *tail; // of its text, around the claim; interned
} Move;

// The first argument of HYBRIDC_ROW.
typedef enum { CLAIM_READ, CLAIM_WRITE, CLAIM_OVERWRITE } Claim;

static bool is_short_circuit(const Node *node) {
    return node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR);
}

static bool is_plain_store_to(const Node *lvalue, const Node *user) {
    return user->kind == NODE_ASSIGN && user->op == OP_NONE && user->children[0] == lvalue;
}

// A store stands for a load too, unless it would spare the download of a strip.
static bool needs_as_much(const HostAccess *access, const Check *check) {
    if (moves_strips() && is_plain_store_to(access->lvalue, access->user) !=
                              is_plain_store_to(check->place->node, check->place->outer->node))
        return false;
    return access->is_written >= check->is_written;
}

// Whether each run of the tree makes the same access.
static bool always_accesses(Node *tree, const Check *check) {
    if (!tree || is_loop(tree) || tree->kind == NODE_SWITCH || tree->kind == NODE_OPAQUE)
        return false;
    bool is_choice = tree->kind == NODE_IF || tree->kind == NODE_CONDITIONAL;
    if (is_choice && always_accesses(tree->children[1], check) && always_accesses(tree->children[2], check))
        return true;
    for (int n = 0; n < (is_choice || is_short_circuit(tree) ? 1 : tree->count); n++) {
        HostAccess access;
        if ((match_access(tree, n, &access) && needs_as_much(&access, check) &&
             nodes_equal(access.lvalue, check->place->node)) ||
            always_accesses(tree->children[n], check))
            return true;
        if (tree->kind == NODE_BLOCK && leaves_early(tree->children[n]))
            break;
    }
    return false;
}

// Whether the node around a place may run without it.
static bool is_guarded(const Place *place) {
    Node *outer = place->outer->node;
    if (outer->kind == NODE_BLOCK)
        for (int n = 0; outer->children[n] != place->node; n++)
            if (leaves_early(outer->children[n]))
                return true;
    bool is_choice = outer->kind == NODE_IF || outer->kind == NODE_CONDITIONAL ||
                     outer->kind == NODE_SWITCH || outer->kind == NODE_OPAQUE || is_short_circuit(outer);
    return is_choice && outer->children[0] != place->node;
}

static bool is_plain_local(const Variable *variable) {
    return variable->storage <= STORAGE_PARAMETER && !variable->is_extent && !variable->type->is_volatile &&
           !is_pointed_to(variable) && !is_registered(variable->object);
}

static void add_binding(Preview *preview, Variable *variable, Node *value, Node *statement) {
    Binding *binding = ARENA_NEW(Binding);
    *binding = (Binding){variable, value, statement, false};
    g_ptr_array_add(preview->bindings, binding);
}

static void bind_temporary(Preview *preview, Node *statement) {
    Node *store = statement->kind == NODE_EVALUATE ? statement->children[0] : NULL;
    bool is_assigned = store && store->kind == NODE_ASSIGN && store->op == OP_NONE &&
                       store->children[0]->kind == NODE_VARIABLE;
    if (!is_assigned && (statement->kind != NODE_DECLARE || !statement->children[0]))
        return;
    Variable *variable = is_assigned ? store->children[0]->variable : statement->variable;
    Node *value = is_assigned ? store->children[1] : statement->children[0];
    // The copy of a pointer takes its type from the value.
    const Node *written = value->kind == NODE_CAST && value->is_implicit ? value->children[0] : value;
    bool can_declare = variable->type->kind == TYPE_INTEGER ||
                       (variable->type->kind == TYPE_POINTER && types_equal(variable->type, written->type));
    if (can_declare && is_plain_local(variable) && !mentions(value, variable) &&
        times_set(preview->nest, variable) == 1)
        add_binding(preview, variable, value, statement);
}

// The statements, or the operands of commas, that make up a part of a loop's header.
static void list_clauses(GPtrArray *clauses, Node *part) {
    if (part && (part->kind == NODE_BLOCK || part->kind == NODE_EVALUATE || part->kind == NODE_COMMA))
        for (int n = 0; n < part->count; n++)
            list_clauses(clauses, part->children[n]);
    else if (part)
        g_ptr_array_add(clauses, part);
}

static int clauses_with(const GPtrArray *clauses, const Variable *variable) {
    int count = 0;
    FOR_EACH(Node, clause, clauses)
        count += mentions(clause, variable) || (clause->kind == NODE_DECLARE && clause->variable == variable);
    return count;
}

// A loop that packs often has a running index in its header too, as in `for (j = 0, n = 0; j < ny; j++,
// n++)`.
static bool match_counter(Node *loop, LoopHeader *header) {
    if (match_loop_header(loop, header))
        return true;
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    list_clauses(starts, loop->children[FOR_START]);
    list_clauses(steps, loop->children[FOR_STEP]);
    Node *alone = node_new(NODE_FOR, NULL, loop->location, 4, NULL, NULL, NULL, NULL);
    alone->children[FOR_CONDITION] = loop->children[FOR_CONDITION];
    FOR_EACH(Node, start, starts)
        FOR_EACH(Node, step, steps) {
            alone->children[FOR_START] = start->kind == NODE_DECLARE ? start : make_evaluate(start);
            alone->children[FOR_STEP] = step;
            if (match_loop_header(alone, header) && is_plain_local(header->counter) &&
                clauses_with(starts, header->counter) == 1 && clauses_with(steps, header->counter) == 1)
                return true;
        }
    return false;
}

static bool match_plain_header(Node *loop, LoopHeader *header) {
    return (moves_strips() ? match_counter : match_loop_header)(loop, header) &&
           header->counter->type->size >= type_int.size && header->counter->storage != STORAGE_STATIC_LOCAL &&
           !is_registered(header->counter->object) && is_descending(header) == header->is_subtracting &&
           !mentions(header->first, header->counter) &&
           !may_change(changes_in(loop->children[FOR_BODY]), make_variable(header->counter));
}

// Binds what is set on the way from the nest's loop down to the place. Returns false at a loop of another
// form.
static bool bind_path(Preview *preview, const Place *place) {
    const Place *outer = place->outer;
    if (outer->node != preview->nest && !bind_path(preview, outer))
        return false;
    if (outer->node->kind == NODE_BLOCK)
        for (int n = 0; outer->node->children[n] != place->node; n++)
            bind_temporary(preview, outer->node->children[n]);
    if (outer->node->kind != NODE_FOR || outer->node->children[FOR_BODY] != place->node)
        return true;
    LoopHeader header;
    if (!match_plain_header(outer->node, &header))
        return false;
    add_binding(preview, header.counter, NULL, outer->node);
    return true;
}

static LoopHeader header_of(const Binding *binding) {
    LoopHeader header;
    match_counter(binding->statement, &header);
    return header;
}

static bool preview_headers(Preview *preview) {
    for (guint n = preview->bindings->len; n-- > 0;) {
        const Binding *binding = preview->bindings->pdata[n];
        if (binding->value)
            continue;
        LoopHeader header = header_of(binding);
        if (!preview_value(preview, n, header.first) || !preview_value(preview, n, header.limit) ||
            (header.step && !preview_value(preview, n, header.step)))
            return false;
    }
    return true;
}

static const char *value_text(const Preview *preview, Node *value) {
    return checked_value_text(preview->unit, value, preview->current);
}

static const char *temporary_text(const Preview *preview, const Binding *binding) {
    const Type *type = binding->variable->type;
    return arena_format("%s %s = %s; ", type->kind == TYPE_INTEGER ? type->name : "__auto_type",
                        binding->variable->name, value_text(preview, binding->value));
}

static const char *relation_and_limit(const Preview *preview, const LoopHeader *header, const char *format) {
    return arena_format(format, operator_spelling(header->relation), value_text(preview, header->limit));
}

// A loop whose counter nothing needs only has to start.
static const char *loop_text(const Preview *preview, const Binding *binding) {
    LoopHeader header = header_of(binding);
    const char *counter = header.counter->name;
    const char *start =
        arena_format("%s %s = %s", header.counter->type->name, counter, value_text(preview, header.first));
    const char *condition = arena_format("%s%s", counter, relation_and_limit(preview, &header, " %s (%s)"));
    if (!binding->is_needed)
        return arena_format("%s; if (%s) ", start, condition);
    return arena_format("for (%s; %s; %s %s= %s) ", start, condition, counter,
                        header.is_subtracting ? "-" : "+",
                        header.step ? value_text(preview, header.step) : "1");
}

static const char *row_arguments(const Preview *preview, guint row) {
    LoopHeader header = header_of(preview->bindings->pdata[row]);
    g_autoptr(GString) temporaries = g_string_new(NULL);
    FOR_EACH(Binding, binding, preview->bindings)
        if (binding_index > row && binding->is_needed)
            g_string_append(temporaries, temporary_text(preview, binding));
    return arena_format("%s, %s, %s, %s, %s%s, %s, ", header.counter->type->name, header.counter->name,
                        value_text(preview, header.first), relation_and_limit(preview, &header, "%s, %s"),
                        header.is_subtracting ? "-" : "",
                        header.step ? arena_format("(long)(%s)", value_text(preview, header.step)) : "1",
                        temporaries->str);
}

// The binding of the innermost loop, if its accesses are evenly spaced; else the number of bindings.
static guint find_row(const Preview *preview, Node *lvalue) {
    guint count = preview->bindings->len;
    for (guint n = count; n-- > 0;) {
        const Binding *binding = preview->bindings->pdata[n];
        if (!binding->value)
            return address_degree(preview, lvalue, binding->variable) == DEGREE_LINEAR ? n : count;
        // A row's temporaries share one scope.
        for (guint other = 0; binding->is_needed && other < n; other++)
            if (g_str_equal(((Binding *)preview->bindings->pdata[other])->variable->name,
                            binding->variable->name))
                return count;
    }
    return count;
}

// A loop that may leave early can have a bound far beyond the array. The runtime cuts a row there.
static bool has_bounded_copy(const Preview *preview, guint row) {
    FOR_EACH(Binding, binding, preview->bindings) {
        if (binding->value || !binding->is_needed || !leaves_early(binding->statement->children[FOR_BODY]))
            continue;
        Node *step = header_of(binding).step;
        if (binding_index != row ||
            (step && (without_casts(step)->kind != NODE_INTEGER || without_casts(step)->integer <= 0)))
            return false;
    }
    return true;
}

static void spell_move(Move *move) {
    const Preview *preview = &move->preview;
    const guint row = move->row;
    g_autoptr(GString) text = g_string_new("HYBRIDC_AHEAD(");
    int blocks = 0;
    for (guint n = 0; n < row; n++) {
        const Binding *binding = preview->bindings->pdata[n];
        if (binding->value && !binding->is_needed)
            continue;
        bool is_declaration = binding->value || !binding->is_needed;
        blocks += is_declaration;
        g_string_append_printf(text, "%s%s", is_declaration ? "{ " : "",
                               (binding->value ? temporary_text : loop_text)(preview, binding));
    }
    bool is_row = row < preview->bindings->len;
    move->head = arena_format("%sHYBRIDC_%s(", text->str, is_row ? "ROW" : "ELEMENT");
    g_string_printf(text, ", %s%s);", is_row ? row_arguments(preview, row) : "",
                    checked_lvalue_text(preview->unit, move->lvalue, preview->current));
    while (blocks-- > 0)
        g_string_append(text, " }");
    move->tail = arena_format("%s);", text->str);
}

// The copy stands where what the loop itself defines is unknown.
static bool defines_names(const Place *loop) {
    Span span = loop->node->span;
    for (int index = span.first; index <= span.last; index++)
        if (token_is(loop->unit, index, "typedef") || token_is(loop->unit, index, "extern") ||
            token_is(loop->unit, index, "enum") ||
            ((token_is(loop->unit, index, "struct") || token_is(loop->unit, index, "union")) &&
             token_is(loop->unit, index + 2, "{")))
            return true;
    const Token *first = token_at(loop->unit, span.first), *last = token_at(loop->unit, span.last);
    if (first->file != last->file || last->end < first->begin)
        return true;
    g_autofree char *bytes = g_strndup(first->file->text + first->begin, (gsize)(last->end - first->begin));
    return strchr(bytes, '#') &&
           (strstr(bytes, "define") || strstr(bytes, "undef") || strstr(bytes, "include"));
}

bool is_collapsed(const Place *loop) {
    for (const Place *place = loop->outer; place; place = place->outer) {
        int first = place->node->span.first;
        for (int index = first_pragma_before(place->unit, first); is_loop(place->node) && index < first;
             index++) {
            const Token *pragma = token_at(place->unit, index);
            if (is_loop_pragma(pragma) &&
                (pragma_has_word(pragma, "collapse") || pragma_has_word(pragma, "tile") ||
                 pragma_has_word(pragma, "ordered")))
                return true;
        }
        if (place->node->kind == NODE_BLOCK && place->node->count > 1)
            break;
    }
    return false;
}

bool can_stand_ahead(const Place *loop) {
    static GHashTable *known; // each check in a loop asks
    Node *node = loop->node;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, node))
        g_hash_table_insert(
            known, node,
            GINT_TO_POINTER(node->span.first && !may_launch(node) &&
                            !(moves_strips() && may_exchange(node)) && !contains_kind(node, NODE_LABEL) &&
                            !has_entry(loop->function->body, &node, 1) && !defines_names(loop)));
    return g_hash_table_lookup(known, node) != NULL;
}

// `reached` is the outermost place that was passed on the word of always_accesses, or else the access.
static bool try_loop(Move *move, const Place *reached, const Place *loop) {
    g_autoptr(GPtrArray) bindings = g_ptr_array_new();
    Preview preview = {loop->unit, loop->node, bindings, !leaves_early(loop->node->children[FOR_BODY]), NULL};
    if (!can_stand_ahead(loop) || !bind_path(&preview, reached))
        return false;
    FOR_EACH(Binding, binding, bindings)
        if (!binding->value && leaves_early(binding->statement->children[FOR_BODY]))
            preview.may_look_ahead = false;
    if (!preview_address(&preview, bindings->len, move->lvalue) || !preview_headers(&preview) ||
        !has_fixed_base(&preview, move->lvalue))
        return false;
    guint row = find_row(&preview, move->lvalue);
    if (!has_bounded_copy(&preview, row))
        return false;
    if (!is_collapsed(loop)) {
        move->loop = loop;
        move->row = row;
        move->overwrites = move->check->is_overwritten && preview.may_look_ahead;
        g_clear_pointer(&move->preview.bindings, g_ptr_array_unref);
        move->preview = preview;
        g_ptr_array_ref(bindings);
    }
    return true;
}

static void move_out(Move *move) {
    const Place *reached = move->check->place;
    bool has_left_loop = false;
    for (const Place *place = reached; place->outer; place = place->outer) {
        Node *outer = place->outer->node;
        if (is_guarded(place)) {
            if (has_left_loop || !always_accesses(outer, move->check))
                return;
            reached = place->outer;
        } else if (outer->kind == NODE_FOR && outer->children[FOR_START] == place->node) {
            continue;
        } else if (is_loop(outer)) {
            if (outer->kind == NODE_DO || outer->children[FOR_STEP] == place->node ||
                !try_loop(move, reached, place->outer))
                return;
            has_left_loop = true;
        }
    }
}

static bool may_read(Node *lvalue, const Node *user, const GPtrArray *objects) {
    return !is_plain_store_to(lvalue, user) && may_share_memory(objects_of_lvalue(lvalue), objects);
}

static bool may_read_in_calls(Node *loop, const GPtrArray *objects) {
    g_autoptr(GPtrArray) callees = reachable_functions(loop);
    FOR_EACH(Function, callee, callees) {
        if (!callee->body && !is_math_function(callee->name))
            return true;
        g_autoptr(GArray) accesses = accesses_in(callee->body, NULL);
        for (guint n = 0; n < accesses->len; n++) {
            const HostAccess *access = &g_array_index(accesses, HostAccess, n);
            if (may_read(access->lvalue, access->user, objects))
                return true;
        }
    }
    return false;
}

// Each thread of a team would announce the whole loop, while others may not have reached it.
static bool is_shared_by_team(const Place *loop) {
    const int first = loop->node->span.first;
    for (int index = first_pragma_before(loop->unit, first); index < first; index++)
        if (is_omp_directive(token_at(loop->unit, index), "for") &&
            !is_omp_directive(token_at(loop->unit, index), "parallel"))
            return true;
    return false;
}

// Once the host counts as current, a load that was not announced before would see what it held by chance.
static bool may_read_too_late(const Move *store, const GPtrArray *moves) {
    const GPtrArray *objects = objects_of_lvalue(store->lvalue);
    Node *loop = store->loop->node;
    FOR_EACH(Move, other, moves)
        if ((!other->loop || other->loop->depth > store->loop->depth) && contains_node(loop, other->lvalue) &&
            may_read(other->lvalue, other->check->place->outer->node, objects))
            return true;
    return contains_kind(loop, NODE_OPAQUE) || may_read_in_calls(loop, objects) ||
           is_shared_by_team(store->loop);
}

static const char *move_text(const Move *move, Claim claim) {
    return arena_format("%s%d%s", move->head, (int)claim, move->tail);
}

static bool is_written_alike(const Move *move, const GPtrArray *stores) {
    FOR_EACH(Move, store, stores)
        if (store->head == move->head && store->tail == move->tail)
            return true;
    return false;
}

static void write_moves(const Place *loop, const GPtrArray *moves) {
    g_autoptr(GPtrArray) current = g_ptr_array_new();
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    FOR_EACH(Move, move, moves)
        if (move->loop->depth < loop->depth && contains_node(move->loop->node, loop->node))
            g_ptr_array_add(current, move->lvalue);
    FOR_EACH(Move, move, moves) {
        if (move->loop != loop)
            continue;
        move->preview.current = current;
        spell_move(move);
        if (move->check->is_written && !move->overwrites)
            g_ptr_array_add(written, move);
    }
    const char *indentation = indentation_at(loop->unit, loop->node->span.first);
    g_autoptr(GString) text = g_string_new("{\n");
    FOR_EACH(Move, move, moves) {
        if (move->loop != loop)
            continue;
        const char *line = move_text(move, move->overwrites                  ? CLAIM_OVERWRITE
                                           : is_written_alike(move, written) ? CLAIM_WRITE
                                                                             : CLAIM_READ);
        // The profile blames a transfer on the line of its check, which must be that of the access.
        if (add_unique(lines, (char *)line))
            g_string_append_printf(text, "#line %d\n%s%s\n", MAX(move->lvalue->location.line, 1), indentation,
                                   line);
    }
    edit_wrap(loop->unit, span_with_loop_pragmas(loop->unit, loop->node),
              arena_format("%s%s", text->str, indentation), " }");
}

// Loads come first, since they may need what is then overwritten.
static int overwrites_last(gconstpointer left, gconstpointer right) {
    return (*(Move *const *)left)->overwrites - (*(Move *const *)right)->overwrites;
}

void hoist_checks(GPtrArray *checks, GPtrArray *previewed) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) moves = g_ptr_array_new();
    int kept = 0;
    FOR_EACH(Check, check, checks) {
        Move *move = ARENA_NEW(Move);
        *move = (Move){.check = check, .lvalue = check->place->node};
        if (addressable_part(move->lvalue) == move->lvalue && move->lvalue->span.first)
            move_out(move);
        g_ptr_array_add(all, move);
        if (move->loop) {
            g_ptr_array_add(moves, move);
            add_unique(previewed, (Place *)move->loop);
        } else {
            checks->pdata[kept++] = check;
        }
    }
    g_ptr_array_set_size(checks, kept);
    FOR_EACH(Move, move, moves)
        move->overwrites = move->overwrites && !may_read_too_late(move, all);
    g_ptr_array_sort(moves, overwrites_last);
    FOR_EACH(Place, loop, previewed)
        write_moves(loop, moves);
}

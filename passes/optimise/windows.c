// Replaces a local array by the few levels that the steps of a march use. Statements before the march and
// after it may use the levels at its ends.
#include "optimise/march.h"

enum { WIDEST_WINDOW = 4, MOST_ROWS = 16 };

// An access, at a place that counts the steps by which its level is ahead of the march.
typedef struct {
    const Access *access;
    Polynomial row;
    int64_t place;
} Use;

typedef struct {
    Variable *array;
    GArray *uses;
    int64_t rows, first, last;
    bool is_set_before;
    Variable *levels[WIDEST_WINDOW];
} Window;

static bool lies_in_row(Work *work, const Ladder *ladder, Polynomial level) {
    return ladder->height.count == 0 ||
           (promise_natural(work, level) &&
            promise_natural(work, plus(polynomial_subtract(ladder->height, level), -1)));
}

static bool add_use(const March *march, const Ladder *ladder, const Access *access, Window *window) {
    Work *work = march->work;
    const Leg *leg = g_hash_table_lookup(march->leg_of, access),
              *last = march->legs->pdata[march->legs->len - 1];
    bool is_inside = leg && g_ptr_array_find(march->legs, leg, NULL);
    bool is_after = !is_inside && access->order > ((Access *)last->accesses->pdata[0])->order;
    Polynomial level = is_inside  ? polynomial_of(work->facts, leg->sweep.context->counter->node)
                       : is_after ? plus(march->ends[1], march->direction)
                                  : march->ends[0];
    Use use = {.access = access};
    if (!has_stable_address(work, access) || access->address.element != access->lvalue ||
        access->node->kind == NODE_COMBINE || !locate(ladder, access, level, &use.row, &use.place))
        return false;
    if (!is_inside && !lies_in_row(work, ladder, plus(level, use.place)))
        return false;
    Polynomial steps = polynomial_multiply(polynomial_subtract(level, march->ends[0]),
                                           polynomial_constant(march->direction));
    if (is_after && !promise_natural(work, steps))
        return false;
    use.place = use.place * march->direction - (is_inside ? leg->lag : 0);
    window->first = MIN(window->first, use.place);
    // The last step has moved all the levels on, and left none in the leading place.
    window->last = MAX(window->last, use.place + is_after);
    window->is_set_before |= !is_inside && !is_after;
    g_array_append_val(window->uses, use);
    return window->last - window->first < WIDEST_WINDOW;
}

static bool count_rows(const March *march, const Ladder *ladder, Window *window) {
    Type *type = window->array->type;
    Polynomial rest, length = polynomial_of(march->work->facts, make_count(type, innermost_element(type)));
    window->rows = 1;
    return ladder->height.count == 0 ||
           (is_constant_polynomial(polynomial_divide(length, ladder->height, &rest), &window->rows) &&
            rest.count == 0 && window->rows <= MOST_ROWS);
}

static bool find_window(const March *march, Ladder *ladder, Window *window) {
    Variable *array = window->array;
    const VariableFacts *known = facts_of(march->work->facts, array);
    if (ladder->address.is_pointee || array->type->kind != TYPE_ARRAY ||
        !is_arithmetic(innermost_element(array->type)) || !known->declaration ||
        known->declaration->children[0] || !lies_within(march->work, known->declaration, march->block) ||
        !ladder->is_regular || !polynomials_equal(ladder->stride, polynomial_constant(1)) ||
        !count_rows(march, ladder, window))
        return false;
    FOR_EACH(Access, access, march->work->survey.accesses)
        if (access->address.root == array && !add_use(march, ladder, access, window))
            return false;
    return (int)window->uses->len == known->mentions && has_distinct_levels(march, ladder);
}

static Node *element_of(Variable *level, Node *row) {
    return level->type->kind == TYPE_ARRAY ? make_index(make_decay(make_variable(level)), row)
                                           : make_variable(level);
}

// Sets each row of a level to that of another, or to zero.
static Node *assignments(const Window *window, Variable *target, Variable *source) {
    Node *statements = make_block();
    for (int64_t row = 0; row < window->rows; row++)
        node_append(statements, make_assign(element_of(target, make_int(row)),
                                            source ? element_of(source, make_int(row))
                                                   : make_zero(innermost_element(target->type))));
    return statements;
}

static const char *level_name(const March *march, const Window *window, int64_t place) {
    int64_t levels = (place - window->last) * march->direction;
    const char *name = window->array->name, *side = levels > 0 ? "above" : "below";
    return levels == 0          ? name
           : llabs(levels) == 1 ? arena_format("%s_%s", name, side)
                                : arena_format("%s_%lld_%s", name, llabs(levels), side);
}

static void declare_levels(const March *march, Window *window, const WindowCode *code) {
    Type *element = innermost_element(window->array->type);
    Node *declarations = make_block();
    declarations->is_implicit = true;
    for (int64_t place = window->first; place <= window->last; place++) {
        Variable *level = window->levels[place - window->first] = new_variable(
            level_name(march, window, place), window->rows > 1 ? array_of(element, window->rows) : element,
            window->array->location);
        Node *block = place == window->last && !window->is_set_before ? code->top : declarations;
        node_append(block, make_declare(level, window->rows > 1 ? NULL : make_zero(element)));
        if (window->rows > 1)
            append_all(block, assignments(window, level, NULL));
        if (place > window->first)
            append_all(code->bottom, assignments(window, window->levels[place - window->first - 1], level));
    }
    *facts_of(march->work->facts, window->array)->declaration = *declarations;
}

void slide_window(const March *march, Ladder *ladder, const WindowCode *code) {
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(Use));
    Window window = {.array = ladder->address.root, .uses = uses, .first = INT32_MAX, .last = INT32_MIN};
    bool is_in_march = false;
    FOR_EACH(Access, access, ladder->accesses)
        is_in_march |= g_ptr_array_find(march->legs, g_hash_table_lookup(march->leg_of, access), NULL);
    if (!is_in_march || !find_window(march, ladder, &window))
        return;
    declare_levels(march, &window, code);
    for (guint n = 0; n < uses->len; n++) {
        const Use *use = &g_array_index(uses, Use, n);
        *use->access->lvalue = *located(
            element_of(window.levels[use->place - window.first], polynomial_node(use->row, &type_int)),
            use->access->lvalue->location);
    }
    remark(march->work, window.array->location, "'%s' keeps only %d of its levels", window.array->name,
           (int)(window.last - window.first + 1));
}

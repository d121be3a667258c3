// Finds the loops that each parallelRegion names, and refuses those whose iterations cannot be counted in
// advance or that a jump leaves.
#include "analysis/nest.h"

#include "analysis/call_graph.h"
#include "ir/build.h"
#include "support/diagnostics.h"
#include "support/suggestions.h"

static bool sets_name(Node *loop, const char *name) {
    if (loop->kind != NODE_FOR)
        return false;
    FOR_EACH_NODE(node, loop->children[FOR_START]) {
        Node *set = node->kind == NODE_DECLARE ? node : stored_lvalue(node);
        bool is_named = set && (set->kind == NODE_DECLARE || set->kind == NODE_VARIABLE);
        if (is_named && g_str_equal(set->variable->name, name))
            return true;
    }
    Node *stepped = loop->children[FOR_STEP] ? stored_lvalue(loop->children[FOR_STEP]) : NULL;
    return stepped && stepped->kind == NODE_VARIABLE && g_str_equal(stepped->variable->name, name);
}

static void collect_named_loops(Node *node, GPtrArray *names, GPtrArray *loops) {
    if (!node || node->kind == NODE_REGION || !is_statement(node))
        return;
    if (names->len == 0 && is_loop(node)) {
        g_ptr_array_add(loops, node);
        return;
    }
    FOR_EACH(char, name, names)
        if (sets_name(node, name))
            add_unique(loops, node);
    for (int n = 0; n < node->count; n++)
        collect_named_loops(node->children[n], names, loops);
}

// OpenMP names a loop by its place, so an inner one is not meant just because its variable has the same name.
static void drop_namesakes(GPtrArray *loops) {
    for (guint inner = loops->len; inner-- > 0;)
        for (guint outer = 0; outer < inner; outer++) {
            LoopHeader header;
            if (contains_node(loops->pdata[outer], loops->pdata[inner]) &&
                match_loop_header(loops->pdata[outer], &header) &&
                sets_name(loops->pdata[inner], header.counter->name)) {
                g_ptr_array_remove_index(loops, inner);
                break;
            }
        }
}

GPtrArray *named_loops(Node *region) {
    GPtrArray *loops = g_ptr_array_new();
    Directive *directive = region->directive;
    bool is_bare_column_code = directive->names->len == 0 && directive->applies_to == APPLIES_TO_GPU &&
                               !is_loop(region->children[0]);
    if (!is_bare_column_code)
        collect_named_loops(region->children[0], directive->names, loops);
    if (directive->is_from_openmp)
        drop_namesakes(loops);
    return loops;
}

bool binds_name(Node *region, const char *name) {
    g_autoptr(GPtrArray) loops = named_loops(region);
    FOR_EACH(Node, loop, loops)
        if (sets_name(loop, name))
            return true;
    return false;
}

bool is_column_code(Node *region) {
    if (region->directive->applies_to != APPLIES_TO_GPU)
        return false;
    FOR_EACH(char, name, region->directive->names)
        if (!binds_name(region, name))
            return true;
    return region->directive->names->len == 0 && !is_loop(region->children[0]);
}

static bool has_loop_named(Node *tree, const char *name) {
    FOR_EACH_NODE(node, tree)
        if (sets_name(node, name))
            return true;
    return false;
}

// A loop in a callee may carry the name too, as in code that works on a block of columns.
static bool has_loop_below(Node *region, const char *name) {
    g_autoptr(GPtrArray) callees = reachable_functions(region);
    FOR_EACH(Function, callee, callees)
        if (has_loop_named(callee->body, name))
            return true;
    return has_loop_named(region, name);
}

static const char *nearest_counter(Node *region, const char *name) {
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    FOR_EACH_NODE(node, region) {
        LoopHeader header;
        if (node->kind == NODE_FOR && match_loop_header(node, &header))
            g_ptr_array_add(counters, (char *)header.counter->name);
    }
    g_ptr_array_add(counters, NULL);
    return nearest_word(name, (const char *const *)counters->pdata);
}

static void check_names(Node *region, GPtrArray *loops) {
    Directive *directive = region->directive;
    if (is_column_code(region))
        return;
    int errors = error_count();
    FOR_EACH(char, name, directive->names)
        if (!has_loop_below(region, name))
            report_error(directive->location, "no loop in or below this region has the variable '%s'%s", name,
                         did_you_mean(nearest_counter(region, name),
                                      "; correct the name, or add appliesTo(GPU) if this is column code"));
    if (loops->len == 0 && errors == error_count())
        report_error(directive->location,
                     "this region stands on none of its loops; put it before the outermost");
}

static bool contains_label(Node *tree, const Label *label) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_LABEL && node->label == label)
            return true;
    return false;
}

static void check_jumps_out(Node *node, Node *body, bool may_break, bool may_have_case) {
    if (!node)
        return;
    const char *jump = node->kind == NODE_RETURN                                       ? "return"
                       : node->kind == NODE_BREAK && !may_break                        ? "break"
                       : node->kind == NODE_GOTO && !contains_label(body, node->label) ? "goto"
                                                                                       : NULL;
    if (jump)
        report_error(node->location,
                     "'%s' leaves a parallel loop, whose iterations have no order; record the event in a "
                     "reduction, 'continue', and act after the loop",
                     jump);
    if (node->kind == NODE_CASE && !may_have_case)
        report_error(node->location, "this 'case' jumps into a parallel loop; move it out of the loop");
    bool is_switch = node->kind == NODE_SWITCH;
    for (int n = 0; n < node->count; n++)
        check_jumps_out(node->children[n], body, may_break || is_switch || is_loop(node),
                        may_have_case || is_switch);
}

static void check_jumps(Function *function, Node *body) {
    check_jumps_out(body, body, false, false);
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_GOTO && contains_label(body, node->label) && !contains_node(body, node))
            report_error(node->location, "'goto' enters a parallel loop; jump to before its pragma");
}

static void check_changes(Node *tree, const LoopHeader *header) {
    FOR_EACH_NODE(node, tree) {
        Node *lvalue = stored_lvalue(node);
        if (!lvalue || lvalue->kind != NODE_VARIABLE)
            continue;
        Variable *changed = lvalue->variable;
        const char *role = changed == header->counter         ? "variable"
                           : mentions(header->limit, changed) ? "bound"
                           : mentions(header->step, changed)  ? "step"
                                                              : NULL;
        if (role)
            report_error(
                node->location,
                "'%s' changes in a parallel loop whose %s it sets, so the iterations cannot be counted "
                "in advance; compute the changing value from the loop's variable",
                changed->name, role);
    }
}

void check_named_loop(Function *function, Node *loop) {
    LoopHeader header;
    if (!match_loop_header(loop, &header)) {
        report_error(loop->location,
                     "a parallel loop must have the form 'for (v = a; v < b; v += step)', with an "
                     "integer 'v' and 'b', one of < <= > >=, or != and a step of one");
        return;
    }
    const Node *step = signed_step(&header);
    if (step->kind == NODE_INTEGER && (step->integer < 0) != is_descending(&header))
        report_error(loop->location, "this loop steps away from its bound, so only wrapping around could end "
                                     "it; count with a signed variable");
    check_changes(header.limit, &header);
    check_changes(header.step, &header);
    check_changes(loop->children[FOR_BODY], &header);
    check_jumps(function, loop->children[FOR_BODY]);
}

static bool is_name_taken(GPtrArray *nests, const char *name) {
    FOR_EACH(Nest, nest, nests)
        if (g_str_equal(nest->name, name))
            return true;
    return false;
}

static const char *unique_name(GPtrArray *nests, const Directive *directive, const Function *function) {
    const char *stem = directive->template_name ? directive->template_name : function->name;
    int number = 1;
    const char *name = directive->template_name ? stem : arena_format("%s_1", stem);
    while (is_name_taken(nests, name))
        name = arena_format("%s_%d", stem, ++number);
    return name;
}

static bool lies_in_nest(GPtrArray *nests, Function *function, Node *loop) {
    FOR_EACH(Nest, nest, nests)
        if (nest->function == function && contains_node(nest->loop, loop))
            return true;
    return false;
}

static void add_nests(GPtrArray *nests, Function *function, Node *region, Target target) {
    g_autoptr(GPtrArray) loops = named_loops(region);
    int errors = error_count();
    check_names(region, loops);
    bool applies = target != TARGET_OPENMP || (region->directive->applies_to & APPLIES_TO_CPU);
    FOR_EACH(Node, loop, loops) {
        check_named_loop(function, loop);
        if (!applies || is_column_code(region) || lies_in_nest(nests, function, loop))
            continue;
        Nest *nest = ARENA_NEW(Nest);
        *nest = (Nest){.name = unique_name(nests, region->directive, function),
                       .directive = region->directive,
                       .function = function,
                       .region = region,
                       .loop = loop,
                       .sharings = g_ptr_array_new()};
        match_loop_header(loop, &nest->header);
        g_ptr_array_add(nests, nest);
    }
    region->directive->is_faulty |= error_count() > errors;
}

static void make_faulty(Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_REGION)
            node->directive->is_faulty = true;
}

// What a region means depends on the clauses of those around it.
static void spread_faults(Function *function) {
    FOR_EACH_NODE(node, function->body) {
        if (node->kind != NODE_REGION || !node->directive->is_faulty)
            continue;
        make_faulty(node);
        g_autoptr(GPtrArray) callees = reachable_functions(node);
        FOR_EACH(Function, callee, callees)
            make_faulty(callee->body);
    }
}

GPtrArray *find_nests(Program *program, Target target) {
    GPtrArray *nests = g_ptr_array_new();
    for (guint n = 0; error_count() > 0 && n < program->functions->len; n++)
        spread_faults(program->functions->pdata[n]);
    FOR_EACH(Function, function, program->functions)
        FOR_EACH_NODE(node, function->body)
            if (node->kind == NODE_REGION && !node->directive->is_faulty)
                add_nests(nests, function, node, target);
    return nests;
}

static bool is_hidden(const Function *function, const Variable *variable) {
    FOR_EACH(Variable, parameter, function->parameters)
        if (g_strcmp0(parameter->name, variable->name) == 0)
            return true;
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_DECLARE && g_str_equal(node->variable->name, variable->name))
            return true;
    return false;
}

bool is_visible_at(const Nest *nest, const Variable *variable) {
    bool is_named_here = mentions(nest->loop, variable);
    int limit = is_named_here ? nest->loop->span.first : nest->function->body->span.first;
    if (!is_named_here && (variable->storage != STORAGE_FILE || is_hidden(nest->function, variable)))
        return false;
    for (guint n = 0; variable->declarations && n < variable->declarations->len; n++) {
        Declaration declaration = g_array_index(variable->declarations, Declaration, n);
        if (declaration.unit == nest->function->unit && declaration.span.last < limit)
            return true;
    }
    return false;
}

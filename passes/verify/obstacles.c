// Finds what a region does that its journal could not undo. A device refuses nearly all of it, so this
// matters on `openmp`.
#include "verify/hooks.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/math_library.h"
#include "analysis/points_to.h"
#include "host/tokens.h"

static const char *const printers[] = {"printf", "vprintf", "puts", "putchar", "perror", NULL};
static const char *const stream_printers[] = {"fprintf", "vfprintf", "fputs", "fputc",
                                              "putc",    "fflush",   NULL};

// Functions with no state of their own, and headers that declare only such.
static const char *const stateless[] = {
    "malloc", "calloc", "realloc", "aligned_alloc", "free", "sprintf",          "snprintf",
    "div",    "ldiv",   "lldiv",   "atoi",          "atof", "__errno_location", NULL};
static const char *const math_headers[] = {"math.h",       "mathcalls.h", "mathcalls-helper-functions.h",
                                           "cmathcalls.h", "complex.h",   NULL};
static const char *const text_headers[] = {"ctype.h", "string.h", "strings.h", NULL};

const char *library_call_name(const Node *node) {
    const Function *function = node->kind == NODE_CALL ? called_function(node) : NULL;
    return function && !function->body ? library_name(function) : "";
}

static bool is_declared_in(const Function *function, const char *const *headers) {
    g_autofree char *header = g_path_get_basename(function->location.file ? function->location.file : "");
    return function->is_system && g_strv_contains(headers, header);
}

bool is_math_result(const Node *call, int position) {
    static const char *const stems[] = {"frexp", "modf", "remquo", "sincos", "lgamma"};
    for (size_t n = 0; n < G_N_ELEMENTS(stems); n++)
        if (g_str_has_prefix(library_call_name(call), stems[n]))
            return called_function(call)->is_system &&
                   call->children[position + 1]->type->kind == TYPE_POINTER;
    return false;
}

static bool names_standard_stream(Node *call) {
    for (int n = 1; n < call->count; n++) {
        const Node *argument = without_casts(call->children[n]);
        if (argument->kind == NODE_VARIABLE && (g_str_equal(argument->variable->name, "stdout") ||
                                                g_str_equal(argument->variable->name, "stderr")))
            return true;
    }
    return false;
}

static bool has_no_state(const Function *function) {
    unsigned flags = library_effects(function)->flags;
    if (flags & (EFFECT_UNKNOWN | EFFECT_ON_STACK | EFFECT_UNWINDS | EFFECT_MARKS | EFFECT_READS_CLOCK))
        return false;
    return (flags & EFFECT_STOPS) || function->is_library || is_math_function(function->name) ||
           g_str_has_prefix(function->name, "__builtin_") ||
           g_strv_contains(stateless, library_name(function)) || is_declared_in(function, math_headers) ||
           is_declared_in(function, text_headers);
}

static bool are_own_variables(const GPtrArray *objects, const Function *function, Node *tree) {
    FOR_EACH(Object, object, objects) {
        const Variable *variable = object->kind == OBJECT_VARIABLE ? object->variable : NULL;
        bool is_own = variable && variable->storage <= STORAGE_PARAMETER && variable->function == function &&
                      tree == function->body;
        FOR_EACH_NODE(node, is_own ? NULL : tree)
            is_own |= node->kind == NODE_DECLARE && node->variable == variable;
        if (!is_own)
            return false;
    }
    return true;
}

static bool writes_unlogged(const Node *call, const Function *caller, Node *tree) {
    for (int n = 0; n < call->count - 1; n++) {
        ArgumentUse use = argument_use(called_function(call), call, n);
        bool is_logged = use == USE_WRITE_SIZED || use == USE_RELEASE || is_math_result(call, n);
        if (use == USE_NONE || use == USE_READ || use == USE_READ_SIZED || is_logged)
            continue;
        if (use != USE_WRITE || !are_own_variables(objects_of_pointer(call->children[n + 1]), caller, tree))
            return true;
    }
    return false;
}

static const char *obstacle_in_call(Node *call, const Function *caller, Node *tree, bool *prints) {
    const char *name = library_call_name(call);
    if (g_strv_contains(printers, name) ||
        (g_strv_contains(stream_printers, name) && names_standard_stream(call))) {
        *prints = true;
        return NULL;
    }
    if (may_call_foreign(call))
        return "it calls a function without source through a pointer";
    g_autoptr(GPtrArray) targets = call_targets(call);
    FOR_EACH(Function, target, targets) {
        if (target->body || is_math_function(target->name))
            continue;
        if (!*name || !has_no_state(target) || writes_unlogged(call, caller, tree))
            return arena_format("it calls '%s'", target->name);
    }
    return NULL;
}

static bool lies_in_region(const Function *function, int index) {
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_REGION && first_pragma_before(function->unit, node->span.first) <= index &&
            index <= node->span.last)
            return true;
    return false;
}

// The translation retires those on regions. Other threads would not log, and an atomic store takes no hook.
static bool holds_omp_pragma(const Function *function, const Node *tree) {
    for (int index = tree->span.first; index < tree->span.last; index++)
        if (is_omp_directive(token_at(function->unit, index), "parallel task taskloop target atomic") &&
            !lies_in_region(function, index))
            return true;
    return false;
}

const char *obstacle_in(const Function *function, Node *tree, bool *prints) {
    if (holds_omp_pragma(function, tree))
        return arena_format("'%s' has OpenMP pragmas of its own", function->name);
    FOR_EACH_NODE(node, tree) {
        const char *obstacle =
            node->kind == NODE_CALL ? obstacle_in_call(node, function, tree, prints) : NULL;
        if (obstacle)
            return obstacle;
        if (node->kind == NODE_OPAQUE &&
            (g_str_equal(node->text, "an atomic operation") || g_str_equal(node->text, "inline assembly")))
            return arena_format("it holds %s", node->text);
    }
    return NULL;
}

#include "reproducible/reproducible.h"

#include "host/edit.h"
#include "support/diagnostics.h"

#include <string.h>

// As in hybridc_libm_calls.h. Each has a twin for floats, whose name ends in f.
static const char *const covered[] = {"exp",    "exp2",   "exp10", "expm1", "log",   "log2", "log10", "log1p",
                                      "cbrt",   "sin",    "cos",   "tan",   "asin",  "acos", "atan",  "sinh",
                                      "cosh",   "tanh",   "asinh", "acosh", "atanh", "erf",  "erfc",  "pow",
                                      "tgamma", "lgamma", "fmin",  "hypot", "atan2", "fmax", NULL};

// The other functions of libm that each library rounds in its own way. The rest are exact.
static const char *const uncovered[] = {
    "j0",        "j1",    "jn",     "y0",     "y1",     "yn",    "gamma", "lgamma_r", "lgammaf_r",
    "lgammal_r", "pow10", "sincos", "powi",   "cabs",   "carg",  "cexp",  "clog",     "clog10",
    "cpow",      "csqrt", "csin",   "ccos",   "ctan",   "casin", "cacos", "catan",    "csinh",
    "ccosh",     "ctanh", "casinh", "cacosh", "catanh", NULL};

static const char *without_prefix(const char *name, const char *prefix) {
    return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

static bool is_listed(const char *const *names, const char *name, const char *const *suffixes) {
    for (; *names; names++)
        if (g_str_has_prefix(name, *names) && g_strv_contains(suffixes, name + strlen(*names)))
            return true;
    return false;
}

// A program may declare libm's functions itself.
static const char *library_name(const Function *function) {
    return function->body ? "" : without_prefix(function->name, "__builtin_");
}

static bool is_covered(const Function *function) {
    return is_listed(covered, library_name(function), (const char *const[]){"", "f", NULL});
}

const char *reproducible_name(const Function *function) {
    return is_covered(function) ? arena_format("hybridc_host_%s", library_name(function)) : function->name;
}

// NULL if the function is covered, exact, or not of libm.
static const char *remedy_for(const Function *function) {
    static const char *const any_type[] = {"", "f", "l", "f32", "f64", "f128", "f32x", "f64x", NULL};
    const char *name = without_prefix(library_name(function), "__tg_");
    if (is_covered(function) || !(is_listed(covered, name, any_type) || is_listed(uncovered, name, any_type)))
        return NULL;
    if (name != library_name(function))
        return "include <math.h> in place of <tgmath.h>";
    if (is_listed(covered, name, any_type))
        return "compute in double";
    return g_str_has_prefix(name, "sincos") ? "call sin and cos"
                                            : "define it in your own source, under another name";
}

void redirect_mentions(Unit *unit, Node *tree) {
    FOR_EACH_NODE(node, tree) {
        if (node->kind != NODE_FUNCTION)
            continue;
        const char *remedy = remedy_for(node->function),
                   *name = without_prefix(node->function->name, "__tg_");
        if (!remedy && !is_covered(node->function))
            continue;
        if (remedy || !node->span.first)
            report_error(node->location,
                         "--reproducible has no '%s' that gives the same bits on all targets; %s", name,
                         remedy ? remedy : "include this header through -I");
        else
            edit_replace(unit, node->span, reproducible_name(node->function));
    }
}

// The compiler evaluates such a call with a library of its own.
static bool check_initializer(const Variable *variable) {
    FOR_EACH_NODE(node, variable->initializer) {
        const Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
        if (callee && is_covered(callee)) {
            report_error(
                node->location,
                "--reproducible cannot call '%s' in the initializer of a static variable; write the value, "
                "or assign it at run time",
                callee->name);
            return false;
        }
    }
    return true;
}

void redirect_libm(const Program *program) {
    FOR_EACH(Unit, unit, program->units)
        edit_prepend(unit, "#include \"hybridc_reproducible.h\"");
    FOR_EACH(Function, function, program->functions)
        redirect_mentions(function->unit, function->body);
    FOR_EACH(Variable, variable, program->variables)
        if (check_initializer(variable))
            redirect_mentions(variable->unit, variable->initializer);
}

// Chooses the functions of hybridc_math.h where they are faster than the device's libm. By default only the
// rounding of libm changes. --relaxed also turns divisions into reciprocals, which compilers can then share
// and move out of loops, and small whole powers into products.
#include "ir/jumps.h"
#include "optimise/optimise.h"

#include <math.h>

enum { LARGEST_FAST_EXPONENT = 16, LARGEST_PRODUCT = 8 };

typedef struct {
    const Options *options;
    GHashTable *kept; // the nodes that the host may repeat, which cannot call the functions of a device
} Choice;

static bool evaluate(const Node *node, double *value) {
    double left = 0, right = 0;
    if (node->kind == NODE_FLOATING || node->kind == NODE_INTEGER) {
        *value = node->kind == NODE_FLOATING ? node->floating : (double)node->integer;
        return true;
    }
    if (node->type->kind != TYPE_FLOATING || node->count == 0 || !evaluate(node->children[0], &left))
        return false;
    if (node->kind == NODE_CAST || node->kind == NODE_UNARY) {
        *value = node->op == OP_NEGATE ? -left : left;
        return true;
    }
    if (node->kind != NODE_BINARY || !evaluate(node->children[1], &right))
        return false;
    *value = node->op == OP_ADD        ? left + right
             : node->op == OP_SUBTRACT ? left - right
             : node->op == OP_MULTIPLY ? left * right
                                       : left / right;
    return true;
}

static Node *renamed_call(Node *call, const char *name) {
    Node *renamed = located(make_call(name, call->type, 0), call->location);
    for (int n = 1; n < call->count; n++)
        node_append(renamed, call->children[n]);
    return renamed;
}

// A whole exponent stays with libm, whose result is exact where it can be.
static Node *power(const Options *options, Node *call) {
    double exponent = 0;
    if (!evaluate(call->children[2], &exponent))
        return options->is_relaxed ? renamed_call(call, "hybridc_relaxed_pow") : call;
    if (exponent == 2 ||
        (options->is_relaxed && exponent == trunc(exponent) && fabs(exponent) <= LARGEST_PRODUCT))
        return make_call("hybridc_whole_power", call->type, 2, call->children[1], make_int((int)exponent));
    if (2 * exponent == trunc(2 * exponent) || !(fabs(exponent) <= LARGEST_FAST_EXPONENT))
        return options->is_relaxed ? renamed_call(call, "hybridc_relaxed_pow") : call;
    return renamed_call(call, options->is_relaxed ? "hybridc_relaxed_pow" : "hybridc_pow");
}

static Node *faster_call(const Options *options, Node *call) {
    // GCC calls a slow library for these on a device.
    static const char *const inlined[] = {"exp", "ln", "fmin", "fmax", "fminf", "fmaxf", NULL};
    const char *name = is_call_of(call, "log") ? "ln" : called_function(call)->name;
    if (g_str_equal(name, "pow"))
        return power(options, call);
    if (options->is_relaxed && g_str_equal(name, "sqrt"))
        return renamed_call(call, "hybridc_relaxed_sqrt");
    bool is_inlined =
        options->target == TARGET_CUDA ? g_str_equal(name, "ln") : g_strv_contains(inlined, name);
    return is_inlined ? renamed_call(call, arena_format("hybridc_%s", name)) : call;
}

static Node *by_reciprocal(Node *division) {
    double constant = 0;
    Node *divisor = division->children[1];
    bool is_constant_divisor = evaluate(divisor, &constant);
    divisor = is_constant_divisor ? make_binary(OP_DIVIDE, make_floating(&type_double, 1), divisor)
                                  : make_call("hybridc_reciprocal", &type_double, 1, divisor);
    divisor->is_parenthesized = is_constant_divisor;
    division->op = OP_MULTIPLY;
    division->children[1] = divisor;
    return division;
}

// The compiler does well by a power of two, and by a numerator of 1.
static Node *exact_quotient(Node *division) {
    double constant = 0;
    int exponent = 0;
    if (evaluate(division->children[0], &constant) && constant == 1)
        return division;
    bool is_known = evaluate(division->children[1], &constant);
    if (is_known && (!isnormal(constant) || fabs(frexp(constant, &exponent)) == 0.5))
        return division;
    return make_call(is_known ? "hybridc_divided_by_constant" : "hybridc_divided", &type_double, 2,
                     division->children[0], division->children[1]);
}

// The factor of a product that is a power or an exponential; else NULL.
static Node *exponential_in(Node *product) {
    if (is_call_of(product, "exp") || is_call_of(product, "hybridc_exp") ||
        is_call_of(product, "hybridc_relaxed_pow"))
        return product;
    if (product->kind != NODE_BINARY || product->op != OP_MULTIPLY)
        return NULL;
    Node *left = exponential_in(product->children[0]);
    return left ? left : exponential_in(product->children[1]);
}

// pow(x, y) exp(z) takes one exponential, and so does exp(y) exp(z).
static Node *with_one_exponential(Node *product) {
    Node *first = exponential_in(product->children[0]), *second = exponential_in(product->children[1]);
    if (!first || !second || (first->count > 2 && second->count > 2) || has_effects(product))
        return product;
    Node *kept = first->count > second->count ? first : second, *other = kept == first ? second : first;
    if (kept->count == 2) {
        kept->children[1] = make_binary(OP_ADD, kept->children[1], other->children[1]);
    } else {
        *kept = *renamed_call(kept, "hybridc_pow_times_exp");
        node_append(kept, other->children[1]);
    }
    *other = *make_floating(&type_double, 1);
    return product;
}

static Node *choose(Node *node, void *context) {
    const Choice *choice = context;
    const Options *options = choice->options;
    if (options->is_reproducible || g_hash_table_contains(choice->kept, node))
        return node;
    if (node->kind == NODE_CALL && called_function(node) && called_function(node)->is_system)
        return faster_call(options, node);
    if (options->is_relaxed && node->kind == NODE_BINARY && node->op == OP_MULTIPLY)
        return with_one_exponential(node);
    double constant = 0;
    bool divides = node->op == OP_DIVIDE && types_equal(node->type, &type_double) &&
                   types_equal(node->children[1]->type, &type_double);
    return options->is_relaxed && divides && !evaluate(node, &constant) ? by_reciprocal(node) : node;
}

// An iteration that runs until it converges waits on each result in turn, and the compiler's division is as
// good.
static void use_exact_quotients(Node *node, GHashTable *kept) {
    LoopHeader header;
    if (!node || g_hash_table_contains(kept, node) ||
        (is_loop(node) && (!match_loop_header(node, &header) || has_exit(node->children[FOR_BODY]))))
        return;
    for (int n = 0; n < node->count; n++)
        use_exact_quotients(node->children[n], kept);
    double constant = 0;
    if (node->kind == NODE_BINARY && node->op == OP_DIVIDE && types_equal(node->type, &type_double) &&
        !evaluate(node, &constant))
        *node = *located(exact_quotient(node), node->location);
}

static void keep(const Facts *facts, Node *value, GHashTable *kept) {
    FOR_EACH_NODE(node, value)
        if (g_hash_table_add(kept, node) && node->kind == NODE_VARIABLE)
            keep(facts, definition_of(facts, node->variable), kept);
}

// A launch computes uniform sizes and tests for itself, as in `(int)(depth / dz)`.
static void keep_host_values(const Work *work, GHashTable *kept) {
    FOR_EACH_NODE(node, work->kernel->launch) {
        bool branches = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->op == OP_AND ||
                        node->op == OP_OR || node->op == OP_NOT;
        for (int n = 0; n < node->count; n++) {
            Node *value = node->children[n];
            bool is_test = branches && (n == 0 || node->kind == NODE_BINARY);
            if (value && value->type && (is_test || is_integer(value->type)) &&
                is_uniform(work->facts, value))
                keep(work->facts, value, kept);
        }
    }
}

void choose_math(Work *work) {
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    keep_host_values(work, kept);
    Choice choice = {work->region->options, kept};
    rewrite(work->kernel->launch, choose, &choice);
    if (!work->region->options->is_relaxed && work->region->options->target == TARGET_CUDA)
        use_exact_quotients(work->kernel->launch, kept);
}

void choose_math_in_clones(Region *region) {
    if (!is_enabled(region->options, "math"))
        return;
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    Choice choice = {region->options, kept};
    FOR_EACH(Function, clone, region->clones)
        rewrite(clone->body, choose, &choice);
}

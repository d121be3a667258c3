// What the choice of loops cannot know: their length, and the width of the vectors. A light loop leaves to
// scalar code the iterations that would be slower in lock step.
#include "cpu/cpu.h"
#include "lanes/lanes.h"

#include <math.h>

enum { LARGEST_LIGHT_BODY = 600, NARROWEST = 2, NARROWEST_WITH_MASKS = 4 };

// In the instructions of choice.c. A load waits long for a masked store that it overlaps.
static const double BLOCK_FACTOR = 4.0 / 3, PARTIAL_BLOCK_COST = 20, PICKED_COST = 16;

typedef struct {
    double scalar_cost, partial_cost;
    bool is_plain; // it has only doubles, and no branch
} Weight;

// With libmvec, a result would also depend on its place in the row.
static bool is_light(Node *tree) {
    FOR_EACH_NODE(node, tree) {
        Node *called = node->kind == NODE_CALL ? called_function(node)->body : NULL;
        if (is_loop(node) || is_library_call(node) || (called && !is_light(called)))
            return false;
    }
    return true;
}

static Weight weight_of(Node *body) {
    Weight weight = {1 + cost_of(body), PARTIAL_BLOCK_COST, true};
    FOR_EACH_NODE(node, body) {
        bool is_memory =
            node->type && is_scalar(node->type) && is_lvalue(node) && node->kind != NODE_VARIABLE;
        weight.scalar_cost += is_memory;
        weight.partial_cost += !is_memory ? 0 : node->type->size < type_int.size ? PICKED_COST : 1;
        weight.is_plain &= node->kind != NODE_IF && node->kind != NODE_CONDITIONAL &&
                           (!is_memory || types_equal(node->type, &type_double));
    }
    weight.partial_cost += BLOCK_FACTOR * weight.scalar_cost;
    return weight;
}

Node *vector_trips(Node *loop, Node *trips) {
    Node *body = loop->children[FOR_BODY];
    if (inlined_size(body, LARGEST_LIGHT_BODY) > LARGEST_LIGHT_BODY || !is_light(body))
        return NULL;
    Weight weight = weight_of(body);
    int fewest_on = (int)ceil(weight.partial_cost / weight.scalar_cost);
    if (fewest_on <= NARROWEST)
        return NULL;
    return make_call("hybridc_vector_trips", &type_long, 3, trips,
                     make_int(weight.is_plain ? NARROWEST : NARROWEST_WITH_MASKS), make_int(fewest_on));
}

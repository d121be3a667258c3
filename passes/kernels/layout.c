// Chooses the column of each view, so that neighbouring threads touch neighbouring elements. A change of
// layout between regions is costly, so the heaviest users of an array choose first, and the others follow
// where they can. A wrong choice is slow, never wrong.
#include "analysis/bounds.h"
#include "analysis/points_to.h"
#include "kernels/views.h"

// A view with its own preference.
typedef struct {
    View *view;
    Facts *facts;
    GArray *strides; // of Polynomial: the distinct ones of its named loops, positive
    int rank;        // the most loops that one of its subscripts follows
    int parallel_rank;
    Polynomial column;
    double weight;
    guint order;
} Wish;

static double sample(Polynomial polynomial) {
    return polynomial_sample(polynomial, NULL, NULL);
}

static bool is_one(Polynomial polynomial) {
    return polynomials_equal(polynomial, polynomial_constant(1));
}

Polynomial stride_along(const Access *access, const Context *loop) {
    Polynomial stride = loop->counter && (is_plain(access) || !access->address.root)
                            ? coefficient_of(access->address.offset, loop->counter)
                            : polynomial_constant(0);
    if (!is_uniform_polynomial(stride))
        return polynomial_constant(0);
    return sample(stride) < 0 ? polynomial_multiply(stride, polynomial_constant(-1)) : stride;
}

static bool divides(Polynomial divisor, Polynomial dividend) {
    Polynomial remainder;
    polynomial_divide(dividend, divisor, &remainder);
    return remainder.count == 0;
}

static bool has_stride(const Wish *wish, Polynomial stride) {
    for (guint n = 0; n < wish->strides->len; n++)
        if (polynomials_equal(g_array_index(wish->strides, Polynomial, n), stride))
            return true;
    return false;
}

// A subscript such as `q[cell[n]][k]` follows its named loop through a list, whose entries select rows.
static Polynomial listed_stride(const Wish *wish, const Access *access) {
    Polynomial least = polynomial_constant(0);
    g_autoptr(GPtrArray) atoms = atoms_in(access->address.offset);
    FOR_EACH(Atom, atom, atoms) {
        Polynomial stride = coefficient_of(access->address.offset, atom);
        if (atom->kind != ATOM_VARYING || !is_uniform_polynomial(stride) || sample(stride) <= 1)
            continue;
        for (const Context *loop = access->context; loop; loop = loop->outer)
            if (loop->parallel && loop->counter &&
                depends_on(wish->facts, atom->node, loop->counter->node->variable) &&
                (least.count == 0 || sample(stride) < sample(least)))
                least = stride;
    }
    return least;
}

// A table such as `t[j][i][k]` leads to each column, whose length shows only in the levels that are used.
static Polynomial tabled_stride(const Wish *wish) {
    Polynomial longest = polynomial_constant(0);
    FOR_EACH(Access, access, wish->view->accesses) {
        g_autoptr(GPtrArray) assumed = g_ptr_array_new();
        g_autoptr(GArray) ends = bounds_of(access->address.offset, access->context, OP_MAX, assumed);
        Polynomial length = ends->len > 0
                                ? polynomial_add(g_array_index(ends, Polynomial, 0), polynomial_constant(1))
                                : longest;
        longest = sample(length) > sample(longest) ? length : longest;
    }
    return is_one(longest) ? polynomial_constant(0) : longest;
}

static void note_strides(Wish *wish, const Access *access) {
    int rank = 0, parallel_rank = 0;
    for (const Context *loop = access->context; loop; loop = loop->outer) {
        Polynomial stride = stride_along(access, loop);
        rank += stride.count > 0;
        parallel_rank += stride.count > 0 && loop->parallel;
        if (stride.count > 0 && loop->parallel && !has_stride(wish, stride))
            g_array_append_val(wish->strides, stride);
    }
    Polynomial listed =
        parallel_rank == 0 && is_plain(access) ? listed_stride(wish, access) : polynomial_constant(0);
    if (listed.count > 0) {
        rank++;
        parallel_rank++;
        if (!has_stride(wish, listed))
            g_array_append_val(wish->strides, listed);
    }
    wish->rank = MAX(wish->rank, rank);
    wish->parallel_rank = MAX(wish->parallel_rank, parallel_rank);
}

// Whether each term of each subscript is either a whole number of columns or smaller than one.
static bool splits_subscripts(const Wish *wish, Polynomial column) {
    for (guint n = 0; n < wish->strides->len; n++) {
        Polynomial stride = g_array_index(wish->strides, Polynomial, n);
        if (!divides(column, stride) && !divides(stride, column))
            return false;
    }
    FOR_EACH(Access, access, wish->view->accesses) {
        Polynomial level;
        polynomial_divide(access->address.offset, column, &level);
        for (int n = 0; is_plain(access) && column.terms[0].degree > 0 && n < level.count; n++)
            if (is_uniform_monomial(&level.terms[n]) && level.terms[n].degree > column.terms[0].degree)
                return false;
    }
    return true;
}

// The smallest stride, or that of the array if the loop takes every second element.
static Polynomial own_column(const Wish *wish) {
    Polynomial smallest = polynomial_constant(1);
    for (guint n = 0; n < wish->strides->len; n++)
        if (n == 0 || sample(g_array_index(wish->strides, Polynomial, n)) < sample(smallest))
            smallest = g_array_index(wish->strides, Polynomial, n);
    if (splits_subscripts(wish, smallest))
        return smallest;
    Polynomial remainder,
        reduced = polynomial_divide(smallest, polynomial_constant(smallest.terms[0].coefficient), &remainder);
    return remainder.count == 0 && splits_subscripts(wish, reduced) ? reduced : polynomial_constant(1);
}

static bool is_lone_atom(Polynomial polynomial) {
    return polynomial.count == 1 && polynomial.terms[0].degree == 1 && polynomial.terms[0].coefficient == 1;
}

// Stride variables, as in `a[j * row + i * step + k]`, do not show that one is a multiple of the other.
static bool has_opaque_strides(const Wish *wish) {
    guint variables = 0;
    for (guint n = 0; n < wish->strides->len; n++) {
        Polynomial stride = g_array_index(wish->strides, Polynomial, n);
        if (stride.terms[0].degree == 0)
            return false;
        variables += is_lone_atom(stride);
    }
    return wish->view->root && is_one(wish->column) && variables > 0 && wish->strides->len > 1 &&
           variables + 1 >= wish->strides->len;
}

static void take_least_stride(Wish *wish) {
    GPtrArray *strides = wish->view->opaque_strides = g_ptr_array_new();
    Node *least = NULL;
    for (guint n = 0; n < wish->strides->len; n++) {
        Node *stride = polynomial_node(g_array_index(wish->strides, Polynomial, n), &type_long);
        g_ptr_array_add(strides, stride);
        least = least ? make_extreme(OP_MIN, least, node_copy(stride)) : node_copy(stride);
    }
    wish->column = polynomial_of(wish->facts, least);
}

static Wish *wish_of(View *view, guint order) {
    Wish *wish = ARENA_NEW(Wish);
    *wish = (Wish){.view = view,
                   .facts = view->region->binding->survey.facts,
                   .strides = g_array_new(false, false, sizeof(Polynomial)),
                   .order = order};
    FOR_EACH(Access, access, view->accesses)
        note_strides(wish, access);
    Polynomial tabled = !view->root && wish->strides->len == 0 ? tabled_stride(wish) : polynomial_constant(0);
    if (tabled.count > 0)
        g_array_append_val(wish->strides, tabled);
    wish->column = own_column(wish);
    if (has_opaque_strides(wish))
        take_least_stride(wish);
    // Column code loses most from a layout that does not suit it.
    wish->weight = wish->rank + (wish->parallel_rank > 1 && !is_one(wish->column) ? 0.5 : 0) +
                   0.01 * wish->parallel_rank;
    return wish;
}

static int compare_wishes(gconstpointer left, gconstpointer right) {
    const Wish *a = *(Wish *const *)left, *b = *(Wish *const *)right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : (a->order > b->order) - (a->order < b->order);
}

static Node *namesake(const Facts *facts, const Node *variable) {
    FOR_EACH(Atom, atom, facts->atoms)
        if (atom->kind == ATOM_UNIFORM && atom->node->kind == NODE_VARIABLE &&
            g_str_equal(atom->node->variable->name, variable->variable->name))
            return atom->node;
    return NULL;
}

static bool translate_atom(Facts *facts, const Atom *atom, Polynomial *result) {
    Node *expression =
        atom->node->kind == NODE_VARIABLE ? namesake(facts, atom->node) : node_copy(atom->node);
    FOR_EACH_NODE(node, atom->node->kind == NODE_VARIABLE ? NULL : expression) {
        Node *own = node->kind == NODE_VARIABLE ? namesake(facts, node) : node;
        if (!own)
            return false;
        *node = *own;
    }
    if (expression)
        *result = polynomial_of(facts, expression);
    return expression != NULL;
}

// Another region's polynomial, if this one has variables of the same names; else zero.
static Polynomial translated(Facts *facts, Polynomial foreign) {
    Polynomial sum = polynomial_constant(0);
    for (const Monomial *term = foreign.terms; term < foreign.terms + foreign.count; term++) {
        Polynomial product = polynomial_constant(term->coefficient), factor;
        for (int power = 0; power < term->degree; power++) {
            if (!translate_atom(facts, term->atoms[power], &factor))
                return polynomial_constant(0);
            product = polynomial_multiply(product, factor);
        }
        sum = polynomial_add(sum, product);
    }
    return sum;
}

static bool follow(Wish *wish, const Wish *leader) {
    if (is_one(leader->column)) {
        bool is_edge = wish->strides->len == 0 || has_stride(leader, translated(leader->facts, wish->column));
        wish->column = is_edge ? polynomial_constant(1) : wish->column;
        return is_edge;
    }
    Polynomial column = translated(wish->facts, leader->column);
    if (column.count == 0 || !splits_subscripts(wish, column) ||
        (is_one(wish->column) && wish->parallel_rank > 1 && wish->rank < leader->rank))
        return false;
    for (guint n = 0; n < wish->strides->len; n++)
        if (divides(column, g_array_index(wish->strides, Polynomial, n))) {
            wish->column = column;
            return true;
        }
    return false;
}

// A minor user that cannot name the layout of the main one takes whichever it finds.
static void settle(Wish *wish, GPtrArray *wishes) {
    bool yields = !wish->view->is_exact && wish->strides->len == 0;
    for (guint n = 0; wishes->pdata[n] != wish && !wish->view->opaque_strides; n++) {
        const Wish *leader = wishes->pdata[n];
        if (!leader->view->column || leader->view->region == wish->view->region ||
            !objects_intersect(wish->view->objects, leader->view->objects))
            continue;
        if (follow(wish, leader)) {
            yields = false;
            break;
        }
        yields |=
            wish->parallel_rank < 2 && wish->parallel_rank < leader->parallel_rank && !is_one(leader->column);
    }
    if (!yields)
        wish->view->column = for_host(wish->facts, polynomial_node(wish->column, &type_long));
}

static Polynomial largest_stride(const Wish *wish) {
    Polynomial largest = polynomial_constant(0);
    for (guint n = 0; n < wish->strides->len; n++)
        if (sample(g_array_index(wish->strides, Polynomial, n)) > sample(largest))
            largest = g_array_index(wish->strides, Polynomial, n);
    return largest;
}

// Arrays of one shape share a pitch, and so their index arithmetic.
static void group_pitch(Wish *wish, GPtrArray *wishes) {
    View *view = wish->view;
    if (!view->root || !view->column || is_one(wish->column))
        return;
    FOR_EACH(Wish, other, wishes)
        if (other->view->pitch && other->view->region == view->region &&
            polynomials_equal(other->column, wish->column) &&
            polynomials_equal(largest_stride(other), largest_stride(wish)) && other->rank == wish->rank) {
            view->pitch = other->view->pitch;
            view->pitch_group = other->view->pitch_group =
                other->view->pitch_group ? other->view->pitch_group : (int)other_index + 1;
            return;
        }
    view->pitch = new_variable("pitch", &type_int, (Location){0});
}

void choose_layouts(GPtrArray *regions) {
    g_autoptr(GPtrArray) wishes = g_ptr_array_new();
    FOR_EACH(Region, region, regions) {
        FOR_EACH(View, view, region->binding->views)
            g_ptr_array_add(wishes, wish_of(view, wishes->len));
        FOR_EACH(Reach, reach, region->binding->reaches)
            if (reach->view)
                g_ptr_array_add(wishes, wish_of(reach->view, wishes->len));
    }
    g_ptr_array_sort(wishes, compare_wishes);
    FOR_EACH(Wish, wish, wishes)
        settle(wish, wishes);
    FOR_EACH(Wish, wish, wishes)
        group_pitch(wish, wishes);
}

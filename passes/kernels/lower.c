// Points each access to host memory at its mirror. Pointers keep their host values, so the general form only
// has to look each address up. The fast form indexes the transposed array.
#include "host/accesses.h"
#include "kernels/views.h"

typedef struct {
    Region *region;
    Facts *facts;
    bool is_fast;
} Lowering;

static void overwrite(Node *lvalue, Node *replacement) {
    GPtrArray *pointees = lvalue->pointees;
    *lvalue = *located(replacement, lvalue->location);
    lvalue->pointees = pointees;
}

// Replaces the lvalue by what a call of the runtime points to.
static void redirect(Node *lvalue, Node *call) {
    overwrite(lvalue, make_dereference(make_cast(pointer_to(lvalue->type), call)));
}

static Node *use_of(const Access *access) {
    const char *name = access->node->kind == NODE_COMBINE ? "HYBRIDC_UPDATES"
                       : !access->is_write                ? "HYBRIDC_READS"
                       : access->is_read                  ? "HYBRIDC_READS | HYBRIDC_WRITES"
                                                          : "HYBRIDC_WRITES";
    return make_variable(runtime_constant(name));
}

static void redirect_checked(const Lowering *lowering, const Access *access, Node *lvalue, const char *check,
                             Node *first, Node *second) {
    redirect(lvalue,
             make_call(check, pointer_to(&type_void), 5, first, second, make_int(lvalue->type->size),
                       use_of(access),
                       site_address(lowering->region, access->lvalue->location, access_name(access))));
}

static void lower_rooted(const Lowering *lowering, const Access *access, Node *lvalue) {
    const Binding *binding = lowering->region->binding;
    const View *view = view_of(binding, access->address.root);
    if (lowering->is_fast && view->column && is_plain(access)) {
        // The subscript may hold loads, which have been lowered since the survey.
        Address address = address_of(lowering->facts, access->lvalue);
        Node *index = fast_index(lowering->facts, view, address.offset, access->context);
        overwrite(address.element, make_index(make_variable(view->data), index));
        return;
    }
    guint number = 0;
    g_ptr_array_find(binding->views, view, &number);
    Node *map = make_binary(OP_ADD, make_variable(binding->maps), make_int(number));
    redirect(lvalue,
             make_call("hybridc_at", pointer_to(&type_void), 2, map, make_address(node_moved(lvalue))));
}

static void lower_access(const Lowering *lowering, const Access *access) {
    bool is_checked = lowering->region->options->target == TARGET_EMULATE;
    Node *lvalue = addressable_part(access->lvalue), *host = make_address(node_copy(lvalue));
    Node *maps = make_variable(lowering->region->binding->maps);
    if (access->is_certain && access->address.root) {
        lower_rooted(lowering, access, lvalue);
        if (is_checked)
            redirect_checked(lowering, access, lvalue, "hybridc_check", make_address(node_moved(lvalue)),
                             host);
    } else if (is_checked) {
        redirect_checked(lowering, access, lvalue, "hybridc_check_found", maps, host);
    } else {
        redirect(lvalue, make_call("hybridc_find", pointer_to(&type_void), 2, maps, host));
    }
}

// The host's loops and tests around one launch, with `form` in its place; NULL if the tree does not hold it.
static Node *around_launch(const Node *host, const Kernel *form) {
    if (!host || !is_statement(host) || host->kind == NODE_LAUNCH)
        return host && host == form->origin->launch ? form->launch : NULL;
    for (int n = 0; n < host->count; n++) {
        Node *inner = around_launch(host->children[n], form);
        if (!inner)
            continue;
        if (host->kind == NODE_BLOCK)
            return make_block_of(inner);
        Node *copy = node_shallow_copy(host);
        if (host->kind == NODE_IF)
            copy->children[IF_THEN] = copy->children[IF_ELSE] = make_block();
        copy->children[n] = inner;
        return copy;
    }
    return NULL;
}

void lower_accesses(Region *region, Kernel *kernel) {
    g_auto(Survey) survey = survey_tree(around_launch(region->body, kernel));
    Lowering lowering = {region, survey.facts, kernel->is_fast};
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH(Access, access, survey.accesses)
        if (is_host_memory(&access->address) && g_hash_table_add(done, access->lvalue))
            lower_access(&lowering, access);
}

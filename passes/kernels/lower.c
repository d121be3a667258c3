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

static void lower_form(Region *region, Node *body, bool is_fast) {
    g_auto(Survey) survey = survey_tree(body);
    Lowering lowering = {region, survey.facts, is_fast};
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH(Access, access, survey.accesses)
        if (is_host_memory(&access->address) && g_hash_table_add(done, access->lvalue))
            lower_access(&lowering, access);
}

void lower_accesses(Region *region) {
    FOR_EACH(View, view, region->binding->views) {
        view->data = new_variable(view->root->name, pointer_to(view->element), (Location){0});
        view->data->is_device_pointer = true;
        view->data->is_restricted = view->is_exact && region->binding->reaches->len == 0;
    }
    if (!region->is_merged)
        lower_form(region, region->body, false);
    lower_form(region, region->fast_body, true);
}

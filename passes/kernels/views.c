// Lists the host memory that a region's kernels touch, and how far they reach in it.
#include "kernels/views.h"

#include "analysis/bounds.h"
#include "analysis/points_to.h"
#include "host/accesses.h"

bool is_plain(const Access *access) {
    return access->is_certain && access->address.is_exact;
}

View *view_of(const Binding *binding, const Variable *root) {
    FOR_EACH(View, view, binding->views)
        if (view->root == root)
            return view;
    return NULL;
}

View *reached_view(const Binding *binding, const Access *access) {
    FOR_EACH(Reach, reach, binding->reaches)
        if (reach->view && objects_intersect(reach->view->objects, objects_of_lvalue(access->lvalue)))
            return reach->view;
    return NULL;
}

void add_promise(Binding *binding, Node *condition) {
    FOR_EACH(Node, known, binding->promises)
        if (nodes_equal(known, condition))
            return;
    g_ptr_array_add(binding->promises, condition);
}

static void mark_as_mirrored(GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        object->is_mirrored = object->kind != OBJECT_FUNCTION && object->kind != OBJECT_TAG;
}

static void add_to_view(Region *region, Access *access) {
    View *view = view_of(region->binding, access->address.root);
    if (!view) {
        view = ARENA_NEW(View);
        Type *element = element_type(&access->address);
        *view = (View){.region = region,
                       .root = access->address.root,
                       .objects = objects_of_pointer(make_variable(access->address.root)),
                       .element = element->size > 0 ? element : &type_char,
                       .accesses = g_ptr_array_new(),
                       .is_exact = true};
        g_ptr_array_add(region->binding->views, view);
        mark_as_mirrored(view->objects);
    }
    g_ptr_array_add(view->accesses, access);
    view->is_read |= access->is_read;
    view->is_written |= access->is_write;
    view->is_exact &= is_plain(access);
    if (!is_plain(access))
        view->widest = MAX(view->widest, addressable_part(access->lvalue)->type->size);
}

static Reach *add_to_reach(Binding *binding, Object *object, const Access *access) {
    Reach *reach = NULL;
    FOR_EACH(Reach, known, binding->reaches)
        reach = known->object == object ? known : reach;
    if (!reach) {
        reach = ARENA_NEW(Reach);
        reach->object = object;
        g_ptr_array_add(binding->reaches, reach);
    }
    reach->is_read |= access->is_read;
    reach->is_written |= access->is_write;
    reach->widest = MAX(reach->widest, addressable_part(access->lvalue)->type->size);
    return reach;
}

static void add_to_rootless_view(Region *region, Reach *reach, Object *object, Access *access) {
    Type *element = access->address.element ? innermost_element(access->address.element->type) : &type_void;
    if (element->size == 0 || contains_pointer(element))
        return;
    if (!reach->view) {
        reach->view = ARENA_NEW(View);
        *reach->view = (View){.region = region,
                              .objects = g_ptr_array_new(),
                              .element = element,
                              .accesses = g_ptr_array_new()};
        g_ptr_array_add(reach->view->objects, object);
    }
    if (element->size == reach->view->element->size)
        g_ptr_array_add(reach->view->accesses, access);
}

static void add_to_reaches(Region *region, Access *access) {
    GPtrArray *objects = objects_of_lvalue(access->lvalue);
    mark_as_mirrored(objects);
    FOR_EACH(Object, object, objects)
        if (object->is_mirrored)
            add_to_rootless_view(region, add_to_reach(region->binding, object, access), object, access);
    FOR_EACH(Outer, outer, region->outers)
        if (outer->table && access->is_read && !access->is_write)
            add_to_reach(region->binding, NULL, access);
}

static void find_reach(const Facts *facts, View *view) {
    const Outer *outer = find_outer(view->region, view->root);
    if (outer && outer->held && outer->held->size > 0) {
        view->first = make_int(0);
        view->last = make_int(outer->held->size / view->element->size - 1);
        return;
    }
    Hull hull = hull_new();
    FOR_EACH(Access, access, view->accesses)
        widen_hull(&hull, access);
    if (!hull.is_known)
        return;
    view->first = hull_end(facts, &hull, OP_MIN);
    view->last = hull_end(facts, &hull, OP_MAX);
    view->assumption = assumption_test(facts, hull.assumed);
}

// How often the access is made, as far as the host can tell; `loops` counts the factors.
static Node *frequency_of(const Facts *facts, const Access *access, int *loops) {
    Node *frequency = NULL;
    for (const Context *context = access->context; context; context = context->outer) {
        LoopHeader header;
        if (!context->counter || !match_loop_header(context->node, &header) ||
            !has_uniform_trips(facts, &header))
            continue;
        Node *count = make_cast(&type_double, for_host(facts, trip_count(&header)));
        frequency = frequency ? make_binary(OP_MULTIPLY, count, frequency) : count;
        ++*loops;
    }
    return frequency;
}

static Node *work_of(const Survey *survey) {
    Node *work = make_floating(&type_double, 1);
    int most = 0;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(Access, access, survey->accesses) {
        int loops = 0;
        bool is_new = is_host_memory(&access->address) && g_hash_table_add(seen, access->context);
        Node *frequency = is_new ? frequency_of(survey->facts, access, &loops) : NULL;
        if (loops > most) {
            work = frequency;
            most = loops;
        }
    }
    return work;
}

void find_views(Region *region) {
    Binding *binding = region->binding = ARENA_NEW(Binding);
    *binding = (Binding){.survey = survey_tree(region->body),
                         .views = g_ptr_array_new(),
                         .reaches = g_ptr_array_new(),
                         .promises = g_ptr_array_new(),
                         .row_counts = g_ptr_array_new(),
                         .row_keys = g_ptr_array_new(),
                         .maps = new_variable("maps", pointer_to(runtime_type("HybridcMap")), (Location){0})};
    FOR_EACH(Node, premise, region->premises)
        add_promise(binding, premise);
    binding->maps->is_device_pointer = binding->maps->is_restricted = true;
    FOR_EACH(Access, access, binding->survey.accesses)
        if (!access->address.root)
            add_to_reaches(region, access);
        else if (is_host_memory(&access->address))
            add_to_view(region, access);
    FOR_EACH(View, view, binding->views) {
        find_reach(binding->survey.facts, view);
        view->data = new_variable(view->root->name, pointer_to(view->element), (Location){0});
        view->data->is_device_pointer = true;
        view->data->is_restricted = view->is_exact && binding->reaches->len == 0;
    }
    const Node *body = region->body;
    region->may_follow_stop =
        contains_kind(body, NODE_RETURN) && (body->count > 1 || body->children[0]->kind != NODE_LAUNCH);
    binding->work = work_of(&binding->survey);
}

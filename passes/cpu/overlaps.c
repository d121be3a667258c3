// The optimiser takes arrays behind different pointers to be apart. Where the points-to sets do not show
// that, the launch compares the bytes that each may reach.
#include "analysis/points_to.h"
#include "cpu/cpu.h"

static bool may_clash(const Binding *binding, const View *view) {
    FOR_EACH(View, other, binding->views)
        if (other != view && (view->is_written || other->is_written) &&
            may_share_memory(view->objects, other->objects))
            return true;
    return false;
}

GPtrArray *views_to_compare(const Region *region) {
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    FOR_EACH(View, view, region->binding->views) {
        if (!may_clash(region->binding, view))
            continue;
        if (!view->first)
            return NULL;
        g_ptr_array_add(views, view);
    }
    return g_steal_pointer(&views);
}

#include "shapes.h"

#include "hybridc.h"
#include "hybridc_region.h"
#include "libraries.h"
#include "session.h"

RangeSet hybridc_stated;

static LIST(long) objects;

bool hybridc_has_shapes(long object) {
    FOR_EACH(long, known, objects)
        if (*known == object)
            return true;
    return false;
}

static void state_range(Range range, long object) {
    const Allocation *allocation = hybridc_allocation_at(range.start);
    if (is_empty(range) || (allocation && !hybridc_is_guest(allocation, hybridc_library_of(object))))
        return;
    if (covers(&hybridc_stated, range) && hybridc_has_shapes(object))
        return;
    hybridc_add_range(&hybridc_stated, range);
    if (!hybridc_has_shapes(object))
        APPEND(objects, object);
    hybridc_registry_version++;
}

// The pointers may have no values yet.
static char *pointer_at(const void *slot) {
    char *pointer;
    hybridc_peek((void *)&pointer, slot, sizeof pointer, true);
    return pointer;
}

static void state_from(const char *pointer, const HybridcShape *shape, int dimension) {
    if (!pointer)
        return;
    if (dimension < shape->tables) {
        long rows = shape->sizes[dimension];
        state_range(range_at(pointer, rows > 0 ? (size_t)rows * sizeof pointer : 0), shape->object);
        for (long row = 0; row < rows; row++)
            state_from(pointer_at(pointer + (size_t)row * sizeof pointer), shape, dimension + 1);
        return;
    }
    size_t size = shape->element;
    for (; dimension < shape->rank; dimension++)
        if (shape->sizes[dimension] < 0 || __builtin_mul_overflow(size, shape->sizes[dimension], &size))
            return;
    state_range(range_at(pointer, size), shape->object);
}

void hybridc_state_shape(void *pointer, const HybridcShape *shape) {
    hybridc_lock();
    state_from(pointer, shape, 0);
    hybridc_unlock();
}

void hybridc_state_shape_at(void *slot, const HybridcShape *shape) {
    hybridc_state_shape(pointer_at(slot), shape);
}

// What the host calls when memory comes and goes, and for attributes that last as long as a block.
#define _DEFAULT_SOURCE
#include "lifetimes.h"

#include "hybridc.h"
#include "reshape.h"
#include "session.h"

#include <pthread.h>
#include <stdlib.h>

typedef enum { SCOPE_VARIABLE, SCOPE_TRANSFER, SCOPE_PRESENT } ScopeKind;

typedef struct {
    void *guard;
    ScopeKind kind;
    uintptr_t address;
    long serial; // of the allocation there; 0 if there was none
    const char *name;
    pthread_t thread;
    long order; // in which scopes were opened
    Cause cause;
} Scope;

typedef struct {
    const void *jump_buffer;
    long order; // of the next scope
} Mark;

static LIST(Scope) scopes;
static LIST(Mark) marks;
static long next_order;

static void add(const volatile void *address, size_t size, long object, const char *name, Contents contents) {
    if (!address || size == 0)
        return;
    hybridc_lock();
    hybridc_add_allocation(range_at(address, size), object, name, contents);
    hybridc_unlock();
}

void hybridc_register(const volatile void *address, HybridcSize size, long object, const char *name) {
    add(address, size, object, name, CONTENTS_SET);
}

void *hybridc_malloc(long object, HybridcSize size) {
    void *memory = malloc(size);
    add(memory, size, object, NULL, CONTENTS_UNSET);
    return memory;
}

void *hybridc_calloc(long object, HybridcSize count, HybridcSize size) {
    void *memory = calloc(count, size);
    add(memory, count * size, object, NULL, CONTENTS_ZERO);
    return memory;
}

void *hybridc_aligned_alloc(long object, HybridcSize alignment, HybridcSize size) {
    void *memory = aligned_alloc(alignment, size);
    add(memory, size, object, NULL, CONTENTS_UNSET);
    return memory;
}

int hybridc_posix_memalign(long object, void **address, HybridcSize alignment, HybridcSize size) {
    hybridc_write(address, sizeof *address);
    int status = posix_memalign(address, alignment, size);
    if (status == 0)
        add(*address, size, object, NULL, CONTENTS_UNSET);
    return status;
}

void *hybridc_realloc(long object, void *address, HybridcSize size) {
    hybridc_lock(); // so that no other thread registers the old address before it is dropped
    Allocation *old = hybridc_allocation_at((uintptr_t)address);
    if (old)
        hybridc_read(address, smaller(size, size_of(old->range)));
    Contents contents = address ? CONTENTS_SET : CONTENTS_UNSET;
    void *memory = realloc(address, size);
    if (old && (memory || size == 0))
        hybridc_drop_allocation(old);
    add(memory, size, object, NULL, contents);
    hybridc_unlock();
    return memory;
}

void hybridc_release(const volatile void *address) {
    hybridc_lock();
    Allocation *allocation = hybridc_allocation_at((uintptr_t)address);
    if (allocation)
        hybridc_drop_allocation(allocation);
    hybridc_unlock();
}

void hybridc_free(void *address) {
    hybridc_release(address);
    free(address);
}

static Allocation *open_scope(void *guard, ScopeKind kind, const volatile void *address, const char *name) {
    Allocation *allocation = hybridc_allocation_at((uintptr_t)address);
    APPEND(scopes, (Scope){guard, kind, (uintptr_t)address, allocation ? allocation->serial : 0, name,
                           pthread_self(), next_order++, hybridc_cause});
    return allocation;
}

static char enter(void *guard, const volatile void *address, size_t size, long object, const char *name,
                  Contents contents) {
    if (size == 0)
        return 0;
    hybridc_lock();
    add(address, size, object, name, contents);
    open_scope(guard, SCOPE_VARIABLE, address, name);
    hybridc_unlock();
    return 0;
}

char hybridc_enter(void *guard, const volatile void *address, HybridcSize size, long object,
                   const char *name) {
    return enter(guard, address, size, object, name, CONTENTS_SET);
}

char hybridc_enter_unset(void *guard, const volatile void *address, HybridcSize size, long object,
                         const char *name) {
    return enter(guard, address, size, object, name, CONTENTS_UNSET);
}

// The order is not known yet. The first region changes it on the device.
char hybridc_transfer_here(void *guard, const volatile void *address, const char *name) {
    hybridc_lock();
    Allocation *allocation = open_scope(guard, SCOPE_TRANSFER, address, name);
    if (allocation && !allocation->exposed_snapshot) {
        hybridc_need_device();
        hybridc_name_allocation(allocation, name);
        if (allocation->mirrors.count == 0)
            hybridc_reshape(allocation, allocation->range, HOST_ORDER, 0);
        FOR_EACH(Mirror *, mirror, allocation->mirrors)
            hybridc_send(*mirror);
    }
    hybridc_unlock();
    return 0;
}

char hybridc_present(void *guard, const volatile void *address, const char *name) {
    hybridc_lock();
    open_scope(guard, SCOPE_PRESENT, address, name);
    hybridc_unlock();
    return 0;
}

const char *hybridc_present_name(const Allocation *allocation) {
    FOR_EACH(Scope, scope, scopes) {
        bool is_foreign_there = scope->serial == 0 && allocation->snapshot &&
                                overlap(allocation->range, range_at((void *)scope->address, 1));
        if (scope->kind == SCOPE_PRESENT && (scope->serial == allocation->serial || is_foreign_there))
            return scope->name;
    }
    return NULL;
}

static void close_scope(const Scope *scope) {
    Allocation *allocation = hybridc_allocation_at(scope->address);
    if (!allocation || allocation->serial != scope->serial)
        return;
    if (scope->kind == SCOPE_VARIABLE)
        hybridc_drop_allocation(allocation);
    if (scope->kind != SCOPE_TRANSFER)
        return;
    hybridc_cause = scope->cause;
    hybridc_acquire((void *)scope->address, false);
}

void hybridc_leave(void *guard) {
    hybridc_lock();
    for (size_t n = scopes.count; n-- > 0;)
        if (scopes.items[n].guard == guard) {
            close_scope(&scopes.items[n]);
            SPLICE(scopes, n, 1, 0);
        }
    hybridc_unlock();
}

static Mark *find_mark(const void *jump_buffer) {
    FOR_EACH(Mark, mark, marks)
        if (mark->jump_buffer == jump_buffer)
            return mark;
    return NULL;
}

void hybridc_mark(const void *jump_buffer) {
    hybridc_lock();
    if (!find_mark(jump_buffer))
        APPEND(marks, (Mark){jump_buffer, 0});
    find_mark(jump_buffer)->order = next_order;
    hybridc_unlock();
}

void hybridc_unwind(const void *jump_buffer) {
    hybridc_lock();
    const Mark *mark = find_mark(jump_buffer);
    for (size_t n = scopes.count; mark && n > 0 && scopes.items[n - 1].order >= mark->order; n--)
        if (pthread_equal(scopes.items[n - 1].thread, pthread_self())) {
            close_scope(&scopes.items[n - 1]);
            SPLICE(scopes, n - 1, 1, 0);
        }
    hybridc_unlock();
}

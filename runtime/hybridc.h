// What the user's edited host code calls. It is included before the user's first line, so it includes
// nothing, and is valid in every C standard. The host keeps its own layout; these calls tell the runtime
// which memory exists and when the host is about to touch it. All are safe from any host thread.
#ifndef HYBRIDC_H
#define HYBRIDC_H

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ HybridcSize;

// GCC takes a pointer to const for a read, and would warn about memory that has no value yet.
#if __GNUC__ >= 11 && !defined(__clang__) && !defined(__NVCOMPILER)
#define HYBRIDC_ANY_MEMORY(argument) __attribute__((__access__(__none__, argument)))
#else
#define HYBRIDC_ANY_MEMORY(argument)
#endif

// Stands before a loop that a region replaced: the loop stays in the source, but does not run.
#define HYBRIDC_REPLACED if (0)

// Any pointer, whatever its qualifiers, as an argument of a region.
#define HYBRIDC_POINTER(...) ((void *)(HybridcSize)(__VA_ARGS__))

// Kernels are printed with the sizes that the translator saw, which another compiler or flag may change.
#define HYBRIDC_EXPECT(condition)                                                                            \
    __extension__ _Static_assert(condition, "translate again with this build's flags")

// Memory that a kernel may reach. `object` is the translator's number, from 0 up, for the variable or the
// allocating call. A new range drops the older ones that it overlaps, with whatever only the device held.
// Memory that is not registered is copied to the device and back by each region that uses it.
HYBRIDC_ANY_MEMORY(1)
void hybridc_register(const volatile void *address, HybridcSize size, long object, const char *name);
// The same for an automatic variable, until hybridc_leave is called with the same `guard`, which is
// never read: a jump may have skipped its declaration. An unknown guard is ignored.
HYBRIDC_ANY_MEMORY(2)
char hybridc_enter(void *guard, const volatile void *address, HybridcSize size, long object,
                   const char *name);
// For one with no initialiser, which needs no upload until the host has announced a write to it.
HYBRIDC_ANY_MEMORY(2)
char hybridc_enter_unset(void *guard, const volatile void *address, HybridcSize size, long object,
                         const char *name);
void hybridc_leave(void *guard);
// These stand before setjmp and longjmp, which skips hybridc_leave: the second leaves what this thread has
// entered since the first.
void hybridc_mark(const void *jump_buffer);
void hybridc_unwind(const void *jump_buffer);

// These register what they allocate, and return what their namesakes do. New memory needs no upload until
// the host has announced a write to it, so even writes before the first region must be announced.
void *hybridc_malloc(long object, HybridcSize size);
void *hybridc_calloc(long object, HybridcSize count, HybridcSize size);
void *hybridc_realloc(long object, void *address, HybridcSize size);
void *hybridc_aligned_alloc(long object, HybridcSize alignment, HybridcSize size);
int hybridc_posix_memalign(long object, void **address, HybridcSize alignment, HybridcSize size);
void hybridc_free(void *address);
// Drops the allocation around an address, before another function frees it.
HYBRIDC_ANY_MEMORY(1)
void hybridc_release(const volatile void *address);

// A filter in front of the runtime: for each granule of addresses, hashed, how many mirrors there would
// have to act before a host read, and before a host write.
enum { HYBRIDC_GRANULE_SHIFT = 14, HYBRIDC_GRANULES = 1 << 20 };
extern unsigned short hybridc_read_filter[HYBRIDC_GRANULES], hybridc_write_filter[HYBRIDC_GRANULES];

// Names the line that this thread's next calls come from, which the profile blames for their transfers.
void hybridc_from(const char *file, int line);

// Call these before each access to `size` bytes. A write may read them too. Any address will do. A few
// isolated accesses move only their own bytes, and many move the whole array.
HYBRIDC_ANY_MEMORY(1)
void hybridc_read(const volatile void *address, HybridcSize size);
HYBRIDC_ANY_MEMORY(1)
void hybridc_write(const volatile void *address, HybridcSize size);

// The same for a store to each of the bytes, before which nothing reads them.
HYBRIDC_ANY_MEMORY(1)
void hybridc_overwrite(const volatile void *address, HybridcSize size);

// The same, for at most a granule, where most accesses have nothing to do.
HYBRIDC_ANY_MEMORY(1)
static __inline__ void hybridc_before_read(const volatile void *address, HybridcSize size) {
    if (__builtin_expect(
            hybridc_read_filter[((HybridcSize)address >> HYBRIDC_GRANULE_SHIFT) % HYBRIDC_GRANULES], 0))
        hybridc_read(address, size);
}

HYBRIDC_ANY_MEMORY(1)
static __inline__ void hybridc_before_write(const volatile void *address, HybridcSize size) {
    if (__builtin_expect(
            hybridc_write_filter[((HybridcSize)address >> HYBRIDC_GRANULE_SHIFT) % HYBRIDC_GRANULES], 0))
        hybridc_write(address, size);
}

// The same for the whole allocation around an address, or for every allocation of an object.
HYBRIDC_ANY_MEMORY(1)
void hybridc_acquire(const volatile void *address, int will_write);
void hybridc_acquire_object(long object, int will_write);
// Says that MPI's one-sided calls may from now on use the allocation around an address, at any time.
HYBRIDC_ANY_MEMORY(1)
void hybridc_expose(const volatile void *address);
// Acquires an object for writing, on return to untranslated code, except what that code keeps on the device.
void hybridc_hand_over_object(long object);
// Copies an element that only the device has within the device, if that holds the target too. Returns whether
// it did, and otherwise announces nothing.
HYBRIDC_ANY_MEMORY(1)
int hybridc_copy_on_device(void *target, HybridcSize source, HybridcSize size);
// The same for an element of `size` bytes and `steps` more, `stride` bytes apart, as far as they lie in
// the allocation of the first.
HYBRIDC_ANY_MEMORY(1)
void hybridc_acquire_row(const volatile void *first, long stride, HybridcSize steps, HybridcSize size,
                         int will_write);
// In a program with MPI: the first only notes a row, and the second acquires all of them in one copy.
// `claim` is as for HYBRIDC_ANNOUNCE.
HYBRIDC_ANY_MEMORY(1)
void hybridc_collect_row(const volatile void *first, long stride, HybridcSize steps, HybridcSize size,
                         int claim);
void hybridc_claim_rows(void);
// Whether no access to the allocation around an address needs a call, until the next region.
HYBRIDC_ANY_MEMORY(1)
int hybridc_is_settled(const volatile void *address, int will_write);

// Lends `size` bytes to a library that goes on using them, as after MPI_Irecv. They belong to the host,
// whatever kernels do to the rest of the array, until hybridc_reclaim is called with the same `key`.
// An unknown key is ignored. Announce them first, unless the library will write each one.
HYBRIDC_ANY_MEMORY(2)
void hybridc_lend(HybridcSize key, const volatile void *address, HybridcSize size, int will_write);
void hybridc_reclaim(HybridcSize key);

// The type of hybridc_MPI_Send and its kin, which point to functions with the prototypes of MPI's own.
typedef void (*HybridcMpiCall)(void);

// Starts the device and waits for it, so that a clock read next tells the truth. Call it before `atexit`
// too: a handler can use the device only if the device was started first.
void hybridc_wait(void);

// `attribute(transferHere)` and `attribute(present)` on the allocation around an address, until
// hybridc_leave is called with the same guard.
HYBRIDC_ANY_MEMORY(2)
char hybridc_transfer_here(void *guard, const volatile void *address, const char *name);
HYBRIDC_ANY_MEMORY(2)
char hybridc_present(void *guard, const volatile void *address, const char *name);

// What a `domainDependant` states. The first `tables` dimensions are arrays of pointers.
typedef struct {
    long object;
    HybridcSize element;
    int tables, rank;
    const long *sizes;
} HybridcShape;

// Gives the extent of memory that is not registered, for regions whose subscripts do not show it. The second
// takes the address of the pointer. Either pointer may be null or have no value.
void hybridc_state_shape(void *pointer, const HybridcShape *shape);
void hybridc_state_shape_at(void *slot, const HybridcShape *shape);

// Starts a stretch of code whose regions only leave their inputs, for a merged launch at its end.
void hybridc_start_deferring(void);
// Ends such a stretch by running its regions as they are.
void hybridc_replay_all(void);

// All translations in a process use the runtime that the linker finds first, which stops one for another
// target.
void hybridc_claim_runtime(const char *target);
#define HYBRIDC_TRANSLATED_FOR(target)                                                                       \
    __attribute__((constructor(101))) static void hybridc_check_target(void) {                               \
        hybridc_claim_runtime(target);                                                                       \
    }

// The `openmp` target's profile: `double start = hybridc_cpu_start();` before a region, and this after.
double hybridc_cpu_start(void);
void hybridc_cpu_stop(const char *region, double start);

#ifdef __cplusplus
}
#endif

#endif

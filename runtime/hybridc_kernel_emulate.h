// The `emulate` part of hybridc_kernel.h. Threads run one after another, each to its end, so atomics are
// plain operations. A failed check stops the program with an error at its site, whose text names the array.
#ifndef HYBRIDC_KERNEL_EMULATE_H
#define HYBRIDC_KERNEL_EMULATE_H

// A store to an array that nothing reads stays, for the sake of the checks in it.
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

#define HYBRIDC_DEVICE static
#define HYBRIDC_INLINE static inline

// An atomic access, which conflicts only with plain ones.
enum { HYBRIDC_UPDATES = 4 };

// A permutation of 0 to total - 1 that differs from launch to launch, but not from run to run.
long hybridc_shuffled(long n, long total);

// Starts an iteration. The kernel's own stack is the frame of the calling function, and all below it.
#define hybridc_enter_thread(iteration) hybridc_enter_thread_below(iteration, __builtin_dwarf_cfa())
void hybridc_enter_thread_below(long iteration, const void *stack_top);

// Returns `device`, once sure that it is where `host` is bound, and that the access races with no other.
void *hybridc_check(const void *device, const void *host, size_t size, unsigned access,
                    const HybridcSite *site);

// hybridc_find with those checks. An address in no bound mirror must be on the kernel's stack or in scratch.
void *hybridc_check_found(const HybridcMap *maps, const void *address, size_t size, unsigned access,
                          const HybridcSite *site);

// Watches a private copy that starts from the variable's old value: no iteration may read from it what an
// earlier one writes. `variable` is a small number, unique within the kernel.
void hybridc_check_private(int variable, long offset, size_t size, unsigned access, const HybridcSite *site);

// Returns `index`, once sure that it lies in a local array.
long hybridc_check_index(long index, long length, const HybridcSite *site);

// Fills memory that nothing should read with NaNs.
void hybridc_poison(void *memory, size_t size);

static inline unsigned long long hybridc_claim(unsigned long long *counter, unsigned long long amount) {
    return (*counter += amount) - amount;
}

#define HYBRIDC_DEFINE_ATOMIC(operation, name, T, combination)                                               \
    static inline void hybridc_atomic_##operation##_##name(void *target, T b) {                              \
        T a;                                                                                                 \
        memcpy(&a, target, sizeof a);                                                                        \
        a = (T)(combination);                                                                                \
        memcpy(target, &a, sizeof a);                                                                        \
    }
#define HYBRIDC_DEFINE_FLOATING(name, T, Wide)                                                               \
    HYBRIDC_EACH_ARITHMETIC(HYBRIDC_DEFINE_ATOMIC, name, T, Wide)                                            \
    HYBRIDC_EACH_CHOICE(HYBRIDC_DEFINE_ATOMIC, name, T)
#define HYBRIDC_DEFINE_INTEGER(name, T, Wide)                                                                \
    HYBRIDC_DEFINE_FLOATING(name, T, Wide)                                                                   \
    HYBRIDC_EACH_BITWISE(HYBRIDC_DEFINE_ATOMIC, name, T)

HYBRIDC_EACH_FLOATING(HYBRIDC_DEFINE_FLOATING)
HYBRIDC_EACH_WIDE_INTEGER(HYBRIDC_DEFINE_INTEGER)
HYBRIDC_EACH_NARROW_INTEGER(HYBRIDC_DEFINE_INTEGER)

#endif

// What the translator puts around the user's host code on a device target. Like hybridc.h, it comes before
// the user's first line, and needs nothing but GNU C.
#ifndef HYBRIDC_ACCESS_H
#define HYBRIDC_ACCESS_H

#include "hybridc.h"

// NOLINTBEGIN(bugprone-macro-parentheses): many arguments are names, types, operators or statements

// Each call that may move data says where it stands. A name in parentheses is the plain function.

#define HYBRIDC_HERE hybridc_from(__FILE__, __LINE__)
#define hybridc_read(...) (HYBRIDC_HERE, hybridc_read(__VA_ARGS__))
#define hybridc_write(...) (HYBRIDC_HERE, hybridc_write(__VA_ARGS__))
#define hybridc_overwrite(...) (HYBRIDC_HERE, hybridc_overwrite(__VA_ARGS__))
#define hybridc_acquire(...) (HYBRIDC_HERE, hybridc_acquire(__VA_ARGS__))
#define hybridc_acquire_object(...) (HYBRIDC_HERE, hybridc_acquire_object(__VA_ARGS__))
#define hybridc_expose(...) (HYBRIDC_HERE, hybridc_expose(__VA_ARGS__))
#define hybridc_realloc(...) (HYBRIDC_HERE, hybridc_realloc(__VA_ARGS__))
#define hybridc_transfer_here(...) (HYBRIDC_HERE, hybridc_transfer_here(__VA_ARGS__))

// Loads and stores. `will_write` is 0 for a load, 1 for a store, and 2 for one that needs nothing of the old
// value.

static __inline__ void *hybridc_announce_from(const char *file, int line, int will_write, HybridcSize address,
                                              HybridcSize size) {
    const HybridcSize granule = 1 << HYBRIDC_GRANULE_SHIFT;
    const unsigned short *filter = will_write ? hybridc_write_filter : hybridc_read_filter;
    if (__builtin_expect(size > granule || filter[address / granule % HYBRIDC_GRANULES], 0)) {
        hybridc_from(file, line);
        (will_write == 2 ? hybridc_overwrite
         : will_write    ? hybridc_write
                         : hybridc_read)((void *)address, size);
    }
    return (void *)address;
}
#define hybridc_announce(...) hybridc_announce_from(__FILE__, __LINE__, __VA_ARGS__)

#define HYBRIDC_ANNOUNCE(will_write, ...)                                                                    \
    (*__extension__({                                                                                        \
        __auto_type hybridc_address = &(__VA_ARGS__);                                                        \
        hybridc_announce(will_write, (HybridcSize)hybridc_address, sizeof *hybridc_address);                 \
        hybridc_address;                                                                                     \
    }))

// The same lvalue, current on the host.
#define HYBRIDC_READ(...) HYBRIDC_ANNOUNCE(0, __VA_ARGS__)
#define HYBRIDC_WRITE(...) HYBRIDC_ANNOUNCE(1, __VA_ARGS__)
#define HYBRIDC_OVERWRITE(...) HYBRIDC_ANNOUNCE(2, __VA_ARGS__)

// For a parameter list, where no block may stand, and for a temporary, whose life a block would end.
#define HYBRIDC_ANNOUNCE_FLAT(will_write, ...)                                                               \
    (*(__typeof__(__VA_ARGS__) *)hybridc_announce(will_write, (HybridcSize)(&(__VA_ARGS__)),                 \
                                                  sizeof(__VA_ARGS__)))
#define HYBRIDC_READ_FLAT(...) HYBRIDC_ANNOUNCE_FLAT(0, __VA_ARGS__)
#define HYBRIDC_WRITE_FLAT(...) HYBRIDC_ANNOUNCE_FLAT(1, __VA_ARGS__)

// C may evaluate operands in any order, but no launch may come between an announcement and its access.
#define HYBRIDC_AT_ONCE(...) __extension__({ __VA_ARGS__; })
#define HYBRIDC_HOLD(name, ...) __auto_type name __attribute__((unused)) = ((void)0, (__VA_ARGS__))
#define HYBRIDC_STORE(target, assignment, ...)                                                               \
    HYBRIDC_AT_ONCE(HYBRIDC_HOLD(hybridc_value, __VA_ARGS__); target assignment hybridc_value)

// `target = source`, as for the corner of a halo, with no wait for the device.
#define HYBRIDC_ASSIGN(target, source)                                                                       \
    HYBRIDC_AT_ONCE(                                                                                         \
        HYBRIDC_HOLD(hybridc_target, &target); HYBRIDC_HOLD(hybridc_source, &source);                        \
        if (!hybridc_copy_on_device(hybridc_target, (HybridcSize)hybridc_source, sizeof *hybridc_target))    \
            HYBRIDC_WRITE(*hybridc_target) = HYBRIDC_READ(*hybridc_source))

// A pointer for assembly or an atomic operation.
#define HYBRIDC_USE(...)                                                                                     \
    HYBRIDC_AT_ONCE(HYBRIDC_HOLD(hybridc_pointer, __VA_ARGS__); hybridc_acquire(hybridc_pointer, 1);         \
                    hybridc_pointer)
#define HYBRIDC_USE_LVALUE(...)                                                                              \
    (*HYBRIDC_AT_ONCE(HYBRIDC_HOLD(hybridc_pointer, &(__VA_ARGS__));                                         \
                      hybridc_acquire(HYBRIDC_READ(*hybridc_pointer), 1); hybridc_pointer))

// Lifetimes. A scope is numbered by its depth, and releases what was entered in it.

#define HYBRIDC_GUARD(name) char name __attribute__((cleanup(hybridc_leave), unused))
#define HYBRIDC_SCOPE(scope) HYBRIDC_GUARD(hybridc_scope_##scope)

#define HYBRIDC_ENTER_WITH(enter, scope, variable, name, object)                                             \
    enter(&hybridc_scope_##scope, &variable, sizeof variable, object, name)
#define HYBRIDC_ENTER(scope, variable, object)                                                               \
    char hybridc_entered_##object __attribute__((unused)) =                                                  \
        HYBRIDC_ENTER_WITH(hybridc_enter, scope, variable, #variable, object)
#define HYBRIDC_ENTER_UNSET(scope, variable, object)                                                         \
    char hybridc_entered_##object __attribute__((unused)) =                                                  \
        HYBRIDC_ENTER_WITH(hybridc_enter_unset, scope, variable, #variable, object)
// A declarator, for where the declaration must go on.
#define HYBRIDC_ENTER_HERE(scope, variable, object)                                                          \
    *hybridc_entered_##object __attribute__((unused)) =                                                      \
        (HYBRIDC_ENTER_WITH(hybridc_enter, scope, variable, #variable, object), (void *)0)

static __inline__ void *hybridc_literal(void *guard, HybridcSize address, HybridcSize size, long object) {
    if (guard)
        hybridc_enter(guard, (void *)address, size, object, 0);
    else
        hybridc_register((void *)address, size, object, 0);
    return (void *)address;
}

#define HYBRIDC_LITERAL_WITH(guard, object, ...)                                                             \
    (*(__typeof__(__VA_ARGS__) *)hybridc_literal(guard, (HybridcSize)(&(__VA_ARGS__)), sizeof(__VA_ARGS__),  \
                                                 object))
#define HYBRIDC_LITERAL(scope, object, ...) HYBRIDC_LITERAL_WITH(&hybridc_scope_##scope, object, __VA_ARGS__)
#define HYBRIDC_STRING(object, ...) HYBRIDC_LITERAL_WITH(0, object, __VA_ARGS__)

// Runs statements when control first passes, for a static local variable.
#define HYBRIDC_ONCE(object, ...)                                                                            \
    static char hybridc_passed_##object;                                                                     \
    char hybridc_entered_##object __attribute__((unused)) = __extension__({                                  \
        if (!__atomic_load_n(&hybridc_passed_##object, __ATOMIC_RELAXED) &&                                  \
            !__atomic_exchange_n(&hybridc_passed_##object, 1, __ATOMIC_RELAXED)) {                           \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
        (char)0;                                                                                             \
    })

// Declares a HybridcShape with these sizes.
#define HYBRIDC_SHAPE(name, object, element, tables, ...)                                                    \
    __extension__ const long name##_sizes[] = {__VA_ARGS__};                                                 \
    __extension__ const HybridcShape name __attribute__((unused)) = {                                        \
        object, element, tables, sizeof name##_sizes / sizeof(long), name##_sizes}
#define HYBRIDC_AMONG_DECLARATIONS(name, call) char name __attribute__((unused)) = (call, (char)0)
// An expression, with a call after it.
#define HYBRIDC_THEN(call, ...)                                                                              \
    HYBRIDC_AT_ONCE(HYBRIDC_HOLD(hybridc_outcome, __VA_ARGS__); call; hybridc_outcome)
#define HYBRIDC_THEN_VOID(call, ...) (__VA_ARGS__, call)

// The argument of setjmp, and that of longjmp.
#define HYBRIDC_WITH_BUFFER(call, ...)                                                                       \
    HYBRIDC_AT_ONCE(HYBRIDC_HOLD(hybridc_buffer, __VA_ARGS__);                                               \
                    hybridc_write(hybridc_buffer, sizeof *hybridc_buffer); call(hybridc_buffer);             \
                    hybridc_buffer)
#define HYBRIDC_MARK(...) HYBRIDC_WITH_BUFFER(hybridc_mark, __VA_ARGS__)
#define HYBRIDC_UNWIND(...) HYBRIDC_WITH_BUFFER(hybridc_unwind, __VA_ARGS__)

// Heads a function that runs before the user's own constructors.
#define HYBRIDC_AT_START __attribute__((constructor(101))) static void hybridc_register_variables(void)

static __inline__ void hybridc_hand_over(const void *objects) {
    const long *object;
    for (object = objects; *object >= 0; object++)
        hybridc_hand_over_object(*object);
}

typedef struct {
    const char *file;
    int line;
} HybridcLine;

static __inline__ void hybridc_return_from(const HybridcLine *function) {
    hybridc_from(function->file, function->line);
}

// Leaves these objects with the host when the function returns, as it may to untranslated code.
#define HYBRIDC_ON_RETURN(...)                                                                               \
    long hybridc_handed_over[] __attribute__((cleanup(hybridc_hand_over), unused)) = {__VA_ARGS__, -1};      \
    HybridcLine hybridc_function __attribute__((cleanup(hybridc_return_from), unused)) = {__FILE__, __LINE__}

// Checks that run ahead of a loop, in a copy of its headers, so that the loop itself has none. They end as
// soon as nothing in the allocation needs one.

#define HYBRIDC_AHEAD(...)                                                                                   \
    __extension__({                                                                                          \
        _Pragma("GCC diagnostic push");                                                                      \
        _Pragma("GCC diagnostic ignored \"-Wshadow\"");                                                      \
        {                                                                                                    \
            __label__ hybridc_settled;                                                                       \
            unsigned hybridc_visits = 0, hybridc_has_rows = 0;                                               \
            __VA_ARGS__                                                                                      \
        hybridc_settled:                                                                                     \
            if (HYBRIDC_MOVES_STRIPS && hybridc_has_rows)                                                    \
                hybridc_claim_rows();                                                                        \
        }                                                                                                    \
        _Pragma("GCC diagnostic pop");                                                                       \
    })

// Asking costs more than a few checks do, so a short loop never asks.
#define HYBRIDC_STOP_IF_SETTLED(will_write, address)                                                         \
    if (++hybridc_visits % 16 == 0 && hybridc_is_settled((void *)(address), will_write))                     \
    goto hybridc_settled

// A file of a program with MPI defines this as 1, so that a strip of halo moves in one copy.
#ifndef HYBRIDC_MOVES_STRIPS
#define HYBRIDC_MOVES_STRIPS 0
#endif

// Returns whether the runtime has collected the row.
static __inline__ unsigned hybridc_announce_row(const char *file, int line, int will_write, HybridcSize first,
                                                long stride, HybridcSize steps, HybridcSize size) {
    const HybridcSize granule = 1 << HYBRIDC_GRANULE_SHIFT;
    const HybridcSize length = steps * (HybridcSize)(stride < 0 ? -stride : stride);
    const HybridcSize lowest = stride < 0 ? first - length : first;
    const unsigned short *filter = will_write ? hybridc_write_filter : hybridc_read_filter;
    if (__builtin_expect(
            steps > granule || length + size > granule || filter[lowest / granule % HYBRIDC_GRANULES], 0)) {
        // Hides the address, since GCC warns if it leaves its array in an iteration that never runs.
        __asm__("" : "+r"(first));
        hybridc_from(file, line);
        (HYBRIDC_MOVES_STRIPS ? hybridc_collect_row : hybridc_acquire_row)((void *)first, stride, steps, size,
                                                                           will_write);
        return HYBRIDC_MOVES_STRIPS;
    }
    return 0;
}

#define HYBRIDC_ELEMENT(will_write, ...)                                                                     \
    do {                                                                                                     \
        HybridcSize hybridc_element = (HybridcSize)(&(__VA_ARGS__));                                         \
        if (HYBRIDC_MOVES_STRIPS)                                                                            \
            hybridc_has_rows |= hybridc_announce_row(__FILE__, __LINE__, will_write, hybridc_element, 0, 0,  \
                                                     sizeof(__VA_ARGS__));                                   \
        else                                                                                                 \
            hybridc_announce(will_write, hybridc_element, sizeof(__VA_ARGS__));                              \
        HYBRIDC_STOP_IF_SETTLED(will_write, hybridc_element);                                                \
    } while (0)

// All the elements, evenly spaced, of `for (type counter = first; counter relation limit; counter += step)`.
// `temporaries` declares what the lvalue needs of the loop's body.
#define HYBRIDC_ROW(will_write, type, counter, first, relation, limit, step, temporaries, ...)               \
    do {                                                                                                     \
        const type hybridc_first = (first);                                                                  \
        const long hybridc_step = (step);                                                                    \
        HybridcSize hybridc_steps, hybridc_size, hybridc_start, hybridc_next;                                \
        if (!(hybridc_first relation(limit)))                                                                \
            break;                                                                                           \
        hybridc_steps =                                                                                      \
            hybridc_steps_to((HybridcSize)(limit) - (HybridcSize)hybridc_first, hybridc_step, 0 relation 0); \
        {                                                                                                    \
            type counter = hybridc_first;                                                                    \
            temporaries hybridc_start = (HybridcSize)(&(__VA_ARGS__));                                       \
            hybridc_size = sizeof(__VA_ARGS__);                                                              \
        }                                                                                                    \
        {                                                                                                    \
            type counter = (type)((HybridcSize)hybridc_first + (HybridcSize)hybridc_step);                   \
            hybridc_next = hybridc_start;                                                                    \
            if (hybridc_steps) {                                                                             \
                temporaries hybridc_next = (HybridcSize)(&(__VA_ARGS__));                                    \
            }                                                                                                \
        }                                                                                                    \
        hybridc_has_rows |=                                                                                  \
            hybridc_announce_row(__FILE__, __LINE__, will_write, hybridc_start,                              \
                                 (long)(hybridc_next - hybridc_start), hybridc_steps, hybridc_size);         \
        HYBRIDC_STOP_IF_SETTLED(will_write, hybridc_start);                                                  \
    } while (0)

// How many iterations follow the first.
static __inline__ HybridcSize hybridc_steps_to(HybridcSize distance, long step, int is_inclusive) {
    if (step == 0)
        return 0;
    return ((step < 0 ? -distance : distance) - !is_inclusive) / (HybridcSize)(step < 0 ? -step : step);
}

// Checks that stay in a loop. Each notes its latest address, and ever more rarely the loop asks whether it
// can go on without them.

#define HYBRIDC_WATCH(...) HybridcSize hybridc_looks = 0, hybridc_next_question = 128, __VA_ARGS__
#define HYBRIDC_WATCHED(will_write, number, ...)                                                             \
    (*__extension__({                                                                                        \
        __auto_type hybridc_watched = &HYBRIDC_ANNOUNCE(will_write, __VA_ARGS__);                            \
        hybridc_seen_##number = (HybridcSize)hybridc_watched;                                                \
        hybridc_looks++;                                                                                     \
        hybridc_watched;                                                                                     \
    }))
#define HYBRIDC_READ_WATCHED(number, ...) HYBRIDC_WATCHED(0, number, __VA_ARGS__)
#define HYBRIDC_WRITE_WATCHED(number, ...) HYBRIDC_WATCHED(1, number, __VA_ARGS__)
#define HYBRIDC_OVERWRITE_WATCHED(number, ...) HYBRIDC_WATCHED(2, number, __VA_ARGS__)
#define HYBRIDC_TIME_TO_ASK                                                                                  \
    (__builtin_expect(hybridc_looks >= hybridc_next_question, 0) &&                                          \
     (hybridc_next_question = hybridc_looks + hybridc_looks / 2))
#define HYBRIDC_IS_SETTLED(number, will_write)                                                               \
    (hybridc_seen_##number && hybridc_is_settled((void *)hybridc_seen_##number, will_write))

// A call of MPI goes to the runtime's namesake, which the translator has declared.
#define HYBRIDC_MPI(name) (HYBRIDC_HERE, (__typeof__(&name))hybridc_##name)

// NOLINTEND(bugprone-macro-parentheses)

#endif

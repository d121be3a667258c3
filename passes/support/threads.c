#include "support/threads.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#include "support/diagnostics.h"

enum { MOST_THREADS = 8, SIGNAL_STACK = 128 << 10, STACK_END = 1 << 20 };

#define LARGEST_STACK ((size_t)256 << 20)
#define SMALLEST_STACK ((size_t)8 << 20)
// Under a limit on address space, as login nodes have, stacks and malloc's arenas count in full.
#define ADDRESS_SPACE_FOR_THREAD ((rlim_t)1 << 30)

typedef struct {
    Work *work;
    void *argument;
    size_t stack_size;
    pthread_t handle;
} Thread;

static _Thread_local uintptr_t stack_top;
static _Thread_local size_t stack_size;

static void *enter(void *argument) {
    const Thread *thread = argument;
    // The report of an overflowed stack needs a place to run.
    g_autofree void *memory = g_malloc(SIGNAL_STACK);
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK}, &earlier);
    stack_top = (uintptr_t)__builtin_frame_address(0);
    stack_size = thread->stack_size;
    thread->work(thread->argument);
    sigaltstack(&earlier, NULL);
    return NULL;
}

static bool start(Thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread->stack_size);
    bool has_started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void run_on_large_stack(Work *work, void *argument) {
    for (size_t size = LARGEST_STACK; size >= SMALLEST_STACK; size /= 2) {
        Thread thread = {.work = work, .argument = argument, .stack_size = size};
        if (start(&thread)) {
            pthread_join(thread.handle, NULL);
            return;
        }
    }
    report_error((Location){0}, "cannot start a thread; raise the limits on memory and processes");
}

static int affordable_threads(void) {
    struct rlimit space;
    getrlimit(RLIMIT_AS, &space);
    return (int)MIN(space.rlim_cur / ADDRESS_SPACE_FOR_THREAD, MOST_THREADS);
}

void run_side_by_side(Work *work, void *argument, int most) {
    Thread others[MOST_THREADS];
    int count = 0;
    for (int wanted = MIN(most, affordable_threads()) - 1; count < wanted; count++) {
        others[count] = (Thread){.work = work, .argument = argument, .stack_size = LARGEST_STACK};
        if (!start(&others[count]))
            break;
    }
    work(argument);
    while (count-- > 0)
        pthread_join(others[count].handle, NULL);
}

bool is_past_stack(const void *address) {
    size_t depth = stack_top - (uintptr_t)address;
    return stack_size > 0 && depth > stack_size - STACK_END && depth < stack_size + STACK_END;
}

// Clang runs a few deep calls on threads of its own, whose frames lie outside the stack.
bool is_stack_low(void) {
    size_t used = stack_top - (uintptr_t)__builtin_frame_address(0);
    return used > stack_size / 4 * 3 && used < stack_size;
}

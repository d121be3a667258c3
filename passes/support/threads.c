#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for the affinity mask
#include "support/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

#include "support/diagnostics.h"

enum { MOST_THREADS = 8, SIGNAL_STACK = 128 << 10, STACK_END = 1 << 20 };

#define LARGEST_STACK ((size_t)256 << 20)
#define SMALLEST_STACK ((size_t)8 << 20)
// Under a limit on address space, as login nodes have, stacks and malloc's arenas count in full.
#define ADDRESS_SPACE_FOR_THREAD ((rlim_t)1 << 30)

typedef struct {
    Routine *work;
    void *argument;
    size_t stack_size;
    pthread_t handle;
} Thread;

typedef struct {
    Task *task;
    void *context;
    guint count, started;
    guint turn; // the first task that has not ended
    bool *has_ended;
    pthread_mutex_t lock;
    pthread_cond_t turn_moved;
} Tasks;

static int most_threads = MOST_THREADS;
static _Thread_local Tasks *current_tasks;
static _Thread_local guint current_number;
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

void run_on_large_stack(Routine *work, void *argument) {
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
    cpu_set_t cores;
    // It fails where there are more cores than the set holds.
    int usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MOST_THREADS;
    // One more keeps the cores busy while a task waits for its turn.
    usable += usable > 1;
    return (int)MIN(space.rlim_cur / ADDRESS_SPACE_FOR_THREAD, (rlim_t)MIN(usable, most_threads));
}

void keep_to_one_thread(void) {
    most_threads = 1;
}

void await_turn(void) {
    Tasks *tasks = current_tasks;
    if (!tasks)
        return;
    pthread_mutex_lock(&tasks->lock);
    while (tasks->turn < current_number)
        pthread_cond_wait(&tasks->turn_moved, &tasks->lock);
    pthread_mutex_unlock(&tasks->lock);
}

static void do_task(Tasks *tasks, guint number) {
    current_tasks = tasks;
    current_number = number;
    hold_messages();
    tasks->task(number, tasks->context);
    if (holds_any_message())
        await_turn();
    release_messages();
    current_tasks = NULL;
}

static void take_tasks(void *argument) {
    Tasks *tasks = argument;
    pthread_mutex_lock(&tasks->lock);
    while (tasks->started < tasks->count) {
        guint number = tasks->started++;
        pthread_mutex_unlock(&tasks->lock);
        do_task(tasks, number);
        pthread_mutex_lock(&tasks->lock);
        tasks->has_ended[number] = true;
        while (tasks->turn < tasks->count && tasks->has_ended[tasks->turn])
            tasks->turn++;
        pthread_cond_broadcast(&tasks->turn_moved);
    }
    pthread_mutex_unlock(&tasks->lock);
}

void run_side_by_side(Task *task, void *context, guint count) {
    if (current_tasks) {
        for (guint number = 0; number < count; number++)
            task(number, context);
        return;
    }
    g_autofree bool *has_ended = g_new0(bool, count);
    Tasks tasks = {.task = task,
                   .context = context,
                   .count = count,
                   .has_ended = has_ended,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_moved = PTHREAD_COND_INITIALIZER};
    Thread others[MOST_THREADS];
    int started = 0;
    for (int wanted = MIN((int)count, affordable_threads()) - 1; started < wanted; started++) {
        others[started] = (Thread){.work = take_tasks, .argument = &tasks, .stack_size = LARGEST_STACK};
        if (!start(&others[started]))
            break;
    }
    take_tasks(&tasks);
    while (started-- > 0)
        pthread_join(others[started].handle, NULL);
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

// Threads with large stacks: Clang and the passes recurse over the user's trees, and generated sources nest
// deeply. Only the pages that are used take memory.
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef void Routine(void *argument);

// Runs the work on one such thread, and waits for it. Reports an error if none can start.
void run_on_large_stack(Routine *work, void *argument);

typedef void Task(guint number, void *context);

// Does the tasks from 0 to `count`, on as many threads as there are cores and memory for. Their messages are
// held, and appear in the tasks' order. A task may change only what is its own. Within a task, it is a plain
// loop.
void run_side_by_side(Task *task, void *context, guint count);
// For runs that print or record as they go: from now on, one task follows another.
void keep_to_one_thread(void);
// Within a task, returns once all earlier ones have ended. From then on it may change what tasks share, if
// the others leave that alone until their turn.
void await_turn(void);

// Whether this thread has used so much of its large stack that it should go no deeper.
bool is_stack_low(void);
// Whether a fault at the address means that it went too deep. A signal handler may ask.
bool is_past_stack(const void *address);

G_END_DECLS

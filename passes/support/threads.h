// Threads with large stacks: Clang and the passes recurse over the user's trees, and generated sources nest
// deeply. Only the pages that are used take memory.
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef void Work(void *argument);

// Runs the work on one such thread, and waits for it. Reports an error if none can start.
void run_on_large_stack(Work *work, void *argument);

// Runs it on this thread, and on as many more as there is memory for, up to `most` in all.
void run_side_by_side(Work *work, void *argument, int most);

// Whether this thread has used so much of its large stack that it should go no deeper.
bool is_stack_low(void);
// Whether a fault at the address means that it went too deep. A signal handler may ask.
bool is_past_stack(const void *address);

G_END_DECLS

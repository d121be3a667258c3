// Messages to the user, in the compilers' form: `file:line:column: error: text`, the line, a caret.
// A message that was given before is dropped, with its notes: one routine may lie below many regions.
#pragma once

#include "ir/ir.h"

G_BEGIN_DECLS

enum { STATUS_INPUT_ERROR = 1, STATUS_WRONG_CALL = 2, STATUS_INTERNAL_ERROR = 3 };

// A location without a file gives `hybridc: error: text`.
void report_error(Location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
// The result is right, but far slower than the author expects.
void report_warning(Location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
// A choice of the translator's that the author may want to know.
void report_remark(Location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Belongs to the message before it.
void report_note(Location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Says that `text` in place of the `length` bytes there, on one line, mends the message or note before it.
void report_fix(Location location, int length, const char *text);
// While this thread holds its messages, only its own errors count.
int error_count(void);

// Also prints each fix in the form that editors read.
void use_parseable_fixes(void);

// Threads that work side by side keep their messages back, and release them in an order that does not depend
// on their speed. Between these two calls a thread's messages are not printed.
void hold_messages(void);
bool holds_any_message(void);
// One thread at a time may do this, or report without holding.
void release_messages(void);
// The same, but they are never printed or counted.
void drop_messages(void);

// Ends the run after an error that is too costly to go on from. No output has been written by then.
G_NORETURN void give_up(void);

// A fault of the translator's, not of the input. Exits.
G_NORETURN void internal_error(Location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Sets the lines that follow it, which say what to send. They must last.
void set_fault_advice(const char *lines);

G_END_DECLS

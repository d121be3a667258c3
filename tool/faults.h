// Tells the user that a crash is ours and what to send, or that memory ran out.
#pragma once

// Takes the command line, which ends in NULL.
void catch_faults(char **words);

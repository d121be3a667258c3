// The passes from the optimiser on. They take a few kernels at a time, and keep only their text.
#pragma once

#include "ir/ir.h"

// Gives each KernelFile its text. The layouts must be chosen. `runs` lists each Run of the program.
void write_kernel_files(GPtrArray *files, GPtrArray *runs);

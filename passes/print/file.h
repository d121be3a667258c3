// The generated file of one unit: for each region its device functions, its kernels and its host function.
#pragma once

#include "merge/merge.h"
#include "print/printer.h"

// file.c. A file takes each region in turn: first all its kernels, and then the region itself.
Printer *open_kernel_file(void);
void print_forms(Printer *printer, const Region *region, const Kernel *kernel);
void print_cpu_form(Printer *printer, const Kernel *form);
// `start` is the length that the text had before its kernels. `compared` is for the CPU.
void print_region(Printer *printer, Region *region, gsize start, GPtrArray *compared);
// `regions` lists each Region of the unit, and `runs` each Run of the program.
const char *close_kernel_file(Printer *printer, GPtrArray *regions, GPtrArray *runs);

// deferral.c
void print_replay_prototype(Printer *printer, const Region *region);
void print_deferral(Printer *printer, const Region *region);
void print_replay(Printer *printer, const Region *region);
void print_run(Printer *printer, const Run *run);

// kernels.c
void print_clone(Printer *printer, Function *clone);
void print_kernel(Printer *printer, const Region *region, const Kernel *kernel);
void print_thread_function(Printer *printer, const Kernel *form);
// Printer.print_launch, whose context is the Region.
void print_launch(Printer *printer, Node *launch);

// cpu_function.c: `compared` lists each View that the launch must find apart from the others.
void print_cpu_function(Printer *printer, Region *region, GPtrArray *compared);

// host_function.c
void print_host_function(Printer *printer, Region *region);
// The parts of it that the CPU shares.
// `names` are those that the function's own text declares, and end with NULL.
guint open_region_function(Printer *printer, const Region *region, const char *const *names);
void close_region_function(Printer *printer, guint scope);
void print_tables(Printer *printer, const Region *region);
void print_pointers(Printer *printer, const Region *region);
// As the initializer of a HybridcSite.
const char *site_text(Location location, const char *text);
// Whether any form of any kernel mentions the variable.
bool kernels_mention(const Region *region, const Variable *variable);

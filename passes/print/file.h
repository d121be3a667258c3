// The generated file of one unit: for each region its device functions, its kernels and its host function.
#pragma once

#include "merge/merge.h"
#include "print/printer.h"

// file.c. `regions` lists each Region of the unit, and `runs` each Run of the program.
const char *kernel_file_text(GPtrArray *regions, GPtrArray *runs);

// deferral.c
void print_replay_prototype(Printer *printer, const Region *region);
void print_deferral(Printer *printer, const Region *region);
void print_replay(Printer *printer, const Region *region);
void print_run(Printer *printer, const Run *run);

// kernels.c
void print_clone(Printer *printer, Function *clone);
void print_kernels(Printer *printer, const Region *region);
// Printer.print_launch, whose context is the Region.
void print_launch(Printer *printer, Node *launch);

// host_function.c
void print_host_function(Printer *printer, Region *region);
// As the initializer of a HybridcSite.
const char *site_text(Location location, const char *text);
// Whether any form of any kernel mentions the variable.
bool kernels_mention(const Region *region, const Variable *variable);

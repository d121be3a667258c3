// The Makefile of the output folder.
#pragma once

#include "project.h"

// Adds it, and the stamps that it names, to a list of OutputFile.
void add_makefile(const Project *project, GPtrArray *files);

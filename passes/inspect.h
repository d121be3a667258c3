// Checks and prints trees between the passes, as the options ask.
#pragma once

#include "kernels/kernel.h"

bool dumps(const Options *options, const char *pass);
void inspect_region(const Region *region, const char *pass);
void inspect_form(const Region *region, const Kernel *form, const char *pass);

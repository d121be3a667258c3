// A translation replaces this file by one with its own values, and CMake defines them.
#pragma once

#ifndef TARGET_NAME
#define TARGET_NAME "the target"
#define GIVEN_TOLERANCE ""
#endif

// A translation replaces this file by one with its own values.
#pragma once

#define TARGET_NAME "the target"
#define GIVEN_TOLERANCE ""

// The input is a tuning file.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    write_input("input.tuning", data, size);
    read_options((char *[]){"--tuning=input.tuning", NULL});
    return 0;
}

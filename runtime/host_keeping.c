// For targets without a device, where all data is always on the host.
#include "include/hybridc_keep.h"

void hybridc_keep(const void *array, size_t bytes) {
    (void)array;
    (void)bytes;
}

void hybridc_stop_keeping(const void *array) {
    (void)array;
}

void hybridc_keep_library_data(int is_on) {
    (void)is_on;
}

void hybridc_will_read(const void *part, size_t bytes) {
    (void)part;
    (void)bytes;
}

void hybridc_will_write(const void *part, size_t bytes) {
    (void)part;
    (void)bytes;
}

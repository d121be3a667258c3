/* For untranslated code that calls a translated library: keeps data on the device between calls. Each
   function does nothing on the `openmp` and `serial` targets. */
#ifndef HYBRIDC_KEEP_H
#define HYBRIDC_KEEP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now on, a library's functions may return while only the device has this array's values. */
void hybridc_keep(const void *array, size_t bytes);

/* Makes the host's copy current, and ends the keeping. Call it before the array is freed or goes out of
 * scope. */
void hybridc_stop_keeping(const void *array);

/* While on, the same holds for all that libraries define or allocate. Switching it off makes the host's
 * copies current. */
void hybridc_keep_library_data(int is_on);

/* Call one of these before touching a part of kept data. Each holds until the next call of a library. */
void hybridc_will_read(const void *part, size_t bytes);
void hybridc_will_write(const void *part, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif

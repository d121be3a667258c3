// Regions that wait to be merged. Between hybridc_start_deferring and hybridc_stop_deferring the host
// touches no mirrored memory, and each region leaves its values here in place of running.
#ifndef HYBRIDC_DEFERRAL_H
#define HYBRIDC_DEFERRAL_H

#include "hybridc_records.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Runs a region with the values that it left.
typedef void HybridcReplay(const HybridcValue *values);

// Room for the region's values; NULL if it must run now.
HybridcValue *hybridc_defer(HybridcReplay *replay, int count);

// Returns false if an enclosing stretch goes on, and will launch the regions, or if none has waited.
bool hybridc_stop_deferring(void);

// These count the regions of the latest stretch from 0.
const HybridcValue *hybridc_deferred(int region);
void hybridc_replay(int first, int last);

#ifdef __cplusplus
}
#endif

#endif

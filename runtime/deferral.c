#include "hybridc_deferral.h"

#include "hybridc.h"
#include "lists.h"

typedef struct {
    HybridcReplay *replay;
    size_t first_value;
} Deferred;

static _Thread_local LIST(Deferred) regions;
static _Thread_local LIST(HybridcValue) values;
static _Thread_local int depth;

void hybridc_start_deferring(void) {
    if (depth++ == 0)
        regions.count = values.count = 0;
}

bool hybridc_stop_deferring(void) {
    return --depth == 0 && regions.count > 0;
}

HybridcValue *hybridc_defer(HybridcReplay *replay, int count) {
    if (depth == 0)
        return NULL;
    APPEND(regions, (Deferred){replay, values.count});
    for (int n = 0; n < count; n++)
        APPEND(values, (HybridcValue){0});
    return LIST_END(values) - count;
}

const HybridcValue *hybridc_deferred(int region) {
    return values.items + regions.items[region].first_value;
}

void hybridc_replay(int first, int last) {
    for (int n = first; n <= last; n++)
        regions.items[n].replay(hybridc_deferred(n));
}

void hybridc_replay_all(void) {
    if (hybridc_stop_deferring())
        hybridc_replay(0, (int)regions.count - 1);
}

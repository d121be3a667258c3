// Takes a tally's ledgers to the device and back.
#include "hybridc_region.h"
#include "reproducible_tally.h"

void *hybridc_lend_ledgers(void *opened) {
    const Tally *tally = opened;
    return hybridc_result(tally->cells, (tally->cell_count + 1) * sizeof *tally->cells);
}

void hybridc_return_ledgers(void *opened) {
    const Tally *tally = opened;
    if (tally->size > 0)
        hybridc_write(tally->target, tally->size);
    hybridc_close_tally(opened);
}

// The arrays of the running region.
#pragma once

#include "requests.h"

void hybridc_start_binding(HybridcRegion *starting);
void hybridc_end_binding(void);

// Before a launch: takes back what the host has claimed since the arrays were bound.
void hybridc_renew_binding(void);

// NULL if nothing is bound. The allocations and mirrors may be gone, if the host has freed them since.
const Requests *hybridc_bound_requests(void);

// Why the region that is running takes its general form; NULL if it does not, or there is no profile.
const GeneralRecord *hybridc_running_general(void);

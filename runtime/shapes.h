// The extents that `domainDependant` has stated for memory which nobody registered.
#pragma once

#include "ranges.h"

// Nobody tells when such memory is freed, so these only grow, and may cover what has since become another's.
// That costs longer copies and nothing else: see Allocation.snapshot.
extern RangeSet hybridc_stated;

// Whether a shape was stated for memory of that object.
bool hybridc_has_shapes(long object);

// Where this process stands in a parallel job, by what its launcher put in the environment. That is known
// before MPI starts, and needs no MPI.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Its rank in the job; -1 if it is alone.
int hybridc_job_rank(void);

// Its rank among those on its node; 0 if it is alone.
int hybridc_node_rank(void);

#ifdef __cplusplus
}
#endif

#include "ranks.h"

#include <limits.h>
#include <stdlib.h>

// The names of variables.
typedef struct {
    const char *size, *rank, *node_rank;
} Launcher;

// Slurm is last, since an mpirun within its job passes on the variables of its daemons.
static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID"}, // Hydra, of MPICH and Intel MPI
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID"},
};

// Negative unless it is set to a count.
static int number_in(const char *name) {
    const char *text = getenv(name);
    char *end;
    long number = text && *text ? strtol(text, &end, 10) : -1;
    return number >= 0 && number <= INT_MAX && !*end ? (int)number : -1;
}

#define FOR_EACH_LAUNCHER(launcher)                                                                          \
    for (const Launcher *launcher = launchers; launcher < launchers + sizeof launchers / sizeof *launchers;  \
         launcher++)

int hybridc_job_rank(void) {
    FOR_EACH_LAUNCHER(launcher)
        if (number_in(launcher->size) >= 0)
            return number_in(launcher->size) > 1 ? number_in(launcher->rank) : -1;
    return -1;
}

int hybridc_node_rank(void) {
    FOR_EACH_LAUNCHER(launcher)
        if (number_in(launcher->node_rank) >= 0)
            return number_in(launcher->node_rank);
    return 0;
}

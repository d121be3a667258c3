// The command line.
#include "options.h"

#include "decomposition.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Columns live on the stack, which bounds their length.
enum { LEAST_NZ = 4, MOST_NZ = 4096, MOST_ACROSS = 1000000 };

static const char USAGE[] =
    "usage: weather --case density-current|thermal|supercell\n"
    "               [--size NX NY NZ] [--steps N] [--dt SECONDS] [--output FILE.nc]\n";

static void print_help(void) {
    printf("%s\n", USAGE);
    for (int n = 0; n < NCASES; n++)
        printf("  %-16s %s: %d x %d x %d cells, %g s\n", CASES[n].name, CASES[n].title, CASES[n].nx,
               CASES[n].ny, CASES[n].nz, CASES[n].duration);
    printf("\n"
           "  --size    Divide the case's domain into these cells. The time step follows.\n"
           "  --steps   Stop after N steps, and not at the end of the case.\n"
           "  --dt      Use this time step.\n"
           "  --output  Write the weather to a NetCDF file as it develops.\n");
}

static _Noreturn void wrong_call(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (is_first_rank()) {
        fprintf(stderr, "weather: error: ");
        vfprintf(stderr, format, arguments);
        fprintf(stderr, "\n%s", USAGE);
    }
    va_end(arguments);
    end_ranks();
    exit(2);
}

static int read_integer(const char *name, const char *text, int least, int most) {
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end != '\0' || value < least || value > most)
        wrong_call("%s must be a whole number from %d to %d, not '%s'", name, least, most, text);
    return (int)value;
}

static double read_time_step(const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (*end != '\0' || !(value >= 1e-4 && value <= 600))
        wrong_call("--dt must be a number of seconds from 0.0001 to 600, not '%s'", text);
    return value;
}

// Steps *position over the values of the option that stands there, and returns them.
static char **take_values(int argc, char **argv, int *position, int count, const char *wanted) {
    char **values = &argv[*position + 1];
    for (int n = 0; n < count; n++)
        if (*position + 1 + n >= argc || strncmp(values[n], "--", 2) == 0)
            wrong_call("%s needs %s", argv[*position], wanted);
    *position += count;
    return values;
}

// nx is 0 if no size was given.
static void complete(Options *options, int nx, int ny, int nz) {
    const Case *setup = options->setup;
    if (!setup)
        wrong_call("no --case is given");
    options->grid = nx > 0 ? case_grid(setup, nx, ny, nz) : case_grid(setup, setup->nx, setup->ny, setup->nz);
    const Grid *g = &options->grid;
    if (!take_own_part(&options->grid))
        wrong_call("%d x %d columns cannot be divided among %d ranks in parts at least %d cells wide; use "
                   "fewer ranks or a larger --size",
                   g->nx, g->ny, count_ranks(), NARROWEST_PART);
    double most_cells = (double)g->ni * g->nj * g->nk;
    take_greatest(&most_cells, 1);
    if (most_cells > INT_MAX)
        wrong_call("--size gives more than %d cells, with the halo", INT_MAX);
    if (options->dt == 0)
        options->dt = case_time_step(setup, g);
    if (options->steps < 0)
        options->steps = (int)fmin(ceil(setup->duration / options->dt - 1e-6), INT_MAX);
}

Options read_options(int argc, char **argv) {
    Options options = {.steps = -1};
    int nx = 0, ny = 0, nz = 0;
    for (int n = 1; n < argc; n++) {
        if (strcmp(argv[n], "--help") == 0) {
            if (is_first_rank())
                print_help();
            end_ranks();
            exit(0);
        } else if (strcmp(argv[n], "--case") == 0) {
            const char *name = *take_values(argc, argv, &n, 1, "a name");
            options.setup = find_case(name);
            if (!options.setup)
                wrong_call("there is no case '%s'", name);
        } else if (strcmp(argv[n], "--size") == 0) {
            char **values = take_values(argc, argv, &n, 3, "three numbers, NX NY NZ");
            nx = read_integer("NX", values[0], 1, MOST_ACROSS);
            ny = read_integer("NY", values[1], 1, MOST_ACROSS);
            nz = read_integer("NZ", values[2], LEAST_NZ, MOST_NZ);
        } else if (strcmp(argv[n], "--steps") == 0) {
            options.steps = read_integer("--steps", *take_values(argc, argv, &n, 1, "a number"), 0, INT_MAX);
        } else if (strcmp(argv[n], "--dt") == 0) {
            options.dt = read_time_step(*take_values(argc, argv, &n, 1, "a number of seconds"));
        } else if (strcmp(argv[n], "--output") == 0) {
            options.output = *take_values(argc, argv, &n, 1, "a file name");
        } else {
            wrong_call("unknown option '%s'", argv[n]);
        }
    }
    complete(&options, nx, ny, nz);
    return options;
}

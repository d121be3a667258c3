// Three standard experiments. docs/weather.md gives their sources and their known results.
#include "cases.h"

#include "air.h"

#include <string.h>

double level_vapour(Level level, double p) {
    return fmin(level.humidity * saturation_ratio(level.theta * exner_function(p), p), level.most_vapour);
}

static Level neutral(double z) {
    (void)z;
    return (Level){.theta = 300};
}

// The sounding of Weisman and Klemp (1982), with the wind of WRF's supercell case: a quarter circle on the
// hodograph and then straight shear, as seen by an observer who follows the storms.
static Level weisman_klemp(double z) {
    const double tropopause = 12e3, theta_tropopause = 343, t_tropopause = 213;
    Level level = {.most_vapour = 0.014};
    if (z <= tropopause) {
        double shape = pow(z / tropopause, 1.25);
        level.theta = 300 + (theta_tropopause - 300) * shape;
        level.humidity = 1 - 0.75 * shape;
    } else {
        level.theta = theta_tropopause * exp(GRAVITY * (z - tropopause) / (CP * t_tropopause));
        level.humidity = 0.25;
    }

    const double turn_top = 2300, shear_top = 7000, radius = 8.5, shear = 5.6915e-3;
    double angle = 0.5 * PI * fmin(z / turn_top, 1);
    level.u = 0.4 - radius * cos(angle) + shear * fmax(fmin(z, shear_top) - turn_top, 0);
    level.v = -5 + radius * sin(angle);
    return level;
}

// clang-format off
const Case CASES[NCASES] = {
    {
        .name = "density-current",
        .title = "Density current (Straka et al. 1993)",
        .nx = 256, .ny = 1, .nz = 64,
        .length = 25600, .height = 6400,
        .x_boundary = WALL, .y_boundary = PERIODIC,
        .dt = 1, .duration = 900, .output_interval = 100,
        .sounding = neutral,
        .bubble = {.excess = -15, .of_temperature = true, .z = 3000, .radius = 4000, .half_depth = 2000},
        .diffusivity = 75,
        .has_front = true,
    },
    {
        .name = "thermal",
        .title = "Dry thermal (Bryan and Fritsch 2002)",
        .nx = 200, .ny = 1, .nz = 100,
        .length = 20e3, .height = 10e3,
        .x_boundary = WALL, .y_boundary = PERIODIC,
        .dt = 2, .duration = 1000, .output_interval = 100,
        .sounding = neutral,
        .bubble = {.excess = 2, .x = 10e3, .z = 2000, .radius = 2000, .half_depth = 2000},
    },
    {
        .name = "supercell",
        .title = "Splitting supercell (Weisman and Klemp 1982)",
        .nx = 42, .ny = 42, .nz = 40,
        .length = 84e3, .width = 84e3, .height = 20e3,
        .x_boundary = PERIODIC, .y_boundary = PERIODIC,
        .dt = 10, .duration = 3600, .output_interval = 600,
        .sounding = weisman_klemp,
        .bubble = {.excess = 3, .x = 42e3, .y = 42e3, .z = 1500, .radius = 10e3, .half_depth = 1500},
        .diffusivity = 500,
        .sponge_depth = 5000, .sponge_rate = 0.003,
        .has_physics = true,
    },
};
// clang-format on

const Case *find_case(const char *name) {
    for (int n = 0; n < NCASES; n++)
        if (strcmp(CASES[n].name, name) == 0)
            return &CASES[n];
    return NULL;
}

Grid case_grid(const Case *c, int nx, int ny, int nz) {
    return (Grid){
        .nx = nx,
        .ny = ny,
        .nz = nz,
        .ni = nx + 2 * HALO,
        .nj = ny + 2 * HALO,
        .nk = nz + 1,
        .dx = c->length / nx,
        .dy = c->width > 0 ? c->width / ny : c->length / nx,
        .dz = c->height / nz,
        .west = c->x_boundary,
        .east = c->x_boundary,
        .south = c->y_boundary,
        .north = c->y_boundary,
        .all_nx = nx,
        .all_ny = ny,
    };
}

double case_time_step(const Case *c, const Grid *g) {
    Grid usual = case_grid(c, c->nx, c->ny, c->nz);
    double coarsening = fmin(fmin(g->dx / usual.dx, g->dy / usual.dy), g->dz / usual.dz);
    // Buoyancy and the physics limit the step of a coarse grid, and diffusion that of a fine one.
    double dt = c->dt * fmin(coarsening, 2);
    double diffusion = c->diffusivity * (1 / (g->dx * g->dx) + 1 / (g->dy * g->dy) + 1 / (g->dz * g->dz));
    if (diffusion * dt > 0.2)
        dt = 0.2 / diffusion;
    return c->output_interval / ceil(c->output_interval / dt - 1e-9);
}

double bubble_theta(const Case *c, double x, double y, double z, double exner) {
    const Bubble *b = &c->bubble;
    double across = hypot(x - b->x, c->width > 0 ? y - b->y : 0);
    double distance = hypot(across / b->radius, (z - b->z) / b->half_depth);
    if (distance >= 1)
        return 0;
    double excess = b->excess * 0.5 * (1 + cos(PI * distance));
    return b->of_temperature ? excess / exner : excess;
}

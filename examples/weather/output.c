// Writes the weather as CF NetCDF, in single precision and in the customary order (time, z, y, x).
#include "output.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_NETCDF

#include <netcdf.h>
#include <string.h>

typedef enum { ON_HEIGHTS, ON_PRESSURES, ON_MAP } Layout;

typedef struct {
    const char *name, *units, *long_name, *standard_name; // the last may be null
    Layout layout;
} Variable;

static void must(const Output *output, int status) {
    if (status != NC_NOERR) {
        fprintf(stderr, "weather: error: cannot write '%s': %s\n", output->path, nc_strerror(status));
        exit(1);
    }
}

static void set_text(const Output *output, int id, const char *name, const char *text) {
    if (text)
        must(output, nc_put_att_text(output->file, id, name, strlen(text), text));
}

static int dimension(const Output *output, const char *name) {
    int id;
    must(output, nc_inq_dimid(output->file, name, &id));
    return id;
}

static int define(const Output *output, const Variable *v, nc_type type, int rank, const int dimensions[]) {
    int id;
    must(output, nc_def_var(output->file, v->name, type, rank, dimensions, &id));
    set_text(output, id, "units", v->units);
    set_text(output, id, "long_name", v->long_name);
    set_text(output, id, "standard_name", v->standard_name);
    return id;
}

static int define_axis(const Output *output, const char *name, size_t length, const char *axis,
                       const char *units, const char *long_name, const char *standard_name) {
    int along;
    must(output, nc_def_dim(output->file, name, length, &along));
    Variable v = {.name = name, .units = units, .long_name = long_name, .standard_name = standard_name};
    int id = define(output, &v, NC_DOUBLE, 1, &along);
    set_text(output, id, "axis", axis);
    return id;
}

static void put_centres(const Output *output, int id, size_t count, double spacing) {
    for (size_t n = 0; n < count; n++) {
        double position = (n + 0.5) * spacing;
        must(output, nc_put_var1_double(output->file, id, &n, &position));
    }
}

Output open_output(const char *path, const Model *m) {
    const Grid *g = &m->grid;
    Output output = {.path = path};
    if (!is_first_rank())
        return output;
    must(&output, nc_create(path, NC_CLOBBER | NC_64BIT_OFFSET, &output.file));
    set_text(&output, NC_GLOBAL, "Conventions", "CF-1.8");
    set_text(&output, NC_GLOBAL, "title", m->setup->title);
    set_text(&output, NC_GLOBAL, "source", "The reference weather model of Hybrid C");

    int time =
        define_axis(&output, "time", NC_UNLIMITED, "T", "seconds since 2000-03-20 15:00:00", "time", "time");
    int level = define_axis(&output, "level", NPRESSURES, "Z", "Pa", "pressure", "air_pressure");
    int z = define_axis(&output, "z", g->nz, "Z", "m", "height", "height");
    int y = define_axis(&output, "y", g->all_ny, "Y", "m", "distance north", "projection_y_coordinate");
    int x = define_axis(&output, "x", g->all_nx, "X", "m", "distance east", "projection_x_coordinate");
    set_text(&output, time, "calendar", "standard");
    set_text(&output, level, "positive", "down");
    set_text(&output, z, "positive", "up");
    must(&output, nc_enddef(output.file));

    must(&output, nc_put_var_double(output.file, level, PRESSURES));
    put_centres(&output, z, g->nz, g->dz);
    put_centres(&output, y, g->all_ny, g->dy);
    put_centres(&output, x, g->all_nx, g->dx);
    return output;
}

// Defines the variable when it is first written.
static int variable_id(const Output *output, const Variable *v) {
    int id;
    if (nc_inq_varid(output->file, v->name, &id) == NC_NOERR)
        return id;
    int dimensions[4], rank = 0;
    dimensions[rank++] = dimension(output, "time");
    if (v->layout != ON_MAP)
        dimensions[rank++] = dimension(output, v->layout == ON_HEIGHTS ? "z" : "level");
    dimensions[rank++] = dimension(output, "y");
    dimensions[rank++] = dimension(output, "x");

    must(output, nc_redef(output->file));
    id = define(output, v, NC_FLOAT, rank, dimensions);
    const float missing = MISSING;
    if (v->layout == ON_PRESSURES)
        must(output, nc_put_att_float(output->file, id, "_FillValue", NC_FLOAT, 1, &missing));
    must(output, nc_enddef(output->file));
    return id;
}

static void put_level(const Output *output, const Grid *g, const Variable *v, int k, const float *values) {
    size_t start[] = {output->frames, k, 0, 0};
    size_t volume[] = {1, 1, g->all_ny, g->all_nx}, map[] = {1, g->all_ny, g->all_nx};
    must(output, nc_put_vara_float(output->file, variable_id(output, v), start,
                                   v->layout == ON_MAP ? map : volume, values));
}

// A level at a time, so that the first rank needs no room for a whole field.
static void put(const Output *output, const Grid *g, const double *values, Variable v) {
    int levels = v.layout == ON_HEIGHTS ? g->nz : v.layout == ON_PRESSURES ? NPRESSURES : 1;
    float(*frame)[g->ny][g->nx] = malloc(levels * sizeof *frame);
    if (!frame)
        must(output, NC_ENOMEM);
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < levels; k++)
                frame[k][j][i] = values[v.layout == ON_HEIGHTS ? AT(i, j, k) : STACK(i, j, levels) + k];

    for (int k = 0; k < levels; k++) {
        const float *whole = gather_map(g, frame[k], sizeof *whole);
        if (whole)
            put_level(output, g, &v, k, whole);
    }
    free(frame);
}

static void put_flow(const Output *output, const Grid *g, const Products *p) {
    put(output, g, p->u, (Variable){"u", "m s-1", "wind towards the east", "x_wind", ON_HEIGHTS});
    put(output, g, p->v, (Variable){"v", "m s-1", "wind towards the north", "y_wind", ON_HEIGHTS});
    put(output, g, p->w, (Variable){"w", "m s-1", "upward wind", "upward_air_velocity", ON_HEIGHTS});
    put(output, g, p->p, (Variable){"p", "Pa", "pressure", "air_pressure", ON_HEIGHTS});
    put(output, g, p->theta,
        (Variable){"theta", "K", "potential temperature", "air_potential_temperature", ON_HEIGHTS});
    put(output, g, p->theta_excess,
        (Variable){"theta_excess", "K", "potential temperature less that of the base state", NULL,
                   ON_HEIGHTS});
    put(output, g, p->level_height,
        (Variable){"level_height", "m", "height of the pressure level", "geopotential_height", ON_PRESSURES});
    put(output, g, p->level_t,
        (Variable){"level_t", "K", "temperature at the pressure level", "air_temperature", ON_PRESSURES});
}

static void put_weather(const Output *output, const Model *m, const Products *p) {
    const Grid *g = &m->grid;
    put(output, g, m->derived.q[VAPOUR],
        (Variable){"qv", "kg kg-1", "vapour", "humidity_mixing_ratio", ON_HEIGHTS});
    put(output, g, m->derived.q[CLOUD],
        (Variable){"qc", "kg kg-1", "cloud water", "cloud_liquid_water_mixing_ratio", ON_HEIGHTS});
    put(output, g, m->derived.q[RAIN], (Variable){"qr", "kg kg-1", "rain water", NULL, ON_HEIGHTS});
    put(output, g, m->ground.rain,
        (Variable){"rain", "kg m-2", "rain since the start", "rainfall_amount", ON_MAP});
    put(output, g, m->radiation.outgoing,
        (Variable){"outgoing", "W m-2", "longwave flux through the lid, 0 before the first step", NULL,
                   ON_MAP});
    put(output, g, p->cape,
        (Variable){"cape", "J kg-1", "CAPE of the lowest level's air",
                   "atmosphere_convective_available_potential_energy", ON_MAP});
    put(output, g, p->cin,
        (Variable){"cin", "J kg-1", "CIN of the lowest level's air", "atmosphere_convective_inhibition",
                   ON_MAP});
    put(output, g, p->heat_index,
        (Variable){"heat_index", "K", "heat index at the lowest level", "heat_index_of_air_temperature",
                   ON_MAP});
}

void write_frame(Output *output, const Model *m, const Products *products) {
    put_flow(output, &m->grid, products);
    if (m->setup->has_physics)
        put_weather(output, m, products);
    if (!is_first_rank())
        return;

    int id;
    size_t frame = output->frames++;
    double time = m->step * m->dt;
    must(output, nc_inq_varid(output->file, "time", &id));
    must(output, nc_put_var1_double(output->file, id, &frame, &time));
    must(output, nc_sync(output->file));
}

void close_output(Output *output) {
    if (is_first_rank())
        must(output, nc_close(output->file));
}

#else

static _Noreturn void refuse(const char *path) {
    if (is_first_rank())
        fprintf(stderr,
                "weather: error: cannot write '%s': this build has no NetCDF; build with -DHAVE_NETCDF "
                "-lnetcdf\n",
                path);
    end_ranks();
    exit(2);
}

Output open_output(const char *path, const Model *m) {
    (void)m;
    refuse(path);
}

void write_frame(Output *output, const Model *m, const Products *products) {
    (void)m;
    (void)products;
    refuse(output->path);
}

void close_output(Output *output) {
    refuse(output->path);
}

#endif

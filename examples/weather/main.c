// A small cloud-resolving model. docs/weather.md describes it.
#include "diagnostics.h"
#include "options.h"
#include "output.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

// The advection is stable up to 1.43. A run can survive a little more in a few cells, but not this.
#define HOPELESS_COURANT 3.0

static double clock_ms(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void show_progress(const Model *m, int steps, Peaks peaks) {
    fprintf(stderr, "\rstep %d of %d, %.0f s, wind up to %.1f m/s, CFL %.2f\033[K", m->step, steps,
            m->step * m->dt, peaks.wind, peaks.courant);
}

static void report_instability(const Model *m, double courant) {
    const Grid *g = &m->grid;
    Cell cell = find_courant(m, courant);
    if (!is_first_rank())
        return;
    fprintf(stderr,
            "weather: error: unstable at step %d (%g s) in cell i=%d j=%d k=%d (x=%g m, y=%g m, z=%g m): ",
            m->step, m->step * m->dt, cell.i, cell.j, cell.k, (cell.i + 0.5) * g->dx, (cell.j + 0.5) * g->dy,
            (cell.k + 0.5) * g->dz);
    if (isfinite(courant))
        fprintf(stderr, "the CFL number is %.3g", courant);
    else
        fprintf(stderr, "the state is no longer physical");
    fprintf(stderr, "; try a --dt below %g\n", m->dt);
}

static void record(Output *output, Model *m, Products *products) {
    make_products(m, products);
    write_frame(output, m, products);
}

// Returns whether the run stayed stable. *ms_per_step leaves out the output, and the first step if there are
// more, since that one also starts a GPU and fills its memory.
static bool run(Model *m, const Options *options, Products *products, double *ms_per_step) {
    const int steps_per_frame = (int)fmax(round(m->setup->output_interval / m->dt), 1);
    const int untimed = options->steps > 1;
    const bool on_terminal = is_first_rank() && isatty(STDERR_FILENO);
    Output output = {0};
    if (options->output) {
        output = open_output(options->output, m);
        record(&output, m, products);
    }

    Peaks peaks = {0, 0};
    double shown = 0;
    *ms_per_step = 0;
    while (m->step < options->steps) {
        double start = clock_ms();
        advance(m);
        peaks = measure_peaks(m);
        double end = clock_ms();
        if (peaks.courant > HOPELESS_COURANT)
            break;
        if (m->step > untimed)
            *ms_per_step += (end - start) / (options->steps - untimed);
        if (on_terminal && end > shown + 100) {
            show_progress(m, options->steps, peaks);
            shown = end;
        }
        if (options->output && (m->step % steps_per_frame == 0 || m->step == options->steps))
            record(&output, m, products);
    }

    if (on_terminal)
        fprintf(stderr, "\r\033[K");
    if (options->output)
        close_output(&output);
    if (peaks.courant > HOPELESS_COURANT)
        report_instability(m, peaks.courant);
    return peaks.courant <= HOPELESS_COURANT;
}

int main(int argc, char **argv) {
    start_ranks();
    const Options options = read_options(argc, argv);
    Model *m = new_model(options.setup, options.grid, options.dt);
    Products products = new_products(&m->grid);
    const Budget initial = measure_budget(m);

    double ms_per_step;
    bool is_stable = run(m, &options, &products, &ms_per_step);
    if (is_stable) {
        make_products(m, &products);
        print_checks(m, &products, initial);
        if (is_first_rank())
            printf("ms_per_step %.4f\n", ms_per_step);
    }
    free_products(&products);
    free_model(m);
    end_ranks();
    return is_stable ? 0 : 1;
}

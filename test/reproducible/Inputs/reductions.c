// Reductions whose terms span so many magnitudes that any change of order shows. With an argument, it
// prints each result's bits, and adds those that the serial build rounds away.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 37, NY = 11, NZ = 5, POINTS = 8, BINS = 2000 };

typedef struct {
    double mass, *profile;
    int count;
} Budget;

static double field[NY][NX][NZ], rows[NY], histogram[BINS], spectra[NY][NX];
static double overall;
static int shows_bits;

static void show(const char *name, int count, const double *values) {
    printf("%s", name);
    for (int n = 0; n < count; n++)
        printf(shows_bits ? " %a" : " %.4e", values[n]);
    printf("\n");
}

static void accumulate(double *total, double term) {
    *total += term;
}

static void spellings(void) {
    register double plain = 0.1;
    double chain = 0, carried = 0, called = 0, counted = 0, least = 1e300, most = -1e300, zero = -1;
    float narrow = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(+: plain, chain, carried, called, counted, narrow) \
    reduction(min: least) reduction(max: most, zero)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            double partial = carried;
            for (int k = 0; k < NZ; k++) {
                plain -= field[j][i][k];
                partial += field[j][i][k] * 0.3;
            }
            carried = partial;
            chain = chain + field[j][i][0] + field[j][i][1] / 4;
            accumulate(&called, field[j][i][2]);
            counted++;
            narrow += field[j][i][3];
            least = fmin(least, field[j][i][4]);
            if (field[j][i][4] > most)
                most = field[j][i][4];
            zero = fmax(zero, 0 * field[j][i][0]);
        }
    accumulate(&called, 1);
    show("spellings", 9,
         (double[]){plain, chain, carried, called, counted, narrow, least, most,
                    shows_bits ? zero : fabs(zero)});
}

static void arrays(Budget *budget, int nz) {
    double levels[nz], peaks[NZ] = {0};
    for (int k = 0; k < nz; k++)
        levels[k] = k;
#pragma hybrid parallelRegion domName(i, j) reduction(+: budget->mass, budget->count, budget->profile[1:nz - 1]) \
    reduction(+: levels, histogram) reduction(max: peaks)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            for (int k = 1; k < nz; k++) {
                budget->mass += field[j][i][k];
                budget->count++;
                budget->profile[k] += field[j][i][k];
                levels[k] += field[j][i][k - 1];
                histogram[(i * j + k) % 3 * 999] += field[j][i][k];
                peaks[k] = fmax(peaks[k], field[j][i][k]);
            }
    show("budget", 2, (double[]){budget->mass, budget->count});
    show("profile", nz, budget->profile);
    show("levels", nz, levels);
    show("peaks", nz, peaks);
    show("histogram", 4, (double[]){histogram[0], histogram[1], histogram[999], histogram[1998]});
}

// It is a region when the host calls it, and plain loops inside another.
static double row_sum(int j) {
    double sum = 0.5;
#pragma hybrid parallelRegion appliesTo(GPU) domName(n) reduction(+: sum)
    for (int n = 0; n < NX; n++)
        sum += field[j][n][1];
    return sum;
}

static void add_spectrum(const double *column, double *flux) {
#pragma hybrid parallelRegion appliesTo(GPU) domName(i, j, g) reduction(+: flux[0:1])
    for (int g = 0; g < POINTS; g++)
        flux[0] += column[g % NZ] / (g + 1);
}

static void nested(void) {
#pragma hybrid parallelRegion domName(j)
    for (int j = 0; j < NY; j++)
        rows[j] = row_sum(j);
    show("rows", 3, (double[]){rows[0], rows[7], row_sum(7)});
#pragma hybrid parallelRegion appliesTo(CPU) domName(i, j) reduction(+: overall)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            add_spectrum(field[j][i], &spectra[j][i]);
            overall += spectra[j][i];
        }
    show("spectra", 6, spectra[3]);
    show("overall", 1, &overall);
}

// Its scratch must end with the last values written, which on `openmp` takes one thread.
static void on_one_thread(void) {
    double sum = 3, last[2] = {0};
#pragma hybrid parallelRegion domName(i) reduction(+: sum)
    for (int i = 0; i < NX; i++) {
        if (field[0][i][0] > 0)
            last[0] = last[1] = i;
        sum += field[0][i][0];
    }
    show("serial", 2, (double[]){sum, last[1]});
}

static void known_results(void) {
    const double terms[] = {0x1p1023, 1, 0x1p1023, 0x1p-53, -0x1p1023, 0x1p-1074, -0x1p1023};
    double exact = 0, tiny = 0, huge = 0, invalid = 0, factorial = 1, ratio = 1, nothing = 2, untouched = -0.0;
#pragma hybrid parallelRegion domName(n) reduction(+: exact, tiny, huge, invalid, untouched) \
    reduction(*: factorial, ratio, nothing)
    for (int n = 0; n < 7; n++) {
        exact += terms[n];
        tiny -= terms[5];
        huge += fabs(terms[n]);
        invalid += terms[n] * 4;
        if (terms[n] == 2)
            untouched += 1;
        factorial *= -(n + 1);
        ratio /= field[1][n][2];
        nothing *= n - 3;
    }
    show("exact", 7, (double[]){exact, tiny, huge, isnan(invalid) != 0, untouched, factorial, nothing});
    show("ratio", 1, &ratio);
}

int main(int count, char **words) {
    shows_bits = count > 1 && words[1][0];
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            for (int k = 0; k < NZ; k++)
                field[j][i][k] = sin(i * 1.7 + j * k) * exp((i * 7 + j * 3 + k) % 23 * (i % 9 ? 0.1 : -3));
    Budget budget = {1, calloc(NZ, sizeof(double)), 0};
    spellings();
    arrays(&budget, NZ);
    nested();
    on_one_thread();
    if (shows_bits)
        known_results();
    free(budget.profile);
    return 0;
}

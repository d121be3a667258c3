// Bulk microphysics for a block of columns, in the style of operational models: each step of the scheme is a
// short loop over the block, and hands whole arrays to the next.
#ifndef CLOUD_SCHEME_H
#define CLOUD_SCHEME_H

#include "model.h"

static void saturation(int count, int nz, double p[nz][BLOCK_LENGTH], double t[nz][BLOCK_LENGTH],
                       double saturated[nz][BLOCK_LENGTH], double slope[nz][BLOCK_LENGTH]) {
    for (int jk = 0; jk < nz; jk++)
        for (int jl = 0; jl < count; jl++)
            saturated[jk][jl] = EPS * ES0 * exp(ES_A * (t[jk][jl] - T_MELT) / (t[jk][jl] - ES_B)) / p[jk][jl];
    for (int jk = 0; jk < nz; jk++)
        for (int jl = 0; jl < count; jl++)
            slope[jk][jl] =
                saturated[jk][jl] * ES_A * (T_MELT - ES_B) / ((t[jk][jl] - ES_B) * (t[jk][jl] - ES_B));
}

static void cloud_scheme(int count, int nz, double p[nz][BLOCK_LENGTH], double t[nz][BLOCK_LENGTH],
                         double vapour[nz][BLOCK_LENGTH], double q[SPECIES][nz][BLOCK_LENGTH],
                         double fallen[BLOCK_LENGTH]) {
    const double speed[SPECIES] = {0, RAIN_SPEED, SNOW_SPEED},
                 heat[SPECIES] = {LV / CP, LV / CP, (LV + LF) / CP};
    double saturated[nz][BLOCK_LENGTH], slope[nz][BLOCK_LENGTH], flux[SPECIES][nz + 1][BLOCK_LENGTH];
    double source[SPECIES][BLOCK_LENGTH], density[BLOCK_LENGTH], mass[BLOCK_LENGTH], above[BLOCK_LENGTH];

    for (int jk = 0; jk < nz; jk++)
        for (int jl = 0; jl < count; jl++)
            t[jk][jl] -= COOLING * DT;
    for (int jm = 0; jm < SPECIES; jm++)
        for (int jk = 0; jk < nz; jk++)
            for (int jl = 0; jl < count; jl++)
                if (q[jm][jk][jl] < TRACE) {
                    vapour[jk][jl] += q[jm][jk][jl];
                    q[jm][jk][jl] = 0;
                }
    saturation(count, nz, p, t, saturated, slope);
    for (int jm = 0; jm < SPECIES; jm++)
        for (int jl = 0; jl < count; jl++)
            flux[jm][0][jl] = 0;
    for (int jl = 0; jl < count; jl++)
        above[jl] = 0.9 * p[0][jl];

    for (int jk = 0; jk < nz; jk++) {
        for (int jl = 0; jl < count; jl++) {
            density[jl] = p[jk][jl] / (RD * t[jk][jl]);
            mass[jl] = (p[jk][jl] - above[jl]) / GRAVITY;
            above[jl] = p[jk][jl];
        }
        // Condensation, and the evaporation of cloud.
        for (int jl = 0; jl < count; jl++)
            source[CLOUD][jl] = fmax((vapour[jk][jl] - saturated[jk][jl]) / (1 + heat[CLOUD] * slope[jk][jl]),
                                     -q[CLOUD][jk][jl]);
        // The evaporation of what falls.
        for (int jm = RAIN; jm < SPECIES; jm++)
            for (int jl = 0; jl < count; jl++)
                source[jm][jl] =
                    -q[jm][jk][jl] * EVAPORATION * DT * fmax(1 - vapour[jk][jl] / saturated[jk][jl], 0);
        for (int jm = 0; jm < SPECIES; jm++)
            for (int jl = 0; jl < count; jl++) {
                q[jm][jk][jl] += source[jm][jl];
                vapour[jk][jl] -= source[jm][jl];
                t[jk][jl] += heat[jm] * source[jm][jl];
            }
        // Cloud turns into rain or snow, and snow melts.
        for (int jl = 0; jl < count; jl++) {
            const double cloud = q[CLOUD][jk][jl], falling = q[RAIN][jk][jl] + q[SNOW][jk][jl];
            double rate = CONVERSION * cloud * cloud / (cloud * cloud + CRITICAL_CLOUD * CRITICAL_CLOUD);
            if (falling > 0 && cloud > 0)
                rate += COLLECTION * pow(falling, 0.875);
            const double converted = cloud * rate * DT / (1 + rate * DT);
            const double frozen = converted * fmin(fmax((T_MELT - t[jk][jl]) / 20, 0), 1);
            const double melted = q[SNOW][jk][jl] * fmin(MELTING * DT * fmax(t[jk][jl] - T_MELT, 0), 1);
            q[CLOUD][jk][jl] -= converted;
            q[RAIN][jk][jl] += converted - frozen + melted;
            q[SNOW][jk][jl] += frozen - melted;
            t[jk][jl] += LF / CP * (frozen - melted);
        }
        // An implicit fall from the top down is stable for any time step.
        for (int jm = RAIN; jm < SPECIES; jm++)
            for (int jl = 0; jl < count; jl++) {
                const double outflow = speed[jm] * sqrt(density[jl]) * DT;
                q[jm][jk][jl] = (q[jm][jk][jl] * mass[jl] + flux[jm][jk][jl]) / (mass[jl] + outflow);
                flux[jm][jk + 1][jl] = outflow * q[jm][jk][jl];
            }
    }
    for (int jm = RAIN; jm < SPECIES; jm++)
        for (int jl = 0; jl < count; jl++)
            fallen[jl] += flux[jm][nz][jl];
}

static inline void scheme_on_block(const Fields *f, int b) {
    const int nz = f->nz, left = f->columns - b * BLOCK_LENGTH;
    const long start = (long)b * nz * BLOCK_LENGTH;
    cloud_scheme(left < BLOCK_LENGTH ? left : BLOCK_LENGTH, nz, (double(*)[BLOCK_LENGTH]) & f->p[start],
                 (double(*)[BLOCK_LENGTH]) & f->t[start], (double(*)[BLOCK_LENGTH]) & f->vapour[start],
                 (double(*)[nz][BLOCK_LENGTH]) & f->condensate[SPECIES * start],
                 &f->fallen[b * BLOCK_LENGTH]);
}

#endif

// The scheme as it is ported by hand: for one column, in one loop over the levels, with no work array.
#ifndef CLOUD_COLUMN_H
#define CLOUD_COLUMN_H

#include "model.h"

#ifdef __CUDACC__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

// The pointers are to the column's top level. Returns what reaches the ground.
#pragma acc routine seq
ON_DEVICE static inline double cloud_column(int nz, const double *__restrict p,
                                            double *__restrict temperature, double *__restrict humidity,
                                            double *__restrict condensate) {
    const int row = nz * BLOCK_LENGTH;
    double above = 0.9 * p[0], rain_flux = 0, snow_flux = 0;
    for (int at = 0; at < row; at += BLOCK_LENGTH) {
        const double pressure = p[at];
        double t = temperature[at] - COOLING * DT, vapour = humidity[at], q[SPECIES];
        for (int m = 0; m < SPECIES; m++) {
            q[m] = condensate[m * row + at];
            vapour += q[m] < TRACE ? q[m] : 0;
            q[m] = q[m] < TRACE ? 0 : q[m];
        }
        const double inverse = 1 / (t - ES_B), mass = (pressure - above) * (1 / GRAVITY);
        const double saturated = EPS * ES0 * exp(ES_A * (t - T_MELT) * inverse) / pressure;
        const double slope = saturated * (ES_A * (T_MELT - ES_B)) * inverse * inverse,
                     root = sqrt(pressure / (RD * t));
        above = pressure;

        const double condensed = fmax((vapour - saturated) / (1 + LV / CP * slope), -q[CLOUD]);
        const double drying = EVAPORATION * DT * fmax(1 - vapour / saturated, 0.0);
        vapour += drying * (q[RAIN] + q[SNOW]) - condensed;
        t += LV / CP * (condensed - drying * q[RAIN]) - (LV + LF) / CP * drying * q[SNOW];
        double cloud = q[CLOUD] + condensed, rain = q[RAIN] * (1 - drying), snow = q[SNOW] * (1 - drying),
               converted = 0;
        if (cloud > 0) {
            double rate = CONVERSION * cloud * cloud / (cloud * cloud + CRITICAL_CLOUD * CRITICAL_CLOUD);
            if (rain + snow > 0)
                rate += COLLECTION * exp(0.875 * log(rain + snow));
            converted = cloud * rate * DT / (1 + rate * DT);
        }
        const double frozen = converted * fmin(fmax((T_MELT - t) * 0.05, 0.0), 1.0) -
                              snow * fmin(MELTING * DT * fmax(t - T_MELT, 0.0), 1.0);
        rain = ((rain + converted - frozen) * mass + rain_flux) * (1 / (mass + RAIN_SPEED * DT * root));
        snow = ((snow + frozen) * mass + snow_flux) * (1 / (mass + SNOW_SPEED * DT * root));
        rain_flux = RAIN_SPEED * DT * root * rain;
        snow_flux = SNOW_SPEED * DT * root * snow;

        temperature[at] = t + LF / CP * frozen;
        humidity[at] = vapour;
        condensate[CLOUD * row + at] = cloud - converted;
        condensate[RAIN * row + at] = rain;
        condensate[SNOW * row + at] = snow;
    }
    return rain_flux + snow_flux;
}

#endif

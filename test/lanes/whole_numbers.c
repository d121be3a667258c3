// Results that are whole in the serial program stay whole: those of the math library, which libmvec may miss by
// an ulp, and those of ints that wrap.
// RUN: %compare --targets=openmp --options='--set lanes=1' %s -- -fwrapv
#include <math.h>
#include <stdio.h>

enum { N = 19 };

static double tens[N], cubes[N], powers[N];
static long digits[N], roots[N], hashes[N];

int main(void) {
    for (int i = 0; i < N; i++) {
        tens[i] = i > 0 ? 10 * tens[i - 1] : 1;
        cubes[i] = i * i * i;
    }
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++) {
        powers[i] = pow(10, i % 9) + pow(3, i) + pow(i, 3) + hypot(3 * i, 4.0 * i);
        digits[i] = (long)log10(tens[i]) + (long)floor(log(tens[i]) / log(10));
        roots[i] = (int)cbrt(cubes[i]);
        const int wrapped = i * 1103515245 + 12345;
        const long seed = wrapped;
        hashes[i] = seed >> 16;
    }
    for (int i = 0; i < N; i++)
        printf("%d %ld %ld %ld\n", powers[i] == floor(powers[i]), digits[i], roots[i], hashes[i]);
    return 0;
}

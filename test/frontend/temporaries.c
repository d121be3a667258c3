// A member of a struct that a call returns. Later versions of Clang wrap it in nodes that earlier ones lack.
// RUN: %compare --targets=emulate %s
#include <stdio.h>

typedef struct {
    double top, pair[2];
} Layer;

static Layer layer(int i) {
    return (Layer){i, {1, 2 * i}};
}

int main(void) {
    double t[10];
    Layer third = layer(3);
#pragma hybrid parallelRegion
    for (int i = 0; i < 10; i++) {
        t[i] = layer(i).pair[1];
        for (int k = 0; k < layer(i).top; k++)
            t[i] += (k ? layer(k) : third).top;
    }
    printf("%g %g\n", t[7], layer(2).pair[1]);
}

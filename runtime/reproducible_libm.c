// What the user's host code calls in place of libm under --reproducible.
#include "reproducible_host.h"

#include "hybridc_libm.h"

#define DEFINE_UNARY(name)                                                                                   \
    double hybridc_host_##name(double x) {                                                                   \
        return hybridc_libm_##name(x);                                                                       \
    }                                                                                                        \
    float hybridc_host_##name##f(float x) {                                                                  \
        return hybridc_libm_##name##f(x);                                                                    \
    }
#define DEFINE_BINARY(name)                                                                                  \
    double hybridc_host_##name(double x, double y) {                                                         \
        return hybridc_libm_##name(x, y);                                                                    \
    }                                                                                                        \
    float hybridc_host_##name##f(float x, float y) {                                                         \
        return hybridc_libm_##name##f(x, y);                                                                 \
    }
HYBRIDC_EACH_UNARY(DEFINE_UNARY)
HYBRIDC_EACH_BINARY(DEFINE_BINARY)

// The functions of libm that --reproducible replaces. It includes nothing, since the user's files include it.
#ifndef HYBRIDC_LIBM_NAMES_H
#define HYBRIDC_LIBM_NAMES_H

// clang-format off
#define HYBRIDC_EACH_UNARY(X)                                                                                \
    X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(cbrt)                                \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)          \
    X(erf) X(erfc) X(tgamma) X(lgamma)
// clang-format on
#define HYBRIDC_EACH_BINARY(X) X(pow) X(hypot) X(atan2)

// C leaves the choice between two zeros open. Here -0 is the lesser, and a number beats a NaN.
#define HYBRIDC_LESSER(a, b) ((a) == 0 && (b) == 0 ? -(-(a) - (b)) : (a) < (b) || (b) != (b) ? (a) : (b))
#define HYBRIDC_GREATER(a, b) ((a) == 0 && (b) == 0 ? (a) + (b) : (a) > (b) || (b) != (b) ? (a) : (b))

#endif

// Vectors with one lane for each of several iterations that run in lock step. Their width is that of the
// widest vector of doubles that the compiler's flags allow.
//
// A *mask* has all bits set in the lanes that are on. Memory takes it as `bits`, one for each lane, and a
// lane that is off neither reads nor writes. Addresses are numbers, since such a lane may hold any.
#ifndef HYBRIDC_LANES_H
#define HYBRIDC_LANES_H

#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier, performance-no-int-to-ptr)
#if defined(__AVX512DQ__)
#define HYBRIDC_LANES 8
#define HYBRIDC_EACH_LANE(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)
#define HYBRIDC_LIBMVEC(name) _ZGVeN8##name
#elif defined(__AVX2__)
#define HYBRIDC_LANES 4
#define HYBRIDC_EACH_LANE(X) X(0), X(1), X(2), X(3)
#define HYBRIDC_LIBMVEC(name) _ZGVdN4##name
#else
#define HYBRIDC_LANES 2
#define HYBRIDC_EACH_LANE(X) X(0), X(1)
#define HYBRIDC_LIBMVEC(name) _ZGVbN2##name
#endif
#define HYBRIDC_ALL_LANES ((1u << HYBRIDC_LANES) - 1)

#define HYBRIDC_LANE_INLINE static inline __attribute__((always_inline, unused, no_sanitize("undefined")))
#define HYBRIDC_LANE_RARE static __attribute__((noinline, unused, no_sanitize("undefined")))

// Each type: its name, itself, and the name of the signed integer of its size.
#define HYBRIDC_EACH_LANE_TYPE(X)                                                                            \
    X(i64, long, i64)                                                                                        \
    X(u64, unsigned long, i64)                                                                               \
    X(f64, double, i64)                                                                                      \
    X(i32, int, i32)                                                                                         \
    X(u32, unsigned, i32)                                                                                    \
    X(f32, float, i32)                                                                                       \
    X(i16, short, i16)                                                                                       \
    X(u16, unsigned short, i16)                                                                              \
    X(i8, signed char, i8)                                                                                   \
    X(u8, unsigned char, i8)

// A `loose` type may lie at any address, and over any other.
#define HYBRIDC_DEFINE_TYPES(name, T, integer)                                                               \
    typedef T hybridc_##name __attribute__((vector_size(HYBRIDC_LANES * sizeof(T))));                        \
    typedef T hybridc_loose_##name                                                                           \
        __attribute__((vector_size(HYBRIDC_LANES * sizeof(T)), aligned(1), may_alias));                      \
    typedef T hybridc_one_##name __attribute__((aligned(1), may_alias));
HYBRIDC_EACH_LANE_TYPE(HYBRIDC_DEFINE_TYPES)

#define HYBRIDC_CONVERT(value, type) __builtin_convertvector(value, type)
#define HYBRIDC_ITSELF(lane) lane
#define HYBRIDC_LANE_NUMBERS ((hybridc_i64){HYBRIDC_EACH_LANE(HYBRIDC_ITSELF)})

// The bits of the lanes that have an iteration, when so many are left.
HYBRIDC_LANE_INLINE unsigned hybridc_live(long left) {
    return left < HYBRIDC_LANES ? (1u << left) - 1 : HYBRIDC_ALL_LANES;
}

// How many of a loop's iterations run in lock step, if it needs vectors of that width and a last block with
// that many lanes on. A scalar loop runs the others.
HYBRIDC_LANE_INLINE long hybridc_vector_trips(long trips, int least_width, int fewest_on) {
    long left = trips & (HYBRIDC_LANES - 1);
    return HYBRIDC_LANES < least_width ? 0 : left < fewest_on ? trips - left : trips;
}

// The mask of a comparison. Where SSE2 lacks an instruction, GCC 12 fails on masks that it has merged.
#define HYBRIDC_TEST(comparison) hybridc_opaque(HYBRIDC_CONVERT(comparison, hybridc_i64))
HYBRIDC_LANE_INLINE hybridc_i64 hybridc_opaque(hybridc_i64 mask) {
#if HYBRIDC_LANES == 2 && defined(__SSE2__)
    __asm__("" : "+x"(mask));
#endif
    return mask;
}

#define HYBRIDC_BIT_OF(lane) 1 << lane
HYBRIDC_LANE_INLINE hybridc_i64 hybridc_mask(unsigned bits) {
#if HYBRIDC_LANES == 2
    return (hybridc_i64){-(long)(bits & 1), -(long)(bits >> 1)};
#else
    return HYBRIDC_TEST(((hybridc_i64){HYBRIDC_EACH_LANE(HYBRIDC_BIT_OF)} & (long)bits) != 0);
#endif
}

HYBRIDC_LANE_INLINE unsigned hybridc_bits(hybridc_i64 mask) {
#if HYBRIDC_LANES == 8
    typedef long long Mask __attribute__((vector_size(sizeof mask)));
    return (unsigned char)__builtin_ia32_cvtq2mask512((Mask)mask);
#elif HYBRIDC_LANES == 4
    return (unsigned)__builtin_ia32_movmskpd256((hybridc_f64)mask);
#elif defined(__SSE2__)
    return (unsigned)__builtin_ia32_movmskpd((hybridc_f64)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2);
#endif
}

// Some lanes of a row, where one instruction moves them: floats or doubles, or integers of their sizes.
#if HYBRIDC_LANES == 8 && defined(__AVX512VL__)
#define HYBRIDC_LOAD_F64(address, bits) __builtin_ia32_loadupd512_mask(address, (hybridc_f64){0}, bits)
#define HYBRIDC_LOAD_F32(address, bits) __builtin_ia32_loadups256_mask(address, (hybridc_f32){0}, bits)
#define HYBRIDC_STORE_F64(address, bits, value) __builtin_ia32_storeupd512_mask(address, value, bits)
#define HYBRIDC_STORE_F32(address, bits, value) __builtin_ia32_storeups256_mask(address, value, bits)
#elif HYBRIDC_LANES == 4
#define HYBRIDC_MASK_64(bits) (long long __attribute__((vector_size(sizeof(hybridc_i64))))) hybridc_mask(bits)
#define HYBRIDC_MASK_32(bits) (((hybridc_i32){HYBRIDC_EACH_LANE(HYBRIDC_BIT_OF)} & (int)(bits)) != 0)
#define HYBRIDC_LOAD_F64(address, bits) __builtin_ia32_maskloadpd256(address, HYBRIDC_MASK_64(bits))
#define HYBRIDC_LOAD_F32(address, bits) __builtin_ia32_maskloadps(address, HYBRIDC_MASK_32(bits))
#define HYBRIDC_STORE_F64(address, bits, value)                                                              \
    __builtin_ia32_maskstorepd256(address, HYBRIDC_MASK_64(bits), value)
#define HYBRIDC_STORE_F32(address, bits, value)                                                              \
    __builtin_ia32_maskstoreps(address, HYBRIDC_MASK_32(bits), value)
#endif

// They return whether they have moved it.
HYBRIDC_LANE_INLINE int hybridc_load_part(long address, long size, unsigned bits, void *value) {
#ifdef HYBRIDC_LOAD_F64
    if (size == sizeof(double))
        *(hybridc_loose_f64 *)value = HYBRIDC_LOAD_F64((const void *)address, bits);
    else if (size == sizeof(float))
        *(hybridc_loose_f32 *)value = HYBRIDC_LOAD_F32((const void *)address, bits);
    return size == sizeof(double) || size == sizeof(float);
#else
    (void)address, (void)size, (void)bits, (void)value;
    return 0;
#endif
}

HYBRIDC_LANE_INLINE int hybridc_store_part(long address, long size, unsigned bits, const void *value) {
#ifdef HYBRIDC_STORE_F64
    if (size == sizeof(double))
        HYBRIDC_STORE_F64((void *)address, bits, *(const hybridc_loose_f64 *)value);
    else if (size == sizeof(float))
        HYBRIDC_STORE_F32((void *)address, bits, *(const hybridc_loose_f32 *)value);
    return size == sizeof(double) || size == sizeof(float);
#else
    (void)address, (void)size, (void)bits, (void)value;
    return 0;
#endif
}

// A subscript such as `k > 0 ? k - 1 : 0` is a plain row in most blocks.
HYBRIDC_LANE_INLINE int hybridc_is_row(hybridc_i64 offsets, long size, unsigned bits) {
    return (hybridc_bits(HYBRIDC_TEST(offsets != offsets[0] + HYBRIDC_LANE_NUMBERS * size)) & bits) == 0;
}

#define HYBRIDC_SAME(lane) value
#define HYBRIDC_STRIDED(lane) *(const One *)(address + lane * stride)
#define HYBRIDC_GATHERED(lane) *(const One *)addresses[lane]
#define HYBRIDC_PUT_STRIDED(lane) (void)(*(One *)(address + lane * stride) = value[lane])
#define HYBRIDC_PUT_SCATTERED(lane) (void)(*(One *)addresses[lane] = value[lane])

#define HYBRIDC_DEFINE_CHOICES(name, T, integer)                                                             \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_splat_##name(T value) {                                       \
        return (hybridc_##name){HYBRIDC_EACH_LANE(HYBRIDC_SAME)};                                            \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_select_##name(hybridc_i64 mask, hybridc_##name on,            \
                                                             hybridc_##name off) {                           \
        hybridc_##integer own = HYBRIDC_CONVERT(mask, hybridc_##integer);                                    \
        return (hybridc_##name)((own & (hybridc_##integer)on) | (~own & (hybridc_##integer)off));            \
    }
HYBRIDC_EACH_LANE_TYPE(HYBRIDC_DEFINE_CHOICES)

// Lanes that are off use a spare cell, which takes no branch.
#define HYBRIDC_DEFINE_LOADS(name, T, integer)                                                               \
    HYBRIDC_LANE_RARE hybridc_##name hybridc_pick_##name(hybridc_i64 addresses, unsigned bits) {             \
        typedef hybridc_one_##name One;                                                                      \
        static const T spare = 1;                                                                            \
        addresses = hybridc_select_i64(hybridc_mask(bits), addresses, hybridc_splat_i64((long)&spare));      \
        return (hybridc_##name){HYBRIDC_EACH_LANE(HYBRIDC_GATHERED)};                                        \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_load_##name(long address, long stride, unsigned bits) {       \
        typedef hybridc_one_##name One;                                                                      \
        hybridc_##name value;                                                                                \
        int is_row = __builtin_constant_p(stride) && stride == sizeof(T);                                    \
        if (__builtin_expect(bits == HYBRIDC_ALL_LANES, 1))                                                  \
            return is_row ? (hybridc_##name) * (const hybridc_loose_##name *)address                         \
                          : (hybridc_##name){HYBRIDC_EACH_LANE(HYBRIDC_STRIDED)};                            \
        if (is_row && hybridc_load_part(address, sizeof(T), bits, &value))                                   \
            return value;                                                                                    \
        return hybridc_pick_##name(address + HYBRIDC_LANE_NUMBERS * stride, bits);                           \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_gather_##name(long address, hybridc_i64 offsets,              \
                                                             unsigned bits) {                                \
        if (__builtin_expect(hybridc_is_row(offsets, sizeof(T), bits), 1))                                   \
            return hybridc_load_##name(address + offsets[0], sizeof(T), bits);                               \
        return hybridc_pick_##name(address + offsets, bits);                                                 \
    }
HYBRIDC_EACH_LANE_TYPE(HYBRIDC_DEFINE_LOADS)

// Where lanes store to one address, the last wins, as in the loop.
#define HYBRIDC_DEFINE_STORES(name, T, integer)                                                              \
    HYBRIDC_LANE_RARE void hybridc_put_##name(hybridc_i64 addresses, unsigned bits, hybridc_##name value) {  \
        typedef hybridc_one_##name One;                                                                      \
        static __thread T spare;                                                                             \
        addresses = hybridc_select_i64(hybridc_mask(bits), addresses, hybridc_splat_i64((long)&spare));      \
        HYBRIDC_EACH_LANE(HYBRIDC_PUT_SCATTERED);                                                            \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE void hybridc_store_##name(long address, long stride, unsigned bits,                  \
                                                  hybridc_##name value) {                                    \
        typedef hybridc_one_##name One;                                                                      \
        int is_row = __builtin_constant_p(stride) && stride == sizeof(T);                                    \
        if (__builtin_expect(bits == HYBRIDC_ALL_LANES, 1) && is_row)                                        \
            *(hybridc_loose_##name *)address = value;                                                        \
        else if (__builtin_expect(bits == HYBRIDC_ALL_LANES, 1))                                             \
            HYBRIDC_EACH_LANE(HYBRIDC_PUT_STRIDED);                                                          \
        else if (!is_row || !hybridc_store_part(address, sizeof(T), bits, &value))                           \
            hybridc_put_##name(address + HYBRIDC_LANE_NUMBERS * stride, bits, value);                        \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE void hybridc_scatter_##name(long address, hybridc_i64 offsets, unsigned bits,        \
                                                    hybridc_##name value) {                                  \
        if (hybridc_is_row(offsets, sizeof(T), bits))                                                        \
            hybridc_store_##name(address + offsets[0], sizeof(T), bits, value);                              \
        else                                                                                                 \
            hybridc_put_##name(address + offsets, bits, value);                                              \
    }
HYBRIDC_EACH_LANE_TYPE(HYBRIDC_DEFINE_STORES)

// The copies of a local array are interleaved: its address is that of the first lane's, over HYBRIDC_LANES.
#define HYBRIDC_OWN_LANES(type, address) ((type *)((address) * HYBRIDC_LANES))

// Math that is exact.
// NOLINTBEGIN(misc-redundant-expression): the test for a NaN
#define HYBRIDC_DEFINE_EXACT_MATH(name, integer)                                                             \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_fabs_##name(hybridc_##name x) {                               \
        return (hybridc_##name)((hybridc_##integer)x & ~(hybridc_##integer)hybridc_splat_##name(-0.0f));     \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_copysign_##name(hybridc_##name x, hybridc_##name sign) {      \
        return (hybridc_##name)((hybridc_##integer)hybridc_fabs_##name(x) |                                  \
                                ((hybridc_##integer)sign & (hybridc_##integer)hybridc_splat_##name(-0.0f))); \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_fmin_##name(hybridc_##name a, hybridc_##name b) {             \
        return hybridc_select_##name(HYBRIDC_TEST(a < b) | HYBRIDC_TEST(b != b), a, b);                      \
    }                                                                                                        \
    HYBRIDC_LANE_INLINE hybridc_##name hybridc_fmax_##name(hybridc_##name a, hybridc_##name b) {             \
        return hybridc_select_##name(HYBRIDC_TEST(a > b) | HYBRIDC_TEST(b != b), a, b);                      \
    }
HYBRIDC_DEFINE_EXACT_MATH(f64, i64)
HYBRIDC_DEFINE_EXACT_MATH(f32, i32)
// NOLINTEND(misc-redundant-expression)

#define HYBRIDC_ROOT(lane) sqrt(x[lane])
HYBRIDC_LANE_INLINE hybridc_f64 hybridc_sqrt_f64(hybridc_f64 x) {
#if HYBRIDC_LANES > 2
    __asm__("vsqrtpd %0, %0" : "+v"(x));
    return x;
#else
    return (hybridc_f64){HYBRIDC_EACH_LANE(HYBRIDC_ROOT)};
#endif
}

#define HYBRIDC_FLOAT_ROOT(lane) sqrtf(x[lane])
HYBRIDC_LANE_INLINE hybridc_f32 hybridc_sqrt_f32(hybridc_f32 x) {
#if HYBRIDC_LANES > 2
    __asm__("vsqrtps %0, %0" : "+x"(x));
    return x;
#else
    return (hybridc_f32){HYBRIDC_EACH_LANE(HYBRIDC_FLOAT_ROOT)};
#endif
}

// The rest takes doubles. Its versions for floats would differ from the serial program in most results.
// glibc has had all of these in libmvec since 2.35. passes/lanes/calls.c has the same list.
// clang-format off
#define HYBRIDC_EACH_VECTOR_FUNCTION(X)                                                                      \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2)  \
    X(expm1) X(log) X(log10) X(log1p) X(log2) X(sin) X(sinh) X(tan) X(tanh)
// clang-format on
#define HYBRIDC_EACH_VECTOR_PAIR_FUNCTION(X) X(atan2) X(hypot) X(pow)

#if defined(__x86_64__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define HYBRIDC_DEFINE_FUNCTION(name)                                                                        \
    __attribute__((const)) hybridc_f64 HYBRIDC_LIBMVEC(v_##name)(hybridc_f64);                               \
    HYBRIDC_LANE_INLINE hybridc_f64 hybridc_lanes_##name(hybridc_f64 x) {                                    \
        return HYBRIDC_LIBMVEC(v_##name)(x);                                                                 \
    }
#define HYBRIDC_DEFINE_PAIR_FUNCTION(name)                                                                   \
    __attribute__((const)) hybridc_f64 HYBRIDC_LIBMVEC(vv_##name)(hybridc_f64, hybridc_f64);                 \
    HYBRIDC_LANE_INLINE hybridc_f64 hybridc_lanes_##name(hybridc_f64 x, hybridc_f64 y) {                     \
        return HYBRIDC_LIBMVEC(vv_##name)(x, y);                                                             \
    }
#else
#define HYBRIDC_DEFINE_FUNCTION(name)                                                                        \
    HYBRIDC_LANE_INLINE hybridc_f64 hybridc_lanes_##name(hybridc_f64 x) {                                    \
        for (int lane = 0; lane < HYBRIDC_LANES; lane++)                                                     \
            x[lane] = name(x[lane]);                                                                         \
        return x;                                                                                            \
    }
#define HYBRIDC_DEFINE_PAIR_FUNCTION(name)                                                                   \
    HYBRIDC_LANE_INLINE hybridc_f64 hybridc_lanes_##name(hybridc_f64 x, hybridc_f64 y) {                     \
        for (int lane = 0; lane < HYBRIDC_LANES; lane++)                                                     \
            x[lane] = name(x[lane], y[lane]);                                                                \
        return x;                                                                                            \
    }
#endif
HYBRIDC_EACH_VECTOR_FUNCTION(HYBRIDC_DEFINE_FUNCTION)
HYBRIDC_EACH_VECTOR_PAIR_FUNCTION(HYBRIDC_DEFINE_PAIR_FUNCTION)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier, performance-no-int-to-ptr)

#endif

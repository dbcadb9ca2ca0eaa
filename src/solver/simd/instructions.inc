/* The vector types at this build's width, and the few operations on them that C cannot spell. */
#ifndef BS_SOLVER_SIMD_INSTRUCTIONS_INC
#define BS_SOLVER_SIMD_INSTRUCTIONS_INC

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")
/* Keeps a pointer in a register, where GCC would sooner reload each offset from it. */
#define ADDRESS_IN_REGISTER(pointer) __asm__("" : "+r"(pointer))

enum { LANES = BS_VECTOR_BYTES / sizeof(double), LANES_F32 = BS_VECTOR_BYTES / sizeof(float) };

/* Both may be loaded from any element's address. */
typedef double VecF64 __attribute__((vector_size(BS_VECTOR_BYTES), aligned(8)));
typedef float VecF32 __attribute__((vector_size(BS_VECTOR_BYTES), aligned(4)));

/* 128 bits of a vector, which may hold either kind of number. */
enum { PIECES = BS_VECTOR_BYTES / 16 };
typedef float Piece __attribute__((vector_size(16), may_alias));
typedef double PieceF64 __attribute__((vector_size(16), may_alias));

/* Each processor gives:
 *   MAD(a, b, c)    a * b + c, rounded once wherever the processor can
 *   LEFT(a, b)      the last lane of a, and then the lanes of b
 *   NARROW(a, b)    two vectors of doubles as one of floats
 *   LOW(a), HIGH(a) the halves of a vector of floats as doubles
 *   LOAD_WIDE(p)    a vector of doubles from floats in memory
 *   PAIR_SUMS(a, b) the sums of each two neighbouring floats, of a and then of b
 *   QUARTER_SUMS(v) four floats from each row of 16 in four vectors: its quarters, added by halves
 *   JOIN(p)         a vector of floats from an array of pieces
 *   PIECE(a, k)     piece k of a vector of floats
 *   ZIP_LOW(a, b)   in each piece, the lanes of the lower halves of a and b by turns; and ZIP_HIGH
 *   IN_REGISTER(a)  keeps a value in a register, which GCC would sooner load twice */
#if defined(__AVX512F__) && BS_VECTOR_BYTES == 64
#include <immintrin.h>
#define MAD_F64 _mm512_fmadd_pd
#define MAD_F32 _mm512_fmadd_ps
#define LEFT_F64(a, b) ((VecF64)_mm512_alignr_epi64((__m512i)(b), (__m512i)(a), 7))
#define LEFT_F32(a, b) ((VecF32)_mm512_alignr_epi32((__m512i)(b), (__m512i)(a), 15))
#define NARROW(a, b)                                                                               \
    ((VecF32)_mm512_insertf64x4(_mm512_castpd256_pd512((__m256d)_mm512_cvtpd_ps(a)),               \
                                (__m256d)_mm512_cvtpd_ps(b), 1))
#define LOW(a) _mm512_cvtps_pd(_mm512_castps512_ps256(a))
#define HIGH(a) _mm512_cvtps_pd((__m256)_mm512_extractf64x4_pd((__m512d)(a), 1))
#define LOAD_WIDE(p) _mm512_cvtps_pd(_mm256_loadu_ps(p))
#define EVEN_LANES _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODD_LANES _mm512_add_epi32(EVEN_LANES, _mm512_set1_epi32(1))
#define PAIR_SUMS(a, b)                                                                            \
    (_mm512_permutex2var_ps(a, EVEN_LANES, b) + _mm512_permutex2var_ps(a, ODD_LANES, b))
#define FOLD(a, b, one, other) (_mm512_shuffle_f32x4(a, b, one) + _mm512_shuffle_f32x4(a, b, other))
#define QUARTER_SUMS(v)                                                                            \
    FOLD(FOLD((v)[0], (v)[1], 0x44, 0xee), FOLD((v)[2], (v)[3], 0x44, 0xee), 0x88, 0xdd)
#define JOIN(p)                                                                                    \
    _mm512_insertf32x4(                                                                            \
        _mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512((p)[0]), (p)[1], 1), (p)[2],  \
                           2),                                                                     \
        (p)[3], 3)
#define PIECE(a, k)                                                                                \
    ((k) == 0   ? _mm512_castps512_ps128(a)                                                        \
     : (k) == 1 ? _mm512_extractf32x4_ps(a, 1)                                                     \
     : (k) == 2 ? _mm512_extractf32x4_ps(a, 2)                                                     \
                : _mm512_extractf32x4_ps(a, 3))
#define ZIP_LOW_F64 _mm512_unpacklo_pd
#define ZIP_LOW_F32 _mm512_unpacklo_ps
#define ZIP_HIGH_F64 _mm512_unpackhi_pd
#define ZIP_HIGH_F32 _mm512_unpackhi_ps
#define IN_REGISTER(a) __asm__("" : "+v"(a))

#elif defined(__AVX2__) && BS_VECTOR_BYTES == 32
#include <immintrin.h>
#define MAD_F64 _mm256_fmadd_pd
#define MAD_F32 _mm256_fmadd_ps
#define LEFT_F64(a, b) _mm256_shuffle_pd(_mm256_permute2f128_pd(a, b, 0x21), b, 5)
#define LEFT_F32(a, b)                                                                             \
    ((VecF32)_mm256_alignr_epi8((__m256i)(b), (__m256i)_mm256_permute2f128_ps(a, b, 0x21), 12))
#define NARROW(a, b) _mm256_set_m128(_mm256_cvtpd_ps(b), _mm256_cvtpd_ps(a))
#define LOW(a) _mm256_cvtps_pd(_mm256_castps256_ps128(a))
#define HIGH(a) _mm256_cvtps_pd(_mm256_extractf128_ps(a, 1))
#define LOAD_WIDE(p) _mm256_cvtps_pd(_mm_loadu_ps(p))
#define PAIR_SUMS(a, b)                                                                            \
    ((VecF32)_mm256_permute4x64_pd(                                                                \
        (__m256d)(_mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd)), 0xd8))
#define FOLD(a, b) (_mm256_blend_ps(a, b, 0xf0) + _mm256_permute2f128_ps(a, b, 0x21))
#define QUARTER_SUMS(v) FOLD((v)[0] + (v)[1], (v)[2] + (v)[3])
#define JOIN(p) _mm256_set_m128((p)[1], (p)[0])
#define PIECE(a, k) ((k) == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1))
#define ZIP_LOW_F64 _mm256_unpacklo_pd
#define ZIP_LOW_F32 _mm256_unpacklo_ps
#define ZIP_HIGH_F64 _mm256_unpackhi_pd
#define ZIP_HIGH_F32 _mm256_unpackhi_ps
#define IN_REGISTER(a) __asm__("" : "+x"(a))

#else /* Lane by lane, which compilers turn into the instructions that there are. */
#define EACH(Type, count, value)                                                                   \
    __extension__({                                                                                \
        Type each;                                                                                 \
        UNROLLED for (size_t nth = 0; nth < (count); nth++)                                        \
        {                                                                                          \
            each[nth] = (value);                                                                   \
        }                                                                                          \
        each;                                                                                      \
    })
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define MAD_F64(a, b, c) EACH(VecF64, LANES, fma((a)[nth], (b)[nth], (c)[nth]))
#define MAD_F32(a, b, c) EACH(VecF32, LANES_F32, fmaf((a)[nth], (b)[nth], (c)[nth]))
#else
#define MAD_F64(a, b, c) ((a) * (b) + (c))
#define MAD_F32(a, b, c) ((a) * (b) + (c))
#endif
#define LEFT_F64(a, b) EACH(VecF64, LANES, nth > 0 ? (b)[nth - 1] : (a)[LANES - 1])
#define LEFT_F32(a, b) EACH(VecF32, LANES_F32, nth > 0 ? (b)[nth - 1] : (a)[LANES_F32 - 1])
#define NARROW(a, b)                                                                               \
    EACH(VecF32, LANES_F32, (float)(nth < LANES ? (a)[nth % LANES] : (b)[nth % LANES]))
#define LOW(a) EACH(VecF64, LANES, (double)(a)[nth])
#define HIGH(a) EACH(VecF64, LANES, (double)(a)[LANES + nth])
#define LOAD_WIDE(p) EACH(VecF64, LANES, (double)(p)[nth])
#define EVERY_OTHER(a, b, first)                                                                   \
    EACH(VecF32, LANES_F32, (nth < LANES ? (a) : (b))[2 * (nth % LANES) + (first)])
#define PAIR_SUMS(a, b) (EVERY_OTHER(a, b, 0) + EVERY_OTHER(a, b, 1))
#define FLOAT_AT(v, i) (v)[(i) / LANES_F32][(i) % LANES_F32]
#define QUARTERS(v, q) EACH(VecF32, LANES_F32, FLOAT_AT(v, 4 * (nth / 4 * 4 + (q)) + nth % 4))
#define QUARTER_SUMS(v) ((QUARTERS(v, 0) + QUARTERS(v, 2)) + (QUARTERS(v, 1) + QUARTERS(v, 3)))
#define JOIN(p) EACH(VecF32, LANES_F32, (p)[nth / 4][nth % 4])
#define PIECE(a, k) EACH(Piece, 4, (a)[4 * (k) + nth])
#define ZIP_F64(a, b, half) EACH(VecF64, LANES, (nth % 2 ? (b) : (a))[nth / 2 * 2 + (half)])
#define ZIP_F32(a, b, half)                                                                        \
    EACH(VecF32, LANES_F32, (nth % 2 ? (b) : (a))[nth / 4 * 4 + nth % 4 / 2 + (half)])
#define ZIP_LOW_F64(a, b) ZIP_F64(a, b, 0)
#define ZIP_LOW_F32(a, b) ZIP_F32(a, b, 0)
#define ZIP_HIGH_F64(a, b) ZIP_F64(a, b, 1)
#define ZIP_HIGH_F32(a, b) ZIP_F32(a, b, 2)
#define IN_REGISTER(a) ((void)0)
#endif

#endif

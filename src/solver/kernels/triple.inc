/* Arithmetic on lanes of 3-vectors. Included once per precision, with REAL, its vector VEC, and the
 * names TRIPLE and NAME() to define. */

typedef struct {
    VEC x, y, z;
} TRIPLE;

INLINE VEC NAME(load)(const REAL *from)
{
    return *(const VEC *)from;
}

INLINE void NAME(store)(REAL *to, VEC value)
{
    *(VEC *)to = value;
}

INLINE TRIPLE NAME(load3)(const REAL *from, size_t pitch)
{
    return (TRIPLE){NAME(load)(from), NAME(load)(from + pitch), NAME(load)(from + 2 * pitch)};
}

INLINE void NAME(store3)(REAL *to, size_t pitch, TRIPLE value)
{
    NAME(store)(to, value.x);
    NAME(store)(to + pitch, value.y);
    NAME(store)(to + 2 * pitch, value.z);
}

INLINE TRIPLE NAME(add)(TRIPLE a, TRIPLE b)
{
    return (TRIPLE){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE TRIPLE NAME(sub)(TRIPLE a, TRIPLE b)
{
    return (TRIPLE){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE TRIPLE NAME(scale)(VEC factor, TRIPLE a)
{
    return (TRIPLE){factor * a.x, factor * a.y, factor * a.z};
}

/* a + factor * b */
INLINE TRIPLE NAME(add_scaled)(TRIPLE a, VEC factor, TRIPLE b)
{
    return NAME(add)(a, NAME(scale)(factor, b));
}

INLINE VEC NAME(dot)(TRIPLE a, TRIPLE b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE TRIPLE NAME(cross)(TRIPLE a, TRIPLE b)
{
    return (TRIPLE){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#undef REAL
#undef VEC
#undef TRIPLE
#undef NAME

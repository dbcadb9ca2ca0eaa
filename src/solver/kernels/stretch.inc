/* The stretching of a cell, included once per precision like triple.inc. A TRIPLE of scalars holds
 * one value for each of the sides a, b and c. */

/* A cell's sides a and b, and l^2 - L^2 for all three. */
typedef struct {
    TRIPLE a, b, strains;
} SIDES;

/* `moved` points at the cell's first slot in a displacement field, and `a` and `b` are the sides
 * where that field is zero. The strains are the change since then. */
INLINE SIDES NAME(measure_sides)(const REAL *moved, size_t pitch, size_t stride, TRIPLE a, TRIPLE b)
{
    const TRIPLE origin = NAME(load3)(moved, pitch);
    const TRIPLE a_change = NAME(sub)(NAME(load3)(moved + 1, pitch), origin);
    const TRIPLE b_change = NAME(sub)(NAME(load3)(moved + stride, pitch), origin);
    SIDES sides = {.a = NAME(add)(a, a_change), .b = NAME(add)(b, b_change)};
    const TRIPLE a_sum = NAME(add)(a, sides.a);
    const TRIPLE b_sum = NAME(add)(b, sides.b);
    sides.strains = (TRIPLE){NAME(dot)(a_change, a_sum), NAME(dot)(b_change, b_sum),
                             NAME(dot)(NAME(sub)(b_change, a_change), NAME(sub)(b_sum, a_sum))};
    return sides;
}

/* Applies a stencil to three ring arrays, which hold a measure of the sides a, b and c. */
INLINE TRIPLE NAME(stresses)(const REAL (*stencil)[BS_BLOCK], size_t lane, const REAL *measures,
                             Around at)
{
    const REAL *a = measures + lane;
    const REAL *b = a + BS_RING_PITCH;
    const REAL *c = b + BS_RING_PITCH;
    const TRIPLE own = NAME(load3)(a + at.here, BS_RING_PITCH);
#define TERM(entry, measure) (NAME(load)(&stencil[entry][lane]) * (measure))
    return (TRIPLE){
        (TERM(BS_AA, own.x) + TERM(BS_AB, own.y) + TERM(BS_AC, own.z)) +
            (TERM(BS_A_C_BELOW, NAME(load)(c + at.below_left + 1)) +
             TERM(BS_A_B_BELOW, NAME(load)(b + at.below_left + 2))),
        (TERM(BS_AB, own.x) + TERM(BS_BB, own.y) + TERM(BS_BC, own.z)) +
            (TERM(BS_B_C_LEFT, NAME(load)(c + at.left)) +
             TERM(BS_B_A_LEFT, NAME(load)(a + at.above_left))),
        (TERM(BS_AC, own.x) + TERM(BS_BC, own.y) + TERM(BS_CC, own.z)) +
            (TERM(BS_C_B_RIGHT, NAME(load)(b + at.here + 1)) +
             TERM(BS_C_A_ABOVE, NAME(load)(a + at.above_left + 1))),
    };
#undef TERM
}

/* The gradient of the energy with respect to the sides a and b, given tensions per length. */
INLINE SIDES NAME(pull_sides)(TRIPLE a, TRIPLE b, TRIPLE tensions)
{
    const TRIPLE along_c = NAME(scale)(tensions.z, NAME(sub)(b, a));
    return (SIDES){.a = NAME(sub)(NAME(scale)(tensions.x, a), along_c),
                   .b = NAME(add)(NAME(scale)(tensions.y, b), along_c)};
}

/* The force on a slot from the gradients, in six ring arrays, of the sides that meet there. */
INLINE TRIPLE NAME(gather_sides)(const REAL *pulls, size_t lane, Around at)
{
    const REAL *a = pulls + lane;
    const REAL *b = a + 3 * (size_t)BS_RING_PITCH;
    return NAME(add)(
        NAME(sub)(NAME(load3)(a + at.here, BS_RING_PITCH), NAME(load3)(a + at.left, BS_RING_PITCH)),
        NAME(sub)(NAME(load3)(b + at.here, BS_RING_PITCH),
                  NAME(load3)(b + at.below_left + 1, BS_RING_PITCH)));
}

#undef REAL
#undef TRIPLE
#undef SIDES
#undef NAME

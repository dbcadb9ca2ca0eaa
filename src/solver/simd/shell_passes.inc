/* The passes of shell.h that follow the strains and folds. It is included once for each precision,
 * as vec3.inc is. A TRIPLE of scalars holds one value for each of the sides a, b and c. */

INLINE VEC NAME(pick)(const REAL *values, const uint32_t *indices)
{
    VEC picked = {0};
    UNROLLED
    for (size_t lane = 0; lane < WIDTH; lane++) {
        picked[lane] = values[indices[lane]];
    }
    return picked;
}

INLINE void NAME(write_records)(REAL *records, TRIPLE nodes)
{
    const RECORDS rows = NAME(to_records)(nodes);
    UNROLLED
    for (size_t lane = 0; lane < WIDTH; lane++) {
        NAME(put_record)(records + 4 * lane, &rows, lane, NULL, false);
    }
}

/* The forces on the slots from `slot` on. Their records are left at zero. */
INLINE TRIPLE NAME(take_forces)(const IndexedShell *shell, size_t slot)
{
    REAL *records = &shell->forces.ROWS[0][0] + 4 * slot;
    const TRIPLE forces = NAME(from_records)(NAME(fetch)(records, consecutive));
    UNROLLED
    for (size_t k = 0; k < 4; k++) {
        NAME(store)(records + k * WIDTH, (VEC){0});
    }
    return forces;
}

/* `pushes` holds the forces on the corners 1 and 2. They are added a triangle at a time, so that no
 * sum depends on the width of the vectors. */
INLINE void NAME(push_corners)(const IndexedShell *shell, size_t block, size_t first, SIDES pushes)
{
    REAL *forces = &shell->forces.ROWS[0][0];
    const REAL *sums = forces;
    ADDRESS_IN_REGISTER(sums); /* One address for a load and a store would cost an instruction. */
    const uint32_t *corners = &shell->corners[block][0][0] + first;
    RECORDS pushed[3] = {[1] = NAME(to_records)(pushes.a), [2] = NAME(to_records)(pushes.b)};
    UNROLLED
    for (size_t row = 0; row < 4; row++) {
        pushed[0].rows[row] = -pushed[1].rows[row] - pushed[2].rows[row];
    }
    UNROLLED
    for (size_t lane = 0; lane < WIDTH; lane++) {
        UNROLLED
        for (size_t c = 0; c < 3; c++) {
            const size_t record = corners[c * BS_BLOCK + lane];
            NAME(put_record)(forces + record, &pushed[c], lane, sums + record, true);
        }
    }
}

INLINE TRIPLE NAME(symmetric_times)(const REAL *matrix, TRIPLE vector)
{
    const TRIPLE first = NAME(load3)(matrix, BS_BLOCK);
    const TRIPLE rest = NAME(load3)(matrix + 3 * (size_t)BS_BLOCK, BS_BLOCK);
    return (TRIPLE){NAME(dot)(first, vector), NAME(dot)((TRIPLE){first.y, rest.x, rest.y}, vector),
                    NAME(dot)((TRIPLE){first.z, rest.y, rest.z}, vector)};
}

INLINE SIDES NAME(kept_sides)(const IndexedShell *shell, size_t block, size_t lane)
{
    REAL(*rows)[BS_BLOCK] = shell->stretching.ROWS + block * BS_STRETCHING_ROWS;
    return (SIDES){NAME(load3)(rows[BS_SHELL_A] + lane, BS_BLOCK),
                   NAME(load3)(rows[BS_SHELL_B] + lane, BS_BLOCK),
                   NAME(load3)(rows[BS_SHELL_STRAINS] + lane, BS_BLOCK)};
}

INLINE void NAME(keep_sides)(const IndexedShell *shell, size_t block, size_t lane, SIDES sides)
{
    REAL(*rows)[BS_BLOCK] = shell->stretching.ROWS + block * BS_STRETCHING_ROWS;
    NAME(store3)(rows[BS_SHELL_A] + lane, BS_BLOCK, sides.a);
    NAME(store3)(rows[BS_SHELL_B] + lane, BS_BLOCK, sides.b);
    NAME(store3)(rows[BS_SHELL_STRAINS] + lane, BS_BLOCK, sides.strains);
}

INLINE SIDES NAME(stretching_pushes)(const IndexedShell *shell, size_t block, size_t lane,
                                     SIDES sides, bool energies)
{
    const TRIPLE tensions = NAME(symmetric_times)(
        shell->stretching.ROWS[block * BS_STRETCHING_ROWS] + lane, sides.strains);
    if (energies) {
        NAME(store)(shell->energies.ROWS[2 * block] + lane, NAME(dot)(sides.strains, tensions) / 4);
    }
    return NAME(pull_sides)(sides.a, sides.b, NAME(negate)(tensions));
}

/* `fold` holds the sine and the cosine of the change of the dihedral angle, times one positive
 * number, and the length of the edge. */
INLINE void NAME(keep_fold)(const IndexedShell *shell, size_t block, size_t lane, TRIPLE fold)
{
    NAME(store3)(shell->folds.ROWS[3 * block] + lane, BS_BLOCK, fold);
}

/* This is a pass of its own, since a loop that also found the folds would wait for its roots. */
INLINE void NAME(find_angle)(const IndexedShell *shell, size_t block, size_t lane)
{
    const TRIPLE fold = NAME(load3)(shell->folds.ROWS[3 * block] + lane, BS_BLOCK);
    VEC size = NAME(mad)(fold.x, fold.x, fold.y * fold.y);
    UNROLLED
    for (size_t k = 0; k < WIDTH; k++) {
        size[k] = ROOT(size[k]);
    }
    const VEC tangent = fold.x / (fold.y + size);
    NAME(store)(shell->angles.ROWS[block] + lane, tangent + tangent);
    NAME(store)(shell->gains.ROWS[block] + lane, (tangent * tangent + 1) / fold.z);
}

INLINE void NAME(find_torques)(const IndexedShell *shell, size_t block, size_t lane, bool energies)
{
    VEC angles[BS_SHELL_ANGLES];
    UNROLLED
    for (size_t k = 0; k < BS_SHELL_ANGLES; k++) {
        angles[k] = NAME(pick)(&shell->angles.ROWS[0][0], shell->hinges_of[block][k] + lane);
    }
    const REAL *matrix = shell->bending.ROWS[block * BS_BENDING_ROWS] + lane;
#define WEIGHTS(side, k) (matrix + (BS_SYMMETRIC_ROWS + (side)*BS_TURN_WEIGHTS + (k)) * BS_BLOCK)
    VEC turns[3];
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        const VEC own = NAME(dot)(NAME(load3)(WEIGHTS(i, 0), BS_BLOCK),
                                  (TRIPLE){angles[0], angles[1], angles[2]});
        turns[i] = NAME(mad)(NAME(load)(WEIGHTS(i, 4)), angles[4 + 2 * i],
                             NAME(mad)(NAME(load)(WEIGHTS(i, 3)), angles[3 + 2 * i], own));
    }
    const TRIPLE turn = {turns[0], turns[1], turns[2]};
    const TRIPLE moment = NAME(symmetric_times)(matrix, turn);
    if (energies) {
        NAME(store)(shell->energies.ROWS[2 * block + 1] + lane, NAME(dot)(turn, moment) / 2);
    }
    const VEC moments[3] = {moment.x, moment.y, moment.z};
    REAL(*torques)[BS_BLOCK] = shell->torques.ROWS + block * BS_SHELL_ANGLES;
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        const TRIPLE column =
            NAME(load3)(WEIGHTS((size_t)0, i), BS_TURN_WEIGHTS * (size_t)BS_BLOCK);
        NAME(store)(torques[i] + lane, NAME(dot)(column, moment));
        NAME(store)(torques[3 + 2 * i] + lane, NAME(load)(WEIGHTS(i, 3)) * moments[i]);
        NAME(store)(torques[4 + 2 * i] + lane, NAME(load)(WEIGHTS(i, 4)) * moments[i]);
    }
#undef WEIGHTS
}

/* From the hinges' folds to their loads. */
INLINE void NAME(load_hinges)(const IndexedShell *shell, bool energies)
{
    EACH_VECTOR (block, lane, shell->hinge_blocks, WIDTH) {
        NAME(find_angle)(shell, block, lane);
    }
    EACH_VECTOR (block, lane, shell->triangle_blocks, WIDTH) {
        NAME(find_torques)(shell, block, lane, energies);
    }
    const REAL *torques = &shell->torques.ROWS[0][0];
    EACH_VECTOR (block, lane, shell->hinge_blocks, WIDTH) {
        VEC sum = NAME(pick)(torques, shell->users[block][0] + lane);
        UNROLLED
        for (size_t k = 1; k < BS_HINGE_USERS; k++) {
            sum += NAME(pick)(torques, shell->users[block][k] + lane);
        }
        sum *= NAME(load)(shell->gains.ROWS[block] + lane);
        NAME(store)(shell->loads.ROWS[block] + lane, sum);
    }
}

/* Let the sides e_i run round the triangle, each opposite corner i, and let N be a x b. A load T_i
 * at each of them pushes corner j by -N (e_j . sum of T_i e_i) / |N|^2. */
INLINE SIDES NAME(bending_pushes)(const IndexedShell *shell, size_t block, size_t lane, SIDES sides)
{
    VEC loads[3];
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        loads[i] = NAME(pick)(&shell->loads.ROWS[0][0], shell->hinges_of[block][i] + lane);
    }
    const TRIPLE normal = NAME(cross)(sides.a, sides.b);
    const TRIPLE sum =
        NAME(add_scaled)(NAME(scale)(loads[0] - loads[2], sides.a), loads[2] - loads[1], sides.b);
    const VEC inverse = 1 / NAME(dot)(normal, normal);
    return (SIDES){.a = NAME(scale)(inverse * NAME(dot)(sum, sides.b), normal),
                   .b = NAME(scale)(-inverse * NAME(dot)(sum, sides.a), normal)};
}

#undef REAL
#undef VEC
#undef TRIPLE
#undef SIDES
#undef RECORDS
#undef ROWS
#undef WIDTH
#undef ROOT
#undef NAME

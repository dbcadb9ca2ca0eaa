#include "solver/air/ringing.h"

#include "solver/analysis/mode_matching.h"

/* A damped mode with less of an undamped one does not move it. */
static const double least_overlap = 0.01;

/* The share of a damped mode's potential energy that one of the body's modes has. */
static double coordinate_share(const CoupledModes *modes, const double complex *shape,
                               size_t coordinate)
{
    double complex sum = 0.0;
    for (size_t j = 0; j < modes->count; j++) {
        sum += bs_coupled_strain(modes, j, coordinate) * shape[j];
    }
    return pow(cabs(sum), 2);
}

/* The damped modes' indices, from the lowest in pitch. NULL if the arena has failed. */
static size_t *order_of(const DampedModes *damped, Arena *arena)
{
    size_t *order = BS_NEW(arena, size_t, damped->count);
    for (size_t c = 0; order && c < damped->count; c++) {
        size_t rank = 0;
        for (size_t other = 0; other < damped->count; other++) {
            const double gap = cimag(damped->roots[c]) - cimag(damped->roots[other]);
            rank += gap > 0.0 || (gap == 0.0 && other < c);
        }
        order[rank] = c;
    }
    return order;
}

/* Each of the body's modes owns one damped mode, as it does in a list of the wet modes. */
bool bs_ringing_find(const CoupledModes *modes, const double *damping, Ringing *ringing,
                     Arena *arena, Error *error)
{
    ringing->size = modes->count;
    const DampedModes *damped = &ringing->damped;
    if (!bs_damped_modes_find(modes->count, modes->omegas, damping, &ringing->damped, arena,
                              error)) {
        return false;
    }
    ringing->shares = BS_NEW(arena, double, modes->count);
    ringing->owned = BS_NEW(arena, bool, modes->count);
    ringing->trims = BS_NEW(arena, const Trim *, modes->count);
    const size_t *order = order_of(damped, arena);
    Matches matches = {0};
    for (size_t k = 0; !arena->failed && k < damped->count; k++) {
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            const double share =
                coordinate_share(modes, damped->shapes + order[k] * modes->count, s);
            ringing->shares[order[k]] += share;
            const Coordinate *own = &modes->plan->coordinates[s];
            bs_matches_add(&matches,
                           bs_match_by_energy(k, cabs(damped->roots[order[k]]), own->mode->number,
                                              own->vacuum_omega, share),
                           arena);
        }
    }
    bs_matches_choose(&matches, arena);
    for (size_t k = 0; k < matches.count; k++) {
        const FieldMode *owner = &modes->field->modes[matches.items[k].candidate];
        ringing->owned[order[matches.items[k].mode]] = true;
        ringing->trims[order[matches.items[k].mode]] =
            bs_group_trim(&modes->field->groups[owner->group], owner->index);
    }
    return bs_arena_ok(arena, error);
}

size_t bs_ringing_of(const Ringing *ringing, size_t mode)
{
    size_t found = BS_NONE;
    double most = 0.0;
    for (size_t c = 0; c < ringing->damped.count; c++) {
        const double overlap = pow(cabs(ringing->damped.shapes[c * ringing->size + mode]), 2);
        if (overlap * ringing->shares[c] > most) {
            found = c;
            most = overlap * ringing->shares[c];
        }
    }
    return found;
}

size_t bs_ringing_trimmed(const Ringing *ringing, size_t mode)
{
    const double complex *roots = ringing->damped.roots;
    const size_t own = bs_ringing_of(ringing, mode);
    size_t found = own;
    double most = least_overlap;
    for (size_t c = 0; own != BS_NONE && !ringing->owned[own] && c < ringing->damped.count; c++) {
        const double overlap = pow(cabs(ringing->damped.shapes[c * ringing->size + mode]), 2);
        if (ringing->owned[c] && overlap > most &&
            fabs(cimag(roots[c] - roots[own])) <
                -BS_OVERLAP_WIDTHS * creal(roots[c] + roots[own])) {
            found = c;
            most = overlap;
        }
    }
    return found;
}

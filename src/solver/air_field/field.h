/* The air round a body, solved for the motion of each of some modes. An AirModel is made from it.
 *
 * Modes are numbered through all the groups. Rings and the short-wave load know a surface of
 * revolution by its unmixed modes, so those stand at the same numbers here. */
#ifndef BS_SOLVER_AIR_FIELD_FIELD_H
#define BS_SOLVER_AIR_FIELD_FIELD_H

#include "solver/air_field/region.h"
#include "solver/air_field/short_waves.h"

/* A mode's motion in one region: a shape in its two phases. */
typedef struct {
    size_t region, shape;
    double weights[2];
} ShapeTerm;

typedef struct {
    size_t group, index;
    double vacuum_omega;
    double omega;      /* in the air; each stage refines it */
    double wavenumber; /* along the surface */
    ShapeTerm *terms;  /* none if boundary elements do not reach it */
    size_t term_count;
    size_t twin;        /* an earlier mode that is this one turned about the axis, or BS_NONE */
    bool resolved;      /* whether its waves are long enough for them to give its added mass */
    double local_share; /* of the short-wave mass, which makes up what they lack */
    /* By itself, over its own mass: the added mass, and the resistances over omega. */
    double mass, radiated, absorbed;
} FieldMode;

typedef struct AirField {
    Arena arena;
    const BeadSystem *system;
    const AirGroup *groups;
    ShortWaves **waves; /* by group */
    bool *unmixed;      /* by group, whether its modes here are the unmixed ones */
    FieldMode *modes;
    AirRegion *regions;
    AirSolution **solutions; /* by region and shape: for the shape alone, at its modes' frequency */
    size_t group_count, mode_count, region_count;
    double highest; /* rad/s above which nothing matters */
} AirField;

/* The groups must outlive it. Whatever the result, bs_air_field_free must follow. */
bool bs_air_field_create(AirField *field, const BeadSystem *system, const AirGroup *groups,
                         size_t group_count, BoundaryReach reach, double highest, Error *error);
void bs_air_field_free(AirField *field);

static inline AirMotion bs_shape_motion(const AirRegion *region, const size_t *shape)
{
    static const double whole = 1.0;
    return (AirMotion){region->shapes.shapes[*shape].block, shape, &whole, 1, NULL};
}

/* The square of a term's weights. */
static inline double bs_term_norm(const ShapeTerm *term)
{
    return term->weights[0] * term->weights[0] + term->weights[1] * term->weights[1];
}

#endif

/* The smooth sheet that a part's beads stand for: a turned profile or a flat plate, in the part's
 * own axes. An engine may play it in a basis of its own, which no mesh limits. */
#ifndef BS_MODEL_CONTINUUM_H
#define BS_MODEL_CONTINUUM_H

#include "model/material.h"
#include "model/profile.h"

enum { BS_THICKNESS_WAVES = 8 };

/* Wave n, from 1, multiplies the thickness by exp(size cos(2 n theta + phase)). It splits the pairs
 * of modes that have n nodal diameters. */
typedef struct {
    double size, phase;
} ThicknessWave;

typedef struct {
    bool held;    /* in place */
    bool clamped; /* and flat */
} Rim;

typedef struct {
    Profile profile; /* turned about z; without points, it is a flat plate round the origin */
    double length, width, thickness; /* of a flat plate */
    bool round; /* whether that is a disc, whose grain keeps it from being a body of revolution */
    Material material;
    double tension; /* N/m at rest */
    Rim rims[2];    /* at the profile's first and last points; the second is a flat plate's */
    ThicknessWave waves[BS_THICKNESS_WAVES];
} Continuum;

static inline bool bs_continuum_is_turned(const Continuum *continuum)
{
    return continuum->profile.count > 0;
}

double bs_continuum_area(const Continuum *continuum);
double bs_continuum_thickness(const Continuum *continuum); /* the mean */

/* Of the slowest wave that moves a wall of this thickness in and out, rad/m. It allows for tension,
 * bending and, roughly, shear. With a grain, it is the geometric mean of those along x and y. */
double bs_continuum_wavenumber(const Continuum *continuum, double thickness, double omega);

/* The same for a flat plate, along x or y. */
double bs_continuum_wavenumber_along(const Continuum *continuum, size_t axis, double omega);

/* Of a flat plate: its thickness over its width, times the root of its modulus in bending over that
 * in transverse shear. Thin-plate theory errs in proportion. */
double bs_continuum_shear_importance(const Continuum *plate);

/* About how many modes lie under `omega`, by Weyl's law. */
double bs_continuum_mode_count(const Continuum *continuum, double omega);

/* The frequency, rad/s, under which about `count` modes lie. */
double bs_continuum_omega_of(const Continuum *continuum, double count);

#endif

/* The cross-section of a Timoshenko rod: its rigidities, and the waves that it carries.
 *
 * Its axes are x along the rod and the grain, y across its width and z through its thickness. */
#ifndef BS_MODEL_ROD_SECTION_H
#define BS_MODEL_ROD_SECTION_H

#include "base/vec3.h"
#include "model/material.h"

typedef struct {
    bool round;
    double width, thickness; /* m; both are the diameter if it is round */
    double area;             /* m^2 */
    double linear_density;   /* kg/m */
    Vec3 rotary_inertia;     /* about each axis, kg m */
    Vec3 force_rigidity;     /* E A, and kappa G A along y and z, N */
    Vec3 moment_rigidity;    /* G J, and E I about y and z, N m^2 */
} RodSection;

RodSection bs_rod_section_round(const Material *material, double diameter);
RodSection bs_rod_section_rectangular(const Material *material, double width, double thickness);

/* With its mass lumped `spacing` apart, a rod's modes are too low. This is the frequency, Hz, at
 * which the worst of them are low by `error`, a fraction. */
double bs_rod_section_bandwidth(const RodSection *section, double spacing, double error);

/* The spacing that gives that bandwidth. */
double bs_rod_section_spacing(const RodSection *section, double hz, double error);

#endif

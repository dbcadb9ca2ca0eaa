/* Ring elements about z, and direct solves on them. Anything that goes wrong fails the test. */
#ifndef BS_TESTS_SUPPORT_RING_SOLVES_H
#define BS_TESTS_SUPPORT_RING_SOLVES_H

#include "acoustics/rings/rings.h"

enum { MOST_UNKNOWNS = 400 };

#define PROFILE(...)                                                                               \
    {                                                                                              \
        (const ProfilePoint[]){__VA_ARGS__},                                                       \
            sizeof((const ProfilePoint[]){__VA_ARGS__}) / sizeof(ProfilePoint)                     \
    }
#define SHEET(...)                                                                                 \
    {                                                                                              \
        .profile = PROFILE(__VA_ARGS__), .moves = true                                             \
    }
#define WALL(...)                                                                                  \
    {                                                                                              \
        .profile = PROFILE(__VA_ARGS__), .fixed = true                                             \
    }

/* The motion along the normal at a point {r, 0, z} of the first surface. */
typedef double (*RingMotion)(Vec3 place, Vec3 normal, const void *context);

typedef struct {
    float source[MOST_UNKNOWNS];
    float complex jump[MOST_UNKNOWNS];
    BoundaryField field;
    double complex mass;
} RingSolution;

Rings *rings_with(const TurnedSurface *surfaces, size_t count, BoundaryReach reach);
Rings *rings_of(const TurnedSurface *surfaces, size_t count, double top);

/* The caller frees it. */
float complex *rings_matrix(Rings *rings, size_t block, double wavenumber);

void rings_solve(RingSolution *self, Rings *rings, size_t block, double wavenumber,
                 RingMotion motion, const void *context);
double complex rings_mass(Rings *rings, size_t block, double wavenumber, RingMotion motion);

/* The sum of the two phases' pressures. */
double complex rings_pressure(const Rings *rings, const RingSolution *solution, Vec3 point);

/* The sum of the squares of its far field. */
double rings_far_power(const Rings *rings, const RingSolution *solution);

/* A translation along z. */
double rings_rising(Vec3 place, Vec3 normal, const void *context);

#endif

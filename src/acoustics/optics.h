/* Physical optics: Rayleigh's integral over the faces that see a microphone, with soft edges.
 *
 * By reciprocity, the weight of a place in that integral is the pressure that a source at the
 * microphone would make there, over that on an endless wall. On a half-plane it is (1 + T) / 2 on
 * the face that is lit and (1 - T) / 2 on the other, with Sommerfeld's
 *
 *     T = erf(sqrt(z detour)),    z = i k + 1 / r
 *
 * where the detour is the extra length of the path by way of the rim. So slow waves radiate as they
 * do from the edge of a half-plane. The term in r, the microphone's distance from the part, is
 * ours: it makes T equal to 1 close to a large plate. We take the nearest rim alone, and multiply T
 * by
 *
 *     G = h / sqrt(h^2 + r^2 / (0.7 z size))
 *
 * for the rest, with h the microphone's height over the tangent plane. A sheet is then silent in
 * its own plane, and a curved face passes softly into its own shadow. At low frequency G T is about
 * the flow round a disc or a strip. A closed surface has its size for a detour, and no wave from a
 * rim. Each face is then shaded as in shadow.h. */
#ifndef BS_ACOUSTICS_OPTICS_H
#define BS_ACOUSTICS_OPTICS_H

#include "acoustics/shadow.h"
#include "base/complex_number.h"
#include "model/wetted_surface.h"

/* Where the rim is, from a place on a surface. */
typedef struct {
    double inset;  /* the distance, made smooth where two parts of the rim are equally near; m */
    Vec3 outwards; /* the direction in which that falls; it is shorter than 1 at such places */
} RimBearing;

/* One part as one microphone sees it. */
typedef struct Optics {
    Vec3 microphone;
    double distance, size; /* m */
    /* Added to each height, m. A curved face that is very near stays lit beyond its horizon. */
    double lift;
    bool closed;                /* whether it has no rim */
    Shadow shadows[2];          /* of the face that the normals point from, and of the other */
    size_t first;               /* of its nodes */
    const RimBearing *bearings; /* by node, from that one */
} Optics;

/* On failure the arena is marked. */
Optics bs_optics_create(const WettedSurface *wetted, const Part *part, Vec3 microphone,
                        Arena *arena);

typedef struct {
    double height, detour; /* m */
    double inset;
} OpticsPlace;

/* `ray` goes from the place to the microphone. */
OpticsPlace bs_optics_place(Vec3 ray, Vec3 normal, RimBearing rim);
OpticsPlace bs_optics_of_face(const Optics *optics, const BeadSystem *system, size_t face);

/* The longest detour, m, of any wave from the rim that is strong enough to matter. */
double bs_optics_longest_detour(const Optics *optics, double inset);

/* The weights change so slowly that one of these serves for a band of wavenumbers. */
typedef struct OpticsBand {
    const Optics *optics;
    double low, high; /* rad/m */
    double complex z, root, blur;
    /* Adds to z detour for each metre from the rim, where G already stands for grazing. */
    double least_rise;
    double complex faces[2], rim;
} OpticsBand;

/* Moves the band, which starts as {optics}, to a wavenumber. False if it held that already. */
bool bs_optics_follow(OpticsBand *band, double wavenumber);

/* That of a sheet's two faces, or of a solid's one, is direct + diffracted exp(-i k detour). */
typedef struct {
    double complex direct, diffracted;
} OpticsWeight;

OpticsWeight bs_optics_weight(const OpticsBand *band, OpticsPlace place);

/* A place's weight at evenly spaced wavenumbers. `turn` takes `lag` from one to the next. */
typedef struct {
    OpticsPlace place;
    OpticsWeight weight;
    double complex lag, turn;
} OpticsSweep;

static inline OpticsSweep bs_optics_sweep(OpticsPlace place, double first, double step)
{
    return (OpticsSweep){.place = place,
                         .lag = cexp(bs_complex(0.0, -first * place.detour)),
                         .turn = cexp(bs_complex(0.0, -step * place.detour))};
}

/* A real weight with no wave from the rim, for a path that serves all frequencies. */
double bs_optics_plain_weight(const OpticsBand *band, OpticsPlace place);

#endif

/* Physical optics: Rayleigh's integral over the faces that see a microphone, with soft edges.
 *
 * By reciprocity, the weight of a place in that integral is the pressure that a source at the
 * microphone would make there, over that on an endless wall. On a half-plane it is (1 + F) / 2 on
 * the face that is lit and (1 - F) / 2 on the other, where F is Sommerfeld's error function. We
 * take F = G T without its ripples, as a factor for grazing and one for the distance d from the
 * rim:
 *
 *     G = h / sqrt(h^2 + r^2 / (z size)),    T = sqrt(z d / (z d + pi / 4)),    z = i k + 1 / r
 *
 * Here h is the microphone's height over the tangent plane, and r its distance from the part. So a
 * sheet is silent in its own plane, and slow waves radiate as they do from the edge of a
 * half-plane. At low frequency G T is about the flow round a disc or a strip, and close to a large
 * plate it is 1. A closed surface has its size for d. Each face is then shaded as in shadow.h. */
#ifndef BS_ACOUSTICS_OPTICS_H
#define BS_ACOUSTICS_OPTICS_H

#include "acoustics/shadow.h"
#include "base/complex_number.h"
#include "model/wetted_surface.h"

/* One part as one microphone sees it. */
typedef struct Optics {
    double distance, size; /* m */
    /* Added to each height, m. A curved face that is very near stays lit beyond its horizon. */
    double lift;
    bool closed;       /* whether it has no rim */
    Shadow shadows[2]; /* of the face that the normals point from, and of the other */
} Optics;

/* On failure the arena is marked. */
Optics bs_optics_create(const WettedSurface *wetted, const Part *part, Vec3 microphone,
                        Arena *scratch);

/* The weights change so slowly that one of these serves for a band of wavenumbers. */
typedef struct OpticsBand {
    const Optics *optics;
    double low, high; /* rad/m */
    double complex z, blur;
    double faces[2], rim;
} OpticsBand;

/* Moves the band, which starts as {optics}, to a wavenumber. False if it held that already. */
bool bs_optics_follow(OpticsBand *band, double wavenumber);

/* The weight of a sheet's two faces, or of a solid's one, is rim + T (inside - rim). `inset` is d.
 */
double complex bs_optics_taper(const OpticsBand *band, double inset);
double complex bs_optics_inside(const OpticsBand *band, double height);

static inline double complex bs_optics_weight(const OpticsBand *band, double complex taper,
                                              double complex inside)
{
    return band->rim + taper * (inside - band->rim);
}

/* The d of each of a part's nodes, as a mean over the rim that is smooth and is exact for a
 * straight one. On failure the arena is marked. */
double *bs_optics_insets(const WettedSurface *wetted, const Part *part, Arena *arena);

#endif

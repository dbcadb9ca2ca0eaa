/* The Rayleigh integral of a flat plate's modes, over a grid of points that its basis supplies. */
#ifndef BS_SOLVER_CONTINUUM_PLATE_SOUND_H
#define BS_SOLVER_CONTINUUM_PLATE_SOUND_H

#include "solver/continuum/sheet_basis.h"
#include "solver/continuum/wavenumber_grid.h"

typedef struct {
    const SheetBasis *basis;
    Listener listener;
    double least;      /* m that are added to each distance, so that no point is too near */
    double middle;     /* of the distances */
    double wavenumber; /* of the integral's kernel along the plate, at most */
    WavenumberGrid waves;
} PlateHearing;

typedef struct PlateGrid PlateGrid;

struct PlateGrid {
    const Vec3 *points;
    double *values; /* one at each point */
    size_t count;
    /* After the first, the second gives the integral of the values times a mode's height. */
    void (*integrate)(const PlateGrid *grid);
    double (*of_mode)(const PlateGrid *grid, size_t mode);
};

/* How many of Gauss's points a length needs for waves of this wavenumber; one for no length. */
size_t bs_plate_point_count(double length, double wavenumber);

PlateHearing bs_plate_hearing(const SheetBasis *basis, Listener listener);

/* As SheetBasisMethods.radiate, on a grid that resolves the hearing's wavenumber and the modes'. */
bool bs_plate_radiate(const PlateHearing *hearing, const PlateGrid *grid, double complex *transfers,
                      Error *error);

#endif

/* The spec of a wall, which is a member of an assembly and no part of its system. */
#ifndef BS_INSTRUMENTS_COMMON_WALL_SPEC_H
#define BS_INSTRUMENTS_COMMON_WALL_SPEC_H

#include "instruments/common/imported.h"
#include "instruments/common/instrument.h"

#define BS_LEAST_WALL_HEIGHT 1e-4 /* m */
#define BS_MOST_WALL_HEIGHT 100.0

typedef struct {
    double note, ratio;
} WallTune;

typedef struct {
    List profile; /* of ProfilePoint */
    List outline; /* of Vec3 */
    List vents;   /* of Circle */
    const char *file, *unit;
    double radius, height, size;
    Flag smooth, bottom;
    WallTune tune;
    Imported *imported; /* these two are filled by `load` */
    double metres;      /* in the file's unit */
} WallSpec;

extern const Instrument bs_wall;

/* The frequency that its `tune` asks for, Hz, or NAN. */
double bs_wall_pitch(const WallSpec *wall);

/* Roughly how much longer than its height the air in it seems, m, as a tube with one open end. */
double bs_wall_end_correction(const WallSpec *wall);

#endif

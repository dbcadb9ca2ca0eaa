/* A port's share on one sheet: a row over its modes, through which they are read and pushed. */
#ifndef BS_SOLVER_SPECTRAL_PORT_ROW_H
#define BS_SOLVER_SPECTRAL_PORT_ROW_H

#include "solver/spectral/kicks.h"

typedef struct {
    size_t sheet; /* its index among the engine's */
    float *row;
    PackedRow packed;
    double kicks[2]; /* the row times the kick with the next number, and the one before */
    size_t kick_count;
    double reading; /* its position, as of the bank's `version` */
    size_t version;
} PortRow;

/* Sets `count` entries, in whole blocks, to values times scales, in the room that it has from any
 * earlier use. Returns whether any is not zero. On failure the arena is marked. */
bool bs_port_row_set(PortRow *own, const double *values, const double *scales, size_t count,
                     Arena *arena);

/* Its position, and the change of that in the coming step, both without the kicks' ripple. */
double bs_port_row_position(PortRow *own, const Kicks *kicks);
double bs_port_row_increment(PortRow *own, const Kicks *kicks);
void bs_port_row_push(const PortRow *own, Oscillators *bank, double impulse);

#endif

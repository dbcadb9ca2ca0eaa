/* The air's load on each mode by itself, at the frequency that the load gives it. */
#ifndef BS_SOLVER_AIR_FIELD_SELF_LOAD_H
#define BS_SOLVER_AIR_FIELD_SELF_LOAD_H

#include "solver/air_field/field.h"

/* Sets each mode's frequency, mass and resistances, and the field's solutions. */
bool bs_self_load_find(AirField *field, Error *error);

#endif

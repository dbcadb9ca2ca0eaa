/* The key `profile`, of a shell or a wall. */
#ifndef BS_INSTRUMENTS_COMMON_TURNED_H
#define BS_INSTRUMENTS_COMMON_TURNED_H

#include "model/profile.h"

/* Checks the points that were given, and if `smooth` replaces them with a curve through them. */
bool bs_turned_draw(Profile *line, bool smooth, Arena *arena, Error *error);

#endif

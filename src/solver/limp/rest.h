/* Lets a body's limp parts come to rest under gravity, in still air. */
#ifndef BS_SOLVER_LIMP_REST_H
#define BS_SOLVER_LIMP_REST_H

#include "solver/body.h"

/* The elastic parts must have been settled, and stay as they are: they are taken to be bearing the
 * limp ones already, so the load gets what cancels that weight. */
bool bs_limp_parts_settle(Body *body, Error *error);

#endif

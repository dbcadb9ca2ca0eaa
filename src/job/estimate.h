/* How long a render would take, from a short trial on this machine. */
#ifndef BS_JOB_ESTIMATE_H
#define BS_JOB_ESTIMATE_H

#include "job/render.h"

bool bs_estimate_seconds(const Scene *scene, const Method *method, double *seconds, Error *error);

#endif

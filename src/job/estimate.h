/* How long a render will take on this machine. */
#ifndef BS_JOB_ESTIMATE_H
#define BS_JOB_ESTIMATE_H

#include "job/render.h"

typedef struct {
    const Scene *scene; /* that would be played: the one asked for, or its fallback */
    Method method;
    double seconds;
} Estimate;

bool bs_estimate(Scene *scene, const RenderOptions *options, Estimate *estimate, Error *error);

#endif

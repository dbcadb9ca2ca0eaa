/* What a render leaves in memory, for its summary and its page. */
#ifndef BS_JOB_RENDER_RESULT_H
#define BS_JOB_RENDER_RESULT_H

#include "audio/buffer.h"
#include "job/scene.h"
#include "solver/run/simulation.h"

typedef struct {
    const Scene *scene; /* that was played: the one asked for, or its fallback */
    Method method;
    Simulation *simulation; /* as it ended */
    AudioBuffer *audio;     /* as it was written */
    double gain_db;
} Render;

#endif

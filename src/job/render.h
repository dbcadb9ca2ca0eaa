/* One render, from a scene to its files. */
#ifndef BS_JOB_RENDER_H
#define BS_JOB_RENDER_H

#include "audio/level.h"
#include "job/attempt.h"
#include "job/render_result.h"

typedef struct {
    OutputPaths paths;
    Mastering mastering;
    const Kernels *kernels; /* NULL for the reference */
    size_t threads;         /* 0 to choose */
    Observer observer;
    RowSink rows;
} RenderOptions;

/* What any render is summed up by. */
typedef struct {
    double duration; /* s */
    double gain_db;
    double peak_energy, radiated; /* J */
    double balance_error, max_stretch;
} Figures;

/* The method that a render tries first. */
Method bs_render_method(Scene *scene, const RenderOptions *options);

/* A run whose ledger does not hold is redone at a finer step, and one that outgrows a basis with
 * beads. No file is touched unless all are complete. Warnings go to the scene. Whatever the result,
 * bs_render_free must follow. */
bool bs_render(Scene *scene, const RenderOptions *options, Render *render, Error *error);
void bs_render_free(Render *render);

Figures bs_render_figures(const Render *render);

#endif

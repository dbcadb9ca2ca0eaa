/* Beads take over from the spectral engine. A part that does what its basis cannot follow is played
 * again from the start as beads, in a scene of its own, since its tuning depends on the engine. */
#ifndef BS_JOB_FALLBACK_H
#define BS_JOB_FALLBACK_H

#include "job/scene.h"

/* Before each run. */
void bs_fallback_reset(Scene *scene);

/* Whether the scene's last run, which failed, should be redone with more parts as beads. */
bool bs_fallback_is_due(const Scene *scene, bool diverged);

/* The scene to redo it with, playing the same events. It belongs to `scene`. NULL on failure. */
Scene *bs_fallback_scene(Scene *scene, Error *error);

/* After a run that kept a part in its basis only because the engine was named or the part is
 * trimmed. `modes_outgrown` says the same of a body on the modal engine. */
void bs_fallback_warn(Scene *scene, bool modes_outgrown);

#endif

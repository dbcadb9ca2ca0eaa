/* Scenes and renders made from text, in memory, on the leapfrog engine unless another is named. The
 * text is a printf format for what goes between a preset's outer braces, with ' for ". It is in a
 * vacuum unless it has the key `air`. Unless a function says otherwise, anything that goes wrong
 * fails the test. */
#ifndef BS_TESTS_SUPPORT_RENDERING_H
#define BS_TESTS_SUPPORT_RENDERING_H

#include "job/render.h"
#include "tests/support/scratch.h"
#include "tests/support/wave.h"

/* Put before the other keys, for a preset in air. */
#define IN_AIR "'air': true, "

/* A material with round constants. */
#define METAL "'material': {'young': 2e11, 'poisson': 0.3, 'density': 8000}"
#define METAL_YOUNG 2e11
#define METAL_POISSON 0.3
#define METAL_DENSITY 8000.0

/* The keys of a network that is one bead on a spring along z, so long that it stays upright. Its
 * arguments are the mass, the stiffness and the dashpot. */
#define OSCILLATOR                                                                                 \
    "'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': %.17g}],"                        \
    "'anchors': [{'position': [0, 0, -100]}],"                                                     \
    "'springs': [{'ends': [0, 1], 'stiffness': %.17g, 'dashpot': %.17g}]"

typedef struct {
    Scene *scene;
    Render render;
} Rendering;

/* The whole preset as JSON, which the caller frees. */
char *preset_text(const char *format, ...) BS_PRINTF(1, 2);

/* Writes the preset to a file in the folder. */
void preset_write(Scratch *scratch, const char *name, const char *format, ...) BS_PRINTF(3, 4);

Scene *scene_of(const char *format, ...) BS_PRINTF(1, 2);
Scene *scene_on(const char *engine, const char *format, ...) BS_PRINTF(2, 3);

/* Why no scene can be made of the text. */
Error scene_refusal(const char *format, ...) BS_PRINTF(1, 2);

/* The first of the scene's warnings that contains `part`, or NULL. */
const char *scene_warning(const Scene *scene, const char *part);

/* The audio is in SI units, untouched. */
Rendering rendering_of(const char *format, ...) BS_PRINTF(1, 2);
Rendering rendering_on(const char *engine, const char *format, ...) BS_PRINTF(2, 3);

/* The engines that can play alone, for a test that loops over them. */
enum { ENGINES = 2 };
static inline const char *engine_name(int number)
{
    return number % ENGINES == 0 ? "leapfrog" : "modal";
}

/* Takes over the scene, and may fail. Whatever the result, rendering_free must follow. */
bool rendering_try(Rendering *rendering, Scene *scene, const Kernels *kernels, Error *error);
void rendering_free(Rendering *rendering);

Wave rendering_wave(const Rendering *rendering, size_t channel);
const Ledger *rendering_ledger(const Rendering *rendering);
StrikeResult rendering_strike(const Rendering *rendering, size_t number);
double rendering_dt(const Rendering *rendering);

/* Where each bead is at the end. They live as long as the rendering. */
const Vec3 *rendering_beads(const Rendering *rendering);

/* The largest |balance| over the peak energy, of a render that kept the step it first chose. */
double rendering_imbalance(const Rendering *rendering);

#endif

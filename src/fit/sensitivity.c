#include "fit/sensitivity.h"

#include "fit/cents.h"
#include "model/mass.h"
#include "solver/analysis/modes.h"
#include "solver/run/equilibrium.h"

/* A fixed shape stretches a thin body whose form has changed, which is an error of second order but
 * a large one. Central differences cancel it. */
static const double difference = 1e-3;
enum { ALL_DIGITS = 17 };

typedef struct {
    const WorkingPreset *working;
    const Unknowns *unknowns;
    Tagged plan; /* the scene's part, whose mesh every other keeps */
    size_t node_count;
    const Mode **modes;
    size_t count;
} Problem;

/* A completed copy of the part's spec as it stands, on the plan's mesh. */
static void *varied_spec(const Problem *problem, Arena *arena, Error *error)
{
    const WorkingPreset *working = problem->working;
    const Tagged own = bs_member_at(&working->preset.instrument, working->struck).instrument;
    BodySpec *spec = bs_arena_copy(arena, own.spec, 1, 0, own.type->size);
    if (!bs_arena_ok(arena, error)) {
        return NULL;
    }
    spec->plan = problem->plan.spec;
    spec->spacing = ((const BodySpec *)problem->plan.spec)->spacing;
    return bs_instrument_of(&own)->complete(spec, working->preset.render.quality, arena, error)
               ? spec
               : NULL;
}

/* Adds the logarithm of each quotient at `x`, times `weight`, to every `stride`th of `sums`. */
static bool add_quotients(const Problem *problem, const double *x, double weight, double *sums,
                          size_t stride, Error *error)
{
    Arena scratch = {0};
    BeadSystem system = {0};
    Body body;
    Warnings ignored = {0};
    bs_unknowns_write(problem->unknowns, x, ALL_DIGITS);
    const void *spec = varied_spec(problem, &scratch, error);
    Vec3 *product = BS_NEW(&scratch, Vec3, problem->node_count);
    const bool ok = spec && bs_arena_ok(&scratch, error) &&
                    bs_instrument_build(bs_instrument_of(&problem->plan), spec, false, &system,
                                        &ignored, error) &&
                    (system.node_count == problem->node_count ||
                     BS_FAIL(error, BS_BAD_INPUT, "the mesh changes with the parameter")) &&
                    bs_body_settle(&body, &system, &scratch, error);
    for (size_t m = 0; ok && m < problem->count; m++) {
        const Vec3 *shape = problem->modes[m]->shape;
        bs_stiffness_apply(&system, &body.stiffness, shape, product);
        double energy = 0.0;
        for (size_t i = 0; i < system.node_count; i++) {
            energy += bs_dot(shape[i], product[i]);
        }
        sums[m * stride] +=
            weight * 0.5 * bs_cents_of(energy / bs_mass_product(&system, shape, shape));
    }
    bs_arena_free(&system.arena);
    bs_arena_free(&scratch);
    return ok;
}

/* An unknown that cannot be stepped is given no effect. */
static bool differentiate(const Problem *problem, size_t unknown, double *slopes, Error *error)
{
    const size_t stride = problem->unknowns->count;
    bool ok = true;
    for (int side = -1; ok && side <= 1; side += 2) {
        double x[BS_MOST_UNKNOWNS];
        memcpy(x, problem->unknowns->x, sizeof(x));
        x[unknown] += side * difference;
        ok = add_quotients(problem, x, 0.5 * side / difference, slopes + unknown, stride, error);
    }
    for (size_t m = 0; !ok && m < problem->count; m++) {
        slopes[m * stride + unknown] = 0.0;
    }
    return ok || error->status == BS_BAD_INPUT;
}

bool bs_has_sensitivities(const Scene *scene)
{
    const Tagged *whole = &scene->preset.instrument;
    const Member part = bs_member_at(whole, 0);
    return scene->sheets.basis_count == 0 &&
           (!part.name || (bs_length(part.rotation) == 0.0 &&
                           ((const AssemblySpec *)whole->spec)->joints.count == 0));
}

bool bs_pitch_sensitivities(const WorkingPreset *working, const Unknowns *unknowns,
                            const Scene *scene, size_t count, double *slopes, Error *error)
{
    Modes modes = {0};
    bool ok = bs_modes_find(&scene->body, count, 0.5 * scene->sample_rate, &modes, error);
    Problem problem = {.working = working,
                       .unknowns = unknowns,
                       .plan = bs_member_at(&scene->preset.instrument, working->struck).instrument,
                       .node_count = scene->system.node_count,
                       .modes = BS_NEW(&modes.arena, const Mode *, count)};
    ok = ok && bs_arena_ok(&modes.arena, error);
    while (ok && problem.count < count && bs_modes_numbered(&modes, problem.count + 1)) {
        problem.modes[problem.count] = bs_modes_numbered(&modes, problem.count + 1);
        problem.count++;
    }
    for (size_t u = 0; ok && u < unknowns->count; u++) {
        ok = differentiate(&problem, u, slopes, error);
    }
    bs_arena_free(&modes.arena);
    return ok;
}

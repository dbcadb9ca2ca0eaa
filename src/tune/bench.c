#include "tune/bench.h"

#include "solver/links.h"
#include "tune/pitches.h"

void bs_bench_apply(const Bench *bench, const Setting *setting, void *spec, Arena *arena)
{
    if (bench->moves_lever) {
        bs_lever_set(&bench->lever, setting->value, spec, arena);
    }
    if (bench->shapes) {
        bench->request->instrument->tuner.shaper->apply(spec, setting->knobs, arena);
    }
}

void *bs_bench_draft(const Bench *bench, const Setting *setting, Arena *arena, Error *error)
{
    const TuneRequest *request = bench->request;
    void *spec = bs_arena_copy(arena, request->spec, 1, 0, request->instrument->param.size);
    if (spec) {
        bs_bench_apply(bench, setting, spec, arena);
    }
    const bool ok = bs_arena_ok(arena, error) &&
                    request->instrument->complete(spec, request->quality, arena, error);
    return ok ? spec : NULL;
}

/* Warnings are for the body that is finally built to give. */
static bool build(const Bench *bench, const void *spec, const void *plan, BeadSystem *system,
                  Error *error)
{
    Warnings unheard = {0};
    return bs_instrument_build(bench->request->instrument, spec, plan, system, &unheard, error);
}

bool bs_bench_try(const Bench *bench, Setting *setting, Error *error)
{
    Arena scratch = {0};
    BeadSystem system = {0};
    const void *spec = bs_bench_draft(bench, setting, &scratch, error);
    const bool ok = spec && build(bench, spec, bench->plan, &system, error) &&
                    bs_pitches_find(bench->request->instrument, spec, &system, bench->pitch_count,
                                    setting->hz, error);
    setting->rest_stretch = 0.0;
    for (size_t i = 0; ok && i < bs_link_count(&system); i++) {
        setting->rest_stretch =
            fmax(setting->rest_stretch, bs_link_stretch(&system, bs_link(&system, i), (Vec3){0}));
    }
    bs_arena_free(&system.arena);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_bench_keeps_mesh(const Bench *bench, const Setting *setting, bool *keeps, Error *error)
{
    Arena scratch = {0};
    BeadSystem held = {0};
    BeadSystem own = {0};
    const void *spec = bs_bench_draft(bench, setting, &scratch, error);
    const bool ok = spec && build(bench, spec, bench->plan, &held, error) &&
                    build(bench, spec, spec, &own, error);
    *keeps = ok && held.node_count == own.node_count;
    for (size_t i = 0; *keeps && i < own.node_count; i++) {
        const Vec3 position = own.nodes[i].position;
        *keeps = bs_length(bs_sub(position, held.nodes[i].position)) <= 1e-7 * bs_length(position);
    }
    bs_arena_free(&held.arena);
    bs_arena_free(&own.arena);
    bs_arena_free(&scratch);
    return ok;
}

#include "job/solver_options.h"

#include "solver/run/engine_registry.h"
#include "solver/spectral/spectral.h"

/* The top of the audio band, Hz. */
static const double hearing = 20000.0;

/* At 80 kHz, leapfrog is under 2 cents sharp at 2 kHz. A given bandwidth needs only the ticks by
 * which microphones hear its highest mode, and the air's networks need half of the usual rate. */
static double least_tick_rate(const RenderSpec *spec)
{
    return fmax(0.5 * BS_NETWORK_RATE, fmin(2.5 * spec->bandwidth, BS_NETWORK_RATE));
}

/* The whole band needs at least 2. */
unsigned bs_preset_oversampling(const Preset *preset)
{
    const double rate = least_tick_rate(&preset->render);
    return (unsigned)fmax(rate < BS_NETWORK_RATE ? 1.0 : 2.0,
                          ceil(rate / preset->render.sample_rate));
}

double bs_preset_top_hz(const Preset *preset)
{
    return fmin(hearing, 0.5 * preset->render.sample_rate);
}

/* `render.nesting` is a setting of the beads' step, so with it `auto` keeps to them. */
SheetOptions bs_preset_sheet_options(const Preset *preset)
{
    static const struct {
        double top_hz, effort;
    } qualities[] = {
        [BS_DRAFT] = {10000.0, 1.0}, [BS_NORMAL] = {20000.0, 1.0}, [BS_HIGH] = {24000.0, 3.0}};
    const RenderSpec *spec = &preset->render;
    const EngineType *engine = bs_engine_type_at(spec->engine);
    const bool wanted = engine ? engine == &bs_spectral_engine : spec->nesting == BS_NONE;
    const double top_hz = fmin(qualities[spec->quality].top_hz, spec->bandwidth);
    return (SheetOptions){.top_hz = wanted ? fmin(top_hz, 0.5 * spec->sample_rate) : 0.0,
                          .effort = qualities[spec->quality].effort,
                          .insists = engine != NULL,
                          .limits_coupling = !isnan(spec->nonlinear_bandwidth),
                          .coupled_omega = 2.0 * M_PI * spec->nonlinear_bandwidth};
}

AirOptions bs_preset_air_options(const Preset *preset)
{
    static const double efforts[] = {[BS_DRAFT] = 0.4, [BS_NORMAL] = 1.0, [BS_HIGH] = 3.0};
    return (AirOptions){.top_hz = bs_preset_top_hz(preset),
                        .effort = efforts[preset->render.quality],
                        .step_rate = least_tick_rate(&preset->render)};
}

TuneRequest bs_preset_tune_request(const Preset *preset, double note)
{
    const EngineType *engine = bs_engine_type_at(preset->render.engine);
    return (TuneRequest){.quality = preset->render.quality,
                         .note = note,
                         .coupled = !(engine && engine->linear),
                         .air = preset->air == BS_YES,
                         .air_options = bs_preset_air_options(preset),
                         .sheets = bs_preset_sheet_options(preset)};
}

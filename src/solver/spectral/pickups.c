#include "solver/spectral/pickups.h"

#include "solver/continuum/mesh_basis.h"
#include "solver/spectral/bead_parts.h"

static float *add_tap(SheetProbe *own, size_t first, size_t end, ptrdiff_t delay, Arena *arena)
{
    ModeTap *tap = &own->taps[own->tap_count++];
    *tap = (ModeTap){
        .first = first / BS_BLOCK * BS_BLOCK, .end = bs_whole_blocks(end), .delay = delay};
    float *row = BS_NEW(arena, float, tap->end - tap->first);
    tap->row = row;
    return row;
}

/* The second taps lie within the paths' own spread. */
static TapRange range_of_paths(const Microphone *microphone, double tick_rate)
{
    TapRange range = {tick_rate, microphone->first + 1, 1};
    while (4 * range.span <= microphone->end - range.nearest) {
        range.span *= 4;
    }
    return range;
}

static double trim_gain(const SheetProbe *own, size_t mode)
{
    return bs_trim_gain(own->trims[mode], own->probe->channel);
}

/* It multiplies the transfers by their trims' gains. */
static bool add_taps(SheetProbe *own, const Oscillators *bank, TapRange range, const double *omegas,
                     double complex *transfers, size_t count, Arena *arena, Error *error)
{
    for (size_t m = 0; m < count; m++) {
        transfers[m] *= trim_gain(own, m);
    }
    Arena scratch = {0};
    const ModeTaps taps = bs_mode_taps(range, omegas, transfers, count, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    for (const TapRow *row = taps.rows; ok && row < taps.rows + taps.count; row++) {
        float *weights = add_tap(own, row->first, row->end, row->delay, arena);
        for (size_t m = row->first; weights && m < row->end; m++) {
            weights[m - row->first / BS_BLOCK * BS_BLOCK] =
                (float)(bank->scales[m] * bank->sincs[m] * row->weights[m]);
        }
    }
    bs_arena_free(&scratch);
    for (size_t m = 0; m < count; m++) {
        own->gains[m] = pow(cabs(transfers[m]), 2);
    }
    own->line = bs_delay_line_create(range.tick_rate, 1, (size_t)(range.nearest + range.span),
                                     own->probe->derivative, arena);
    return ok;
}

/* What a probe reads of each of a mesh's vectors, at the vector's own frequency. A residual vector
 * that rings stands for no real mode, so microphones do not hear it. */
static bool read_mesh(const MeshBasis *mesh, const Probe *probe, double tick_rate,
                      double complex *transfers, Error *error)
{
    const bool airborne = probe->kind == BS_PROBE_MICROPHONE;
    const ModalBasis basis = bs_basis_of_modes(&mesh->body, mesh->vectors.modes,
                                               airborne ? mesh->mode_count : mesh->vectors.count);
    const Microphone *microphone = &probe->microphone;
    const size_t count = microphone->count > 0 ? (size_t)(microphone->end - microphone->first) : 1;
    Arena scratch = {0};
    const Probe own = bs_probe_carry(&mesh->alone, *probe, &scratch);
    double *taps = BS_NEW(&scratch, double, count);
    Vec3 *field = BS_NEW(&scratch, Vec3, mesh->body.system->node_count);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t m = 0; ok && m < basis.mode_count; m++) {
        bs_basis_transfer(&basis, m, &own, taps, 1, field);
        for (size_t t = 0; t < count; t++) {
            const double delay = (double)(microphone->first + (ptrdiff_t)t) / tick_rate;
            transfers[m] +=
                taps[t] * cexp(bs_complex(0.0, -bs_sheet_basis_omega(&mesh->base, m) * delay));
            taps[t] = 0.0;
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool tap_in_vacuum(SheetProbe *own, const PlannedSheet *sheet, const Oscillators *bank,
                          double tick_rate, Arena *arena, Error *error)
{
    const SheetBasis *basis = sheet->basis;
    Arena scratch = {0};
    double *omegas = BS_NEW(&scratch, double, basis->count);
    for (size_t m = 0; omegas && m < basis->count; m++) {
        omegas[m] = bs_sheet_basis_omega(basis, m);
    }
    const Listener listener = {.position =
                                   bs_frame_inside(&sheet->part->frame, own->probe->position),
                               .side = own->probe->microphone.side,
                               .omegas = sheet->part->trims.count > 0 ? omegas : NULL};
    double complex *transfers = BS_NEW(&scratch, double complex, basis->count);
    const MeshBasis *mesh = bs_mesh_basis_of(sheet->basis);
    const bool ok = bs_arena_ok(&scratch, error) &&
                    (mesh ? read_mesh(mesh, own->probe, tick_rate, transfers, error)
                          : basis->methods->radiate(basis, listener, transfers, error)) &&
                    add_taps(own, bank, range_of_paths(&own->probe->microphone, tick_rate), omegas,
                             transfers, basis->count, arena, error);
    bs_arena_free(&scratch);
    return ok;
}

/* The taps leave out the modes in networks, but the gains do not. */
static bool tap_in_air(SheetProbe *own, const BeadSystem *whole, SheetAir air,
                       const Oscillators *bank, double tick_rate, Arena *arena, Error *error)
{
    const size_t first = air.model->firsts[air.group];
    const size_t count = air.model->groups[air.group].count;
    Arena scratch = {0};
    ModeHearing hearing;
    const bool ok =
        bs_hearing_find(&hearing, air.model, whole, own->probe, tick_rate, &scratch, error) &&
        bs_hearing_add_paths(&hearing, air.model, air.group, whole, own->probe, error) &&
        add_taps(own, bank, hearing.range, hearing.omegas + first, hearing.transfers + first, count,
                 arena, error);
    for (size_t m = 0; ok && m < count; m++) {
        own->gains[m] += hearing.network_powers[first + m] * pow(trim_gain(own, m), 2);
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Only a mesh has pinned beads whose force can be read. */
static bool sample_probe(SheetProbe *own, PortSampler *sampler, Arena *arena, Error *error)
{
    const Probe *probe = own->probe;
    if (probe->kind != BS_PROBE_REACTION) {
        return bs_port_sample(sampler, probe->port, probe->part, own->gains, NULL, error);
    }
    const MeshBasis *mesh = bs_mesh_basis_of(sampler->plan->parts[probe->part].basis);
    double complex *forces = BS_NEW(arena, double complex, mesh->base.count);
    const bool ok = bs_arena_ok(arena, error) && read_mesh(mesh, probe, 1.0, forces, error);
    for (size_t m = 0; ok && m < mesh->base.count; m++) {
        own->gains[m] = creal(forces[m]);
    }
    return ok;
}

static bool tap_port(SheetProbe *own, PortSampler *sampler, const Oscillators *bank,
                     double tick_rate, Arena *arena, Error *error)
{
    own->line = bs_delay_line_create(tick_rate, 1, 0, own->probe->derivative, arena);
    float *row = add_tap(own, 0, bank->capacity, 0, arena);
    if (!bs_arena_ok(arena, error) || !sample_probe(own, sampler, arena, error)) {
        return false;
    }
    for (size_t m = 0; m < sampler->plan->parts[own->probe->part].basis->count; m++) {
        own->gains[m] *= trim_gain(own, m);
        row[m] = (float)(bank->scales[m] * bank->sincs[m] * own->gains[m]);
        own->gains[m] *= own->gains[m];
    }
    return true;
}

bool bs_sheet_pickups_create(SheetPickups *pickups, PortSampler *sampler, size_t part, SheetAir air,
                             const Schedule *schedule, const Oscillators *bank, Arena *arena,
                             Error *error)
{
    *pickups = (SheetPickups){.probes = BS_NEW(arena, SheetProbe, schedule->channel_count)};
    bool ok = bs_arena_ok(arena, error);
    for (size_t p = 0; ok && p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        if (probe->part != part || probe->kind == BS_PROBE_MALLETS) {
            continue;
        }
        SheetProbe *own = &pickups->probes[pickups->count++];
        *own = (SheetProbe){.probe = probe,
                            .index = p,
                            .trims = sampler->plan->parts[part].basis->trims,
                            .gains = BS_NEW(arena, double, bank->capacity)};
        const SheetPlan *plan = sampler->plan;
        const double rate = schedule->tick_rate;
        ok = bs_arena_ok(arena, error) &&
             (probe->kind != BS_PROBE_MICROPHONE ? tap_port(own, sampler, bank, rate, arena, error)
              : air.model ? tap_in_air(own, plan->body->system, air, bank, rate, arena, error)
                          : tap_in_vacuum(own, &plan->parts[part], bank, rate, arena, error));
    }
    return ok && bs_arena_ok(arena, error);
}

static double read_tap(const ModeTap *tap, const Oscillators *bank, const double *positions)
{
    const size_t end = tap->end < bank->modes.count ? tap->end : bank->modes.count;
    return end > tap->first
               ? bank->kernels->read(tap->row, positions + tap->first, end - tap->first)
               : 0.0;
}

void bs_sheet_pickups_listen(SheetPickups *pickups, const Oscillators *bank,
                             const double *positions)
{
    for (SheetProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        for (const ModeTap *tap = own->taps; tap < own->taps + own->tap_count; tap++) {
            own->line.buffer[(own->line.now + (size_t)tap->delay) & own->line.mask] +=
                read_tap(tap, bank, positions) - tap->datum;
        }
    }
}

void bs_sheet_pickups_hear(SheetPickups *pickups, double *frame)
{
    for (SheetProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        frame[own->index] = bs_delay_line_next(&own->line);
    }
}

void bs_sheet_pickups_ignore(SheetPickups *pickups, const Oscillators *bank, const double *jump)
{
    for (SheetProbe *own = pickups->probes; own < pickups->probes + pickups->count; own++) {
        for (ModeTap *tap = own->taps; tap < own->taps + own->tap_count; tap++) {
            tap->datum += own->probe->derivative > 0 ? read_tap(tap, bank, jump) : 0.0;
        }
    }
}

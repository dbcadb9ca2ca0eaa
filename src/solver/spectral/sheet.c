#include "solver/spectral/sheet.h"

#include "model/mass.h"
#include "model/part_kind.h"
#include "model/rigid.h"
#include "solver/continuum/solid_plate.h"

/* Ticks between looks at the energy of a part that is being pushed. */
enum { EXCITED_TICKS = 8 };
/* Between samples of the motion: no simple fraction of a millisecond, so that few notes are sampled
 * in step. */
static const double sample_seconds = 3.7e-3;

/* Reading the stretch costs a kick. Without kicks, a reading therefore stands for this share of the
 * time since the last push or jump, and for this many seconds at most. */
static const double reading_share = 0.03;
static const double reading_seconds = 0.0197;

/* The root mean square of the slope beyond which rotations are no longer moderate. The strain then
 * errs by a quarter of its square, which is 1%. */
static const double steepest_slope = 0.2;
/* Where the top level of the force is needed, it must reach this share of what the beads would. */
static const double least_reach = 0.7;
/* The shift in pitch beyond which a flat plate is no longer linear: 3 cents. */
static const double largest_shift = 1.7e-3;
/* Beads have little shear, which leaves their low modes sharp by about this much of its importance.
 * A smaller shift is no reason to hand a plate to them. */
static const double beads_error = 0.15;
/* A sheet with free edges eases most of the stretch that a held one has. */
static const double free_stretch = 0.25;

/* A mode is stilled under this share of the part's peak energy, and of its present energy. */
static const double faded_share = 1e-14;
static const double masked_share = 1e-9;

/* The soft support holds each rigid motion. An overdamped mode keeps its undamped frequency. */
static ModeTuning tuning_in_vacuum(const PlannedSheet *planned, bool hung, size_t mode)
{
    const Damping *damping = &planned->part->damping;
    const bool held = hung && mode < planned->basis->rigid_count;
    const double omega = held ? BS_SUPPORT_OMEGA : bs_sheet_basis_omega(planned->basis, mode);
    const double extra = held ? BS_SUPPORT_DAMPING_RATIO * omega
                              : bs_trim_extra_rate(planned->basis->trims[mode], damping, omega);
    const double complex root = bs_damping_root(damping, omega, extra);
    if (!(cimag(root) > 1e-3 * omega && omega > 0.0)) {
        return (ModeTuning){
            .omega = omega, .rate = bs_damping_rate(damping, omega) + extra, .scale = 1.0};
    }
    const double tuned = fmin(cabs(root), 1.1 * omega);
    return (ModeTuning){.omega = tuned, .rate = fabs(creal(root)), .scale = tuned / omega};
}

/* The frequency and the shape are scaled alike, so omega times a position is what it was in a
 * vacuum, and the kicks need not know of the air. */
ModeTuning bs_sheet_mode_tuning(const PlannedSheet *planned, bool hung, SheetAir air, size_t mode)
{
    const ModeTuning own = tuning_in_vacuum(planned, hung, mode);
    const ModeLoading loading = bs_sheet_loading(air, mode);
    return (ModeTuning){own.omega * loading.scale, fmax(0.0, own.rate + loading.rate),
                        own.scale * loading.scale, loading.radiation};
}

static void tune_modes(Sheet *sheet, const BeadSystem *system, SheetAir air)
{
    const bool hung = bs_part_is_hung(system, sheet->planned->part);
    for (size_t m = 0; m < sheet->basis->count; m++) {
        bs_oscillators_tune(&sheet->bank, m, bs_sheet_mode_tuning(sheet->planned, hung, air, m));
        if (sheet->slopes) {
            sheet->slopes[m] =
                pow(bs_sheet_loading(air, m).scale * sheet->bank.sincs[m] *
                        bs_continuum_wavenumber(sheet->basis->continuum, sheet->basis->thickness,
                                                sheet->basis->omegas[m] + 1e-9),
                    2) /
                sheet->basis->mass * (m >= sheet->basis->rigid_count);
        }
    }
}

static bool is_slanted(Vec3 direction, const Part *part)
{
    return bs_length(bs_across(direction, part->frame.axes[2])) > 1e-6;
}

static bool is_played_in_plane(const Schedule *schedule, const Part *part, size_t index)
{
    bool found = false;
    for (const Action *action = schedule->actions;
         action < schedule->actions + schedule->action_count; action++) {
        found = found ||
                (action->part == index && (action->slides || is_slanted(action->direction, part)));
    }
    for (const Probe *probe = schedule->probes; probe < schedule->probes + schedule->probe_count;
         probe++) {
        found = found ||
                (probe->part == index && probe->port && is_slanted(probe->port->direction, part));
    }
    return found;
}

/* Under a slow force a pickup moves by the static compliance of all the modes. That sum has not
 * converged if half of it or more comes from the top octave of the basis, or if it is mere
 * rounding error: under a millionth of what one mode at the top would give. */
static bool is_heard_above_basis(const Sheet *sheet, const BeadSystem *system)
{
    const SheetBasis *basis = sheet->basis;
    bool found = false;
    for (const SheetProbe *own = sheet->pickups.probes;
         own < sheet->pickups.probes + sheet->pickups.count; own++) {
        double compliances[2] = {0.0, 1e-6 / (basis->mass * pow(basis->top_omega, 2))};
        for (size_t m = basis->rigid_count; m < basis->count; m++) {
            compliances[2.0 * basis->omegas[m] > basis->top_omega] +=
                own->gains[m] / pow(basis->omegas[m], 2);
        }
        found = found || (own->probe->kind == BS_PROBE_MOTION && compliances[1] >= compliances[0] &&
                          bs_port_mobility(system, own->probe->port) > 0.0);
    }
    return found;
}

bool bs_sheet_create(Sheet *sheet, const EngineContext *context, size_t part, SheetAir air,
                     SheetSteps steps, PortSampler *sampler, LinearRange *range, Arena *arena,
                     Error *error)
{
    const Method *method = context->method;
    PlannedSheet *planned = &method->sheets->parts[part];
    const size_t count = planned->basis->count;
    const MeshBasis *mesh = bs_mesh_basis_of(planned->basis);
    *sheet =
        (Sheet){.planned = planned,
                .basis = planned->basis,
                .part = part,
                .insists = method->sheets->options.insists || planned->part->trims.count > 0,
                .schedule = context->schedule,
                .bank = bs_oscillators_create(count, steps.dt, steps.steps_per_tick,
                                              air.model != NULL, bs_method_kernels(method), arena),
                .monitor = mesh ? bs_mesh_monitor_create(mesh, planned->part, air, range,
                                                         bs_method_kernels(method), arena)
                                : NULL,
                .slopes = mesh || bs_continuum_is_turned(planned->basis->continuum)
                              ? NULL
                              : BS_NEW(arena, double, count),
                .scratch = BS_NEW(arena, double, bs_whole_blocks(count))};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    tune_modes(sheet, context->body->system, air);
    sheet->kicks = bs_kicks_create(method->sheets, part, &sheet->bank, steps.slots_per_tick,
                                   method->kernels, arena);
    sheet->policy = bs_level_policy_create(&sheet->kicks, &sheet->pickups, method->duration, arena);
    if (!bs_sheet_pickups_create(&sheet->pickups, sampler, part, air, context->schedule,
                                 &sheet->bank, arena, error)) {
        return false;
    }
    if (sheet->slopes && !bs_solid_plate_is_thick(sheet->basis->continuum) &&
        is_played_in_plane(context->schedule, planned->part, part)) {
        return bs_sheet_outgrow(
            sheet, "it is a flat plate that is played or heard in its own plane", error);
    }
    const bool stiff = bs_part_kind(context->body->system, planned->part) == BS_STIFF_PART;
    /* A trim's gains may hide the low modes on purpose. */
    return stiff || planned->part->trims.count > 0 ||
           !is_heard_above_basis(sheet, context->body->system) ||
           bs_sheet_outgrow(sheet, "a pickup's motion lies mostly in modes above the band", error);
}

bool bs_sheet_outgrow(Sheet *sheet, const char *how, Error *error)
{
    sheet->planned->outgrown = sheet->planned->outgrown ? sheet->planned->outgrown : how;
    return sheet->insists ||
           BS_FAIL(error, BS_SIMULATION_FAILED, "a part needs its beads: %s", how);
}

static double vibration_energy(const Sheet *sheet)
{
    const Oscillators *bank = &sheet->bank;
    const size_t rigid = sheet->basis->rigid_count;
    const double all = 0.5 * bank->kernels->energy(&bank->modes, bank->stiffness);
    return fmax(0.0, all - bs_oscillators_energy_of(bank, 0, rigid));
}

/* Berger's approximation: the strain of a flat plate in each direction, if it were even. */
static double mean_strain(const Sheet *sheet, bool at_peak)
{
    const Oscillators *bank = &sheet->bank;
    double sum = 0.0;
    for (size_t m = sheet->basis->rigid_count; m < sheet->basis->count && m < bank->modes.count;
         m++) {
        const double p = bank->modes.position[m];
        const double v = bank->modes.velocity[m];
        sum += sheet->slopes[m] * (p * p + (at_peak ? v * v / bank->stiffness[m] : 0.0));
    }
    return 0.25 * sum * (sheet->basis->continuum->rims[1].held ? 1.0 : free_stretch);
}

/* As in Duffing's equation, the shift is three quarters of the stretching's energy over the rest.
 */
static bool check_swing(Sheet *sheet, Error *error)
{
    if (sheet->monitor) {
        bool linear = true;
        return bs_mesh_monitor_check(sheet->monitor, &sheet->bank, &linear, error) &&
               (linear || bs_sheet_outgrow(sheet, "it swings too far to be linear", error));
    }
    if (!sheet->slopes) {
        const double reach =
            fmin(sheet->basis->top_omega, 2.0 * M_PI * sheet->planned->part->bandwidth);
        if (sheet->policy.last_verdict == 0 && !sheet->kicks.plan->options.limits_coupling &&
            sheet->kicks.reaches[0].coupled < least_reach * reach) {
            return bs_sheet_outgrow(sheet, "it has too many modes to couple them all", error);
        }
        return !(sheet->kicks.reading.slope > steepest_slope) ||
               bs_sheet_outgrow(sheet, "it bends through too large an angle", error);
    }
    const Continuum *plate = sheet->basis->continuum;
    double q[3][3];
    bs_material_plane_stress(&plate->material, q);
    const double stretching = (sqrt(q[0][0] * q[1][1]) + q[0][1]) * plate->thickness *
                              sheet->basis->area * pow(mean_strain(sheet, true), 2);
    const double allowed = fmax(largest_shift, beads_error * bs_continuum_shear_importance(plate));
    /* vibration_energy would lose a faint motion in the rounding of the rigid one. */
    const double energy =
        bs_oscillators_energy_of(&sheet->bank, sheet->basis->rigid_count, sheet->basis->count);
    return !(0.75 * stretching > allowed * energy) ||
           bs_sheet_outgrow(sheet, "it is a flat plate that swings too far to be linear", error);
}

static bool sample(Sheet *sheet, Error *error)
{
    const double energy = vibration_energy(sheet);
    sheet->peak_energy = fmax(sheet->peak_energy, energy);
    sheet->kicks.reads = true;
    const Kicks *kicks = &sheet->kicks;
    if (kicks->weights[kicks->level] == 1.0 && !sheet->joined && !sheet->pushed) {
        const size_t kicked =
            kicks->level < kicks->level_count || kicks->period > 0 ? kicks->modes.count : 0;
        const size_t driven = kicked > sheet->networked ? kicked : sheet->networked;
        bs_oscillators_prune(&sheet->bank, driven > BS_BLOCK ? driven : BS_BLOCK,
                             fmin(faded_share * sheet->peak_energy, masked_share * energy));
    }
    sheet->sample_due = true;
    return check_swing(sheet, error) && (sheet->networked == 0 || sheet->kicks.level_count == 0 ||
                                         bs_level_policy_excite(&sheet->policy, energy, error));
}

/* The force must be faded in before a stroke that needs it. A part takes up only a share of a
 * mallet's energy, which is known from the strongest so far. */
static bool look_ahead(Sheet *sheet, Error *error)
{
    const Schedule *schedule = sheet->schedule;
    const size_t horizon = sheet->tick + (size_t)(BS_SUDDEN_FADE * schedule->tick_rate);
    bool ok = true;
    for (; ok && sheet->next_action < schedule->action_count &&
           bs_action_tick(schedule, &schedule->actions[sheet->next_action]) <= horizon;
         sheet->next_action++) {
        const Action *action = &schedule->actions[sheet->next_action];
        if (action->part == sheet->part && action->type->start && action->energy > 0.0) {
            const double share =
                sheet->offered > 0.0 ? fmin(1.0, sheet->peak_energy / sheet->offered) : 1.0;
            sheet->offered = fmax(sheet->offered, action->energy);
            ok = bs_level_policy_excite(&sheet->policy,
                                        vibration_energy(sheet) + share * action->energy, error);
        }
    }
    return ok;
}

bool bs_sheet_begin_tick(Sheet *sheet, Error *error)
{
    bool ok = look_ahead(sheet, error);
    sheet->kicks.gripped = sheet->tick < sheet->gripped_until;
    if (ok && sheet->tick >= sheet->next_sample) {
        sheet->next_sample += (size_t)(sample_seconds * sheet->schedule->tick_rate);
        ok = sample(sheet, error);
    }
    /* The air may set it moving, and its force can start at once only while it is nearly at rest.
     */
    const bool waits = sheet->networked > 0 && sheet->kicks.level > 0 && sheet->peak_energy == 0.0;
    if (++sheet->tick % EXCITED_TICKS == 0 && (sheet->pushed || waits)) {
        sheet->pushed = false;
        sheet->last_push = sheet->tick;
        sheet->next_reading = 0;
        ok = ok && (sheet->kicks.level == 0 ||
                    bs_level_policy_excite(&sheet->policy, vibration_energy(sheet), error));
    }
    return ok;
}

bool bs_sheet_kick(Sheet *sheet, bool starts_tick, Error *error)
{
    bs_kicks_step(&sheet->kicks, starts_tick);
    if (starts_tick) {
        bs_sheet_pickups_listen(&sheet->pickups, &sheet->bank,
                                bs_kicks_smooth_positions(&sheet->kicks, sheet->scratch));
    }
    if (!sheet->sample_due || !starts_tick || sheet->kicks.steps_since > 0) {
        return true;
    }
    sheet->sample_due = false;
    return bs_level_policy_sample(&sheet->policy, (double)sheet->tick / sheet->schedule->tick_rate,
                                  error);
}

void bs_sheet_end_pushes(Sheet *sheet)
{
    Oscillators *bank = &sheet->bank;
    bs_oscillators_gather(bank);
    if (sheet->pushed_now && sheet->kicks.period > 0 && sheet->kicks.steps_since == 0) {
        bank->dropped -= bank->kernels->share_kick(&bank->modes, &sheet->kicks.modes);
    }
    sheet->pushed_now = false;
}

double bs_sheet_energy(const Sheet *sheet)
{
    return bs_oscillators_energy(&sheet->bank) + bs_kicks_energy(&sheet->kicks);
}

/* The node is one on the ring that is most stretched. */
double bs_sheet_stretch(Sheet *sheet, const BeadSystem *system, size_t *node)
{
    if (sheet->monitor) {
        return bs_mesh_monitor_stretch(sheet->monitor, &sheet->bank, node);
    }
    const Continuum *continuum = sheet->basis->continuum;
    const Part *part = sheet->planned->part;
    const double at_rest = continuum->tension * (1.0 - continuum->material.poisson) /
                           (continuum->material.young * sheet->basis->thickness);
    *node = part->first;
    if (sheet->slopes) {
        return at_rest + mean_strain(sheet, false);
    }
    if (sheet->kicks.period > 0 || sheet->tick >= sheet->next_reading) {
        const double since = (double)(sheet->tick - sheet->last_push);
        sheet->next_reading =
            sheet->tick +
            (size_t)fmin(reading_share * since, reading_seconds * sheet->schedule->tick_rate);
        bs_kicks_read(&sheet->kicks);
    }
    const CouplingReading *reading = &sheet->kicks.reading;
    if (reading->stretch > sheet->most_stretch) {
        sheet->most_stretch = reading->stretch;
        double least = HUGE_VAL;
        for (size_t i = part->first; i < part->first + part->count; i++) {
            const Vec3 gap = bs_sub(bs_own_position(system, part, i), reading->stretched);
            *node = bs_dot(gap, gap) < least ? i : *node;
            least = fmin(least, bs_dot(gap, gap));
        }
    }
    return at_rest + reading->stretch;
}

const double *bs_sheet_amplitudes(Sheet *sheet, bool velocities)
{
    bs_oscillators_amplitudes(&sheet->bank, velocities, sheet->scratch);
    return sheet->scratch;
}

bool bs_sheet_jump(Sheet *sheet, const double *displacements, const double *velocities,
                   double *added, Error *error)
{
    Oscillators *bank = &sheet->bank;
    if (!bs_kicks_restart(&sheet->kicks, error)) {
        return false;
    }
    bs_level_policy_reset(&sheet->policy);
    sheet->last_push = sheet->tick;
    sheet->next_reading = 0;
    bank->modes.count = bank->capacity;
    *added -= bs_oscillators_energy(bank) + bs_kicks_start_energy(&sheet->kicks);
    for (size_t m = 0; m < bank->capacity; m++) {
        const bool real = m < sheet->basis->count;
        sheet->scratch[m] =
            displacements && real ? displacements[m] / (bank->scales[m] * bank->sincs[m]) : 0.0;
        bank->modes.position[m] += sheet->scratch[m];
        bank->modes.velocity[m] += velocities && real ? velocities[m] / bank->scales[m] : 0.0;
    }
    bank->version++;
    bs_sheet_pickups_ignore(&sheet->pickups, bank, sheet->scratch);
    sheet->kicks.reads = true;
    *added += bs_oscillators_energy(bank) + bs_kicks_start_energy(&sheet->kicks);
    return check_swing(sheet, error);
}

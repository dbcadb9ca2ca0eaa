/* A model's sound at a point. A mode that moves several parts is shared among them by their motion.
 */
#include "solver/air/air_model.h"
#include "solver/air/model_parts.h"
#include "solver/air_field/region_sound.h"

/* Waves that are too short for the boundary elements are heard from nearer than this many radians
 * of them, and the short-wave approximation then has them best. */
static const double near_field = 4.0;

typedef struct {
    const AirModel *model;
    const AirField *field;
    size_t part, region;
    Vec3 position;
    Hearing *hearings;
    double complex *transfers, *coupled;
    Arena *arena, *scratch;
} Listening;

/* The part's share of a mode's motion, and that of the whole region. */
static void add_shares(const Listening *self, size_t number, double weight, double shares[2])
{
    const FieldMode *mode = &self->field->modes[number];
    for (size_t p = 0; p < self->field->system->part_count; p++) {
        if (self->field->regions[self->region].surfaces.parts[p]) {
            const double share =
                bs_short_wave_share(self->field->waves[mode->group], mode->index, p);
            shares[0] += p == self->part ? weight * share : 0.0;
            shares[1] += weight * share;
        }
    }
}

static double share_of(const Listening *self, size_t number)
{
    double shares[2] = {0.0, 0.0};
    add_shares(self, number, 1.0, shares);
    return shares[1] > 0.0 ? shares[0] / shares[1] : 0.0;
}

static const ShapeTerm *term_of(const Listening *self, size_t number)
{
    const FieldMode *mode = &self->field->modes[number];
    for (const ShapeTerm *term = mode->terms; term < mode->terms + mode->term_count; term++) {
        if (term->region == self->region) {
            return term;
        }
    }
    return NULL;
}

static double complex pressure_of(const ShapeTerm *term, const double complex phases[2])
{
    return term->weights[0] * phases[0] +
           (term->weights[1] != 0.0 ? term->weights[1] * phases[1] : 0.0);
}

static double distance_to_part(const Listening *self)
{
    const BeadSystem *system = self->field->system;
    const Part *part = &system->parts[self->part];
    double least = HUGE_VAL;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        least = fmin(least, bs_length(bs_sub(self->position, system->nodes[i].position)));
    }
    return least;
}

/* The delay from the middle of the region is taken out of each unmixed mode's transfer, and put
 * back at the played mode's own frequency. */
static void mix_transfer(const Listening *self, const PlayedMode *mode,
                         const double complex (*pressures)[2], double distance)
{
    const Boundary *boundary = self->field->regions[self->region].shapes.boundary;
    const double delay = bs_length(bs_sub(self->position, boundary->centre)) / BS_SOUND_SPEED;
    double covered = 0.0;
    double complex sum = 0.0;
    for (size_t k = 0; k < mode->count; k++) {
        const FieldMode *own = &self->field->modes[mode->first + k];
        const ShapeTerm *term = term_of(self, mode->first + k);
        if (term && (own->resolved || own->wavenumber * distance > near_field)) {
            const double solved =
                BS_SOUND_SPEED * self->field->solutions[self->region][term->shape].wavenumber;
            covered += mode->mixing[k] * mode->mixing[k];
            sum += mode->mixing[k] * pressure_of(term, pressures[term->shape]) *
                   cexp(bs_complex(0.0, (solved - mode->omega) * delay));
        }
    }
    if (covered > 0.8) {
        self->hearings[mode->number] = BS_HEARD_BY_FIELD;
        self->transfers[mode->number] = share_of(self, mode->number) * sum;
    }
}

static bool hear_modes(const Listening *self, Error *error)
{
    const AirRegion *region = &self->field->regions[self->region];
    double complex(*pressures)[2] =
        bs_arena_take(self->scratch, region->shapes.count, sizeof(*pressures));
    if (!bs_arena_ok(self->scratch, error) ||
        !bs_region_receive(region, self->position, self->field->solutions[self->region],
                           region->shapes.count, pressures, error)) {
        return false;
    }
    const double distance = distance_to_part(self);
    for (size_t m = 0; m < self->model->mode_count; m++) {
        mix_transfer(self, &self->model->parts->modes[m], (const double complex(*)[2])pressures,
                     distance);
    }
    return true;
}

static double coupled_share(const Listening *self, const CoupledModes *modes, size_t mode)
{
    double shares[2] = {0.0, 0.0};
    for (size_t s = 0; s < modes->plan->mode_count; s++) {
        add_shares(self, modes->plan->coordinates[s].mode->number,
                   pow(modes->shapes[mode * modes->size + s], 2), shares);
    }
    return shares[1] > 0.0 ? shares[0] / shares[1] : 0.0;
}

/* Visits each network's solutions in this region, in one order. Without `pressures` it lists them
 * in `solutions`, unless that is NULL too. Returns how many there are. */
static size_t visit_networks(const Listening *self, AirSolution *solutions,
                             const double complex (*pressures)[2])
{
    size_t count = 0;
    for (size_t n = 0; n < self->model->network_count; n++) {
        const SolvedNetwork *solved = &self->model->parts->networks[n];
        const CoupledModes *modes = &solved->modes;
        for (size_t k = 0; k < modes->channel_count * modes->count; k++) {
            const Channel channel = modes->channels[k / modes->count];
            if (channel.region != self->region) {
                continue;
            }
            if (pressures) {
                self->coupled[self->model->networks[n].first_coupled + k % modes->count] +=
                    pressures[count][channel.phase];
            } else if (solutions) {
                solutions[count] = solved->solutions[k];
            }
            count++;
        }
    }
    return count;
}

static bool hear_networks(const Listening *self, Error *error)
{
    const size_t count = visit_networks(self, NULL, NULL);
    AirSolution *solutions = BS_NEW(self->scratch, AirSolution, count);
    double complex(*pressures)[2] = bs_arena_take(self->scratch, count, sizeof(*pressures));
    visit_networks(self, solutions, NULL);
    if (!bs_arena_ok(self->scratch, error) ||
        (count > 0 && !bs_region_receive(&self->field->regions[self->region], self->position,
                                         solutions, count, pressures, error))) {
        return false;
    }
    visit_networks(self, NULL, (const double complex(*)[2])pressures);
    for (size_t n = 0; n < self->model->network_count; n++) {
        const CoupledModes *modes = &self->model->parts->networks[n].modes;
        for (size_t j = 0; j < modes->count; j++) {
            self->coupled[self->model->networks[n].first_coupled + j] *=
                coupled_share(self, modes, j);
        }
        for (size_t s = 0; s < modes->plan->mode_count; s++) {
            const Coordinate *own = &modes->plan->coordinates[s];
            if (own->term_count > 0) {
                self->hearings[own->mode->number] = BS_HEARD_IN_NETWORK;
                self->transfers[own->mode->number] = 0.0;
            }
        }
    }
    return true;
}

static bool is_heard_rigid(const Listening *self, size_t number)
{
    return self->field->modes[number].vacuum_omega == 0.0 &&
           self->hearings[number] == BS_HEARD_BY_FIELD && share_of(self, number) > 0.0;
}

/* A short filter cannot follow a resonance that lies under the first sample, so those are held
 * still. A motion that drives one much is in a network instead. */
static AirMotion rigid_motion(const Listening *self, size_t number)
{
    const AirRegion *region = &self->field->regions[self->region];
    AirMotion motion = bs_shape_motion(region, &term_of(self, number)->shape);
    size_t count = 0;
    const Resonance *all = bs_response_resonances(region->response, motion.block, &count);
    double *extensions = BS_NEW(self->scratch, double, count);
    for (size_t j = 0; extensions && j < count; j++) {
        extensions[j] =
            all[j].wavenumber < 0.25 * region->shapes.boundary->step ? 0.0 : (double)NAN;
    }
    motion.extensions = extensions;
    return motion;
}

static bool hear_rigid(const Listening *self, AirSound *sound, Error *error)
{
    const AirRegion *region = &self->field->regions[self->region];
    const double step = BS_SOUND_SPEED * region->shapes.boundary->step;
    const size_t samples =
        1 + (size_t)fmax(1.0,
                         floor(region->shapes.boundary->top / region->shapes.boundary->step + 0.5));
    size_t count = 0;
    for (size_t m = 0; m < self->model->mode_count; m++) {
        count += is_heard_rigid(self, m);
    }
    RigidSound *rigid = BS_NEW(self->arena, RigidSound, count);
    double complex *transfers = BS_NEW(self->arena, double complex, count *samples);
    AirSolution *solutions = BS_NEW(self->scratch, AirSolution, count * samples);
    double complex(*pressures)[2] =
        bs_arena_take(self->scratch, count * samples, sizeof(*pressures));
    sound->rigid = rigid;
    for (size_t m = 0; rigid && solutions && m < self->model->mode_count; m++) {
        if (is_heard_rigid(self, m)) {
            const size_t first = sound->rigid_count * samples;
            rigid[sound->rigid_count++] = (RigidSound){m, samples, step, transfers + first};
            for (size_t i = 0; i < samples; i++) {
                solutions[first + i] = bs_region_solution(
                    region, rigid_motion(self, m), bs_rigid_sound_omega(&rigid[first / samples], i),
                    self->scratch);
            }
        }
    }
    const bool ok = bs_arena_ok(self->arena, error) && bs_arena_ok(self->scratch, error) &&
                    (count == 0 || bs_region_receive(region, self->position, solutions,
                                                     count * samples, pressures, error));
    for (size_t k = 0; ok && k < count * samples; k++) {
        const size_t mode = rigid[k / samples].mode;
        transfers[k] = share_of(self, mode) * pressure_of(term_of(self, mode), pressures[k]);
    }
    return ok;
}

static bool listen(AirModel *model, HeardPoint *point, Error *error)
{
    Arena scratch = {0};
    Listening self = {.model = model,
                      .field = &model->parts->field,
                      .part = point->part,
                      .position = point->position,
                      .hearings = BS_NEW(&model->arena, Hearing, model->mode_count),
                      .transfers = BS_NEW(&model->arena, double complex, model->mode_count),
                      .coupled = BS_NEW(&model->arena, double complex, model->coupled_count),
                      .arena = &model->arena,
                      .scratch = &scratch};
    point->sound =
        (AirSound){.hearings = self.hearings, .transfers = self.transfers, .coupled = self.coupled};
    while (self.region < self.field->region_count &&
           !self.field->regions[self.region].surfaces.parts[point->part]) {
        self.region++;
    }
    const bool ok = bs_arena_ok(&model->arena, error) &&
                    (self.region == self.field->region_count ||
                     (hear_modes(&self, error) && hear_networks(&self, error) &&
                      hear_rigid(&self, &point->sound, error)));
    bs_arena_free(&scratch);
    return ok;
}

const AirSound *bs_air_listen(AirModel *model, size_t part, Vec3 position, Error *error)
{
    for (const HeardPoint *point = model->parts->heard; point; point = point->next) {
        if (point->part == part && bs_length(bs_sub(point->position, position)) == 0.0) {
            return &point->sound;
        }
    }
    HeardPoint *point = BS_NEW(&model->arena, HeardPoint, 1);
    if (!bs_arena_ok(&model->arena, error)) {
        return NULL;
    }
    *point = (HeardPoint){.next = model->parts->heard, .part = part, .position = position};
    if (!listen(model, point, error)) {
        return NULL;
    }
    model->parts->heard = point;
    return &point->sound;
}

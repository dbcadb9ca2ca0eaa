/* The strength of a coupling is how much of one member's motion it puts in the other, by
 * first-order perturbation theory. Members that strong couplings join are one network. */
#include "solver/air/network_plan.h"

#include "base/disjoint_sets.h"
#include "solver/air_field/clusters.h"

static const double least_strength = 0.015;
/* Within one part, a mutual mass under this share of the modes' own merely trades one of two close
 * modes for the other. */
static const double least_mutual_mass = 0.005;
/* An enclosure's resonances are heard however weakly they are driven, by the modes that have this
 * share of the strongest coupling. Those of a lone open part must be this strongly coupled. */
static const double driving_share = 0.1;
static const double open_strength = 0.15;
/* A share of a mode's stiffness from sealed air counts as this many times as strong a coupling. */
static const double sealed_strength = 10.0;
/* Of a rigid motion on the air, rad/s. */
static const double least_bounce = 2.0 * M_PI * 5.0;
/* A weakened coupling gives this share of a trim's decay, and the body's own loss the rest. */
static const double weakened_share = 0.8;
/* At normal quality, in all the networks; stepped modes come on top. */
static const double most_modes = 100.0;
static const double most_oscillators = 48.0;

/* Members are numbered with the coordinates first, and then the oscillators. */
typedef struct {
    const AirField *field;
    NetworkPlan all;
    double *rates;     /* of the coordinates' decay */
    double *strengths; /* of each member's coupling to each coordinate; 0 if it is too weak */
    bool *chosen;
    size_t *sets;
} Selection;

static double nearness(double a, double b, double rate)
{
    return a * b / hypot(a * a - b * b, (a + b) * rate + 1e-9 * a * b);
}

static bool share_one_part(const BeadSystem *system, const PlayedMode *a, const PlayedMode *b)
{
    double overlap = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        overlap += a->shares[p] * b->shares[p];
    }
    return overlap > 0.98;
}

/* A rigid motion is left alone, and heard as a click, unless it bounces on some of the air as a
 * loose lid does. */
static bool can_couple(const Selection *self, size_t index)
{
    bool can = self->all.coordinates[index].mode->vacuum_omega > 0.0;
    for (size_t j = 0; !can && j < self->all.oscillator_count; j++) {
        can = fabs(self->all.couplings[j * self->all.mode_count + index]) >
              fmax(least_bounce, 0.1 * self->all.oscillators[j].omega);
    }
    return can;
}

static void weigh_pairs(const Selection *self)
{
    const size_t count = self->all.mode_count;
    for (size_t k = 0; k < count * count; k++) {
        const Coordinate *a = &self->all.coordinates[k / count];
        const Coordinate *b = &self->all.coordinates[k % count];
        const double mutual = fabs(self->all.mass[k]) / sqrt((1.0 + a->mass) * (1.0 + b->mass));
        const double strength =
            mutual * nearness(a->omega, b->omega, self->rates[k / count] + self->rates[k % count]);
        const bool counts =
            a != b && can_couple(self, k / count) && can_couple(self, k % count) &&
            strength > least_strength &&
            (mutual > least_mutual_mass || !share_one_part(self->field->system, a->mode, b->mode));
        self->strengths[k] = counts ? strength : 0.0;
    }
}

/* Returns whether it is worth playing. */
static bool weigh_oscillator(const Selection *self, size_t index)
{
    const size_t count = self->all.mode_count;
    const AirOscillator *own = &self->all.oscillators[index];
    double *strengths = self->strengths + (count + index) * count;
    double most = 0.0;
    for (size_t s = 0; s < count; s++) {
        const Coordinate *mode = &self->all.coordinates[s];
        const double coupling = fabs(self->all.couplings[index * count + s]) / mode->vacuum_omega;
        strengths[s] =
            own->omega > 0.0
                ? coupling * nearness(mode->omega, own->omega,
                                      self->rates[s] + own->radiation + 0.02 * own->omega)
                : sealed_strength * coupling * coupling;
        strengths[s] = can_couple(self, s) ? strengths[s] : 0.0;
        most = fmax(most, strengths[s]);
    }
    const bool heard = own->omega > 0.0 && most > 1e-7 &&
                       bs_air_surfaces_enclose(self->field->regions[own->channel.region].surfaces);
    const bool played = heard || most > open_strength;
    for (size_t s = 0; s < count; s++) {
        if (heard && strengths[s] > driving_share * most) {
            strengths[s] = fmax(strengths[s], 3.0 * least_strength * strengths[s] / most);
        } else if (!played || strengths[s] < least_strength) {
            strengths[s] = 0.0;
        }
    }
    return played;
}

/* Low modes come first, since they are loud and far apart. */
static double priority_of(const Selection *self, size_t index)
{
    const size_t count = self->all.mode_count;
    double most = 0.0;
    for (size_t k = 0; k < count + self->all.oscillator_count; k++) {
        most = k < count || self->chosen[k] ? fmax(most, self->strengths[k * count + index]) : most;
    }
    return sqrt(fmin(most, 0.3)) / self->all.coordinates[index].omega;
}

/* Twins have one priority, and are taken or left together. */
static void choose(const Selection *self, double effort, double *priorities)
{
    const size_t count = self->all.mode_count;
    double taken = 0.0;
    for (size_t j = 0; j < self->all.oscillator_count; j++) {
        const bool room = taken < most_oscillators * sqrt(effort) ||
                          self->all.oscillators[j].omega == self->all.oscillators[j - 1].omega;
        if (!room) {
            break;
        }
        self->chosen[count + j] = weigh_oscillator(self, j);
        taken += self->chosen[count + j];
    }
    for (size_t s = 0; s < count; s++) {
        priorities[s] =
            bs_mode_needs_network(self->all.coordinates[s].mode) ? 0.0 : priority_of(self, s);
    }
    for (size_t s = 0; s < count; s++) {
        double ahead = 0.0;
        for (size_t t = 0; t < count; t++) {
            ahead += priorities[t] > 1.001 * priorities[s];
        }
        self->chosen[s] = bs_mode_needs_network(self->all.coordinates[s].mode) ||
                          (priorities[s] > 0.0 && ahead < most_modes * sqrt(effort));
    }
}

static void connect(const Selection *self)
{
    const size_t count = self->all.mode_count;
    for (size_t k = 0; k < (count + self->all.oscillator_count) * count; k++) {
        if (self->strengths[k] > 0.0 && self->chosen[k / count] && self->chosen[k % count]) {
            bs_sets_join(self->sets, k / count, k % count);
        }
    }
}

/* Lists the members of a set, with sealed air last. */
static NetworkPlan list_members(const Selection *self, size_t set, size_t *members)
{
    const size_t count = self->all.mode_count;
    const size_t total = count + self->all.oscillator_count;
    NetworkPlan plan = {0};
    for (size_t k = 0; k < 2 * total; k++) {
        const size_t member = k < total ? k : k - total;
        const bool sealed = member >= count && self->all.oscillators[member - count].omega == 0.0;
        if (sealed == (k >= total) && bs_sets_find(self->sets, member) == set) {
            members[plan.mode_count + plan.oscillator_count] = member;
            *(member < count ? &plan.mode_count : &plan.oscillator_count) += 1;
        }
    }
    return plan;
}

static void fill(NetworkPlan *plan, const NetworkPlan *all, const size_t *members, Arena *arena)
{
    const size_t count = plan->mode_count;
    plan->coordinates = BS_NEW(arena, Coordinate, count);
    plan->oscillators = BS_NEW(arena, AirOscillator, plan->oscillator_count);
    plan->mass = BS_NEW(arena, double, count *count);
    plan->couplings = BS_NEW(arena, double, count * plan->oscillator_count);
    for (size_t s = 0; !arena->failed && s < count; s++) {
        plan->coordinates[s] = all->coordinates[members[s]];
        for (size_t t = 0; t < count; t++) {
            plan->mass[t * count + s] = all->mass[members[t] * all->mode_count + members[s]];
        }
        for (size_t j = 0; j < plan->oscillator_count; j++) {
            const size_t own = members[count + j] - all->mode_count;
            plan->oscillators[j] = all->oscillators[own];
            plan->couplings[j * count + s] = all->couplings[own * all->mode_count + members[s]];
        }
    }
}

/* A mode that overlaps a resonance loses its energy through it, as a bar does through its tube.
 * With a coupling k and the resonance's decay rate g, the pair's roots obey r (g - r) = k^2, where
 * r is their decay rate. Less damping on the resonance would only split them, so a trim that asks
 * for a slower decay weakens the coupling instead. */
static void weaken_couplings(const NetworkPlan *plan)
{
    for (size_t k = 0; k < plan->oscillator_count * plan->mode_count; k++) {
        const AirOscillator *air = &plan->oscillators[k / plan->mode_count];
        const Coordinate *own = &plan->coordinates[k % plan->mode_count];
        if (!bs_trim_has_rate(own->mode->trim)) {
            continue;
        }
        const double rate = own->mode->trim->rate;
        const double width = air->radiation + 0.5 * air->wall_loss * air->omega;
        const double coupling = 0.5 * fabs(plan->couplings[k]) / sqrt(1.0 + own->mass);
        const double gap = own->omega - air->omega;
        if (2.0 * rate < width && coupling < width && fabs(gap) < BS_OVERLAP_WIDTHS * width) {
            const double allowed = rate * (width - rate + gap * gap / (width - rate));
            plan->couplings[k] *= fmin(1.0, sqrt(weakened_share * allowed) / coupling);
        }
    }
}

NetworkPlan *bs_networks_plan(const AirField *field, const PlayedMode *modes, double effort,
                              size_t *count, Arena *arena)
{
    Selection self = {.field = field, .all = bs_network_candidates(field, modes, effort, arena)};
    const size_t candidates = self.all.mode_count;
    const size_t total = candidates + self.all.oscillator_count;
    self.rates = BS_NEW(arena, double, candidates);
    self.strengths = BS_NEW(arena, double, total *candidates);
    self.chosen = BS_NEW(arena, bool, total);
    self.sets = bs_sets_create(total, arena);
    double *priorities = BS_NEW(arena, double, candidates);
    size_t *members = BS_NEW(arena, size_t, total);
    NetworkPlan *plans = BS_NEW(arena, NetworkPlan, candidates);
    *count = 0;
    if (arena->failed) {
        return NULL;
    }
    for (size_t s = 0; s < candidates; s++) {
        const PlayedMode *mode = self.all.coordinates[s].mode;
        self.rates[s] =
            fmax(bs_air_rate(mode, mode->radiated), bs_body_rate(field->system, mode, mode->omega));
    }
    weigh_pairs(&self);
    choose(&self, effort, priorities);
    connect(&self);
    for (size_t s = 0; s < candidates; s++) {
        NetworkPlan plan = list_members(&self, s, members);
        if (plan.mode_count + plan.oscillator_count > 1 ||
            (plan.mode_count == 1 && bs_mode_needs_network(self.all.coordinates[s].mode))) {
            fill(&plan, &self.all, members, arena);
            if (!arena->failed) {
                weaken_couplings(&plan);
            }
            plans[(*count)++] = plan;
        }
    }
    return plans;
}

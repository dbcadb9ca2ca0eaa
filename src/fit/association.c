#include "fit/association.h"

#include "audio/analysis/quantile.h"
#include "fit/cents.h"
#include "fit/gaussian.h"

/* A search starts from each pairing of each of the strongest few partials, and keeps BEAM
 * hypotheses. */
enum { SEED_PARTIALS = 2, BEAM = 12 };

/* Peaks that are not the body's, in an octave, among those as strong as the strongest. There are
 * ten times as many for each `clutter_db` further down. */
static const double clutter_density = 0.02;
static const double clutter_db = 19.0;
static const double strong_db = -20.0;

typedef struct Hypothesis {
    const Gaussian *pitches;
    const struct Hypothesis *parent;
    size_t partial, mode; /* its last pair; the root has none */
    double cost;          /* minus the logarithm of its odds, if no other mode is expected */
} Hypothesis;

typedef struct {
    const FitTarget *target;
    const ModeSurvey *survey;
    PitchPrior prior;
    size_t *order;              /* the partials, from the strongest */
    const double *silences;     /* by mode, the cost of its not being heard */
    const double *unlikenesses; /* by partial and mode, the cost of their levels and decays */
} Search;

/* The cost of a mode's not being heard. One of the loudest of all seldom fails to be. */
static double silence(const Cluster *mode)
{
    const double heard = 0.7 / (1.0 + exp(-(mode->salience + 15.0) / 6.0));
    return mode->hz < 25.0 ? 0.0 : -log(1.0 - heard) + 2.0 * fmax(1.0 + mode->db / 15.0, 0.0);
}

/* A stroke elsewhere may ring a mode that this one misses. What is damped by its radiation or its
 * mounts, though, cannot ring for long. */
static double unlikeness(const Search *search, const Cluster *partial, const Cluster *mode)
{
    const double louder = partial->salience - mode->salience;
    const double longer = log(search->survey->sines.items[mode->louder].rate /
                              search->target->sines.items[partial->louder].rate);
    const double density = clutter_density * pow(10.0, -partial->db / clutter_db) / 1200.0;
    return log(density) + fmin(fmax(louder, -0.5 * louder) / 10.0, 4.0) +
           bs_clamp(longer - 0.7, 0.0, 2.5);
}

static bool has_mode(const Hypothesis *hypothesis, size_t mode)
{
    while (hypothesis->parent && hypothesis->mode != mode) {
        hypothesis = hypothesis->parent;
    }
    return hypothesis->parent != NULL;
}

static double noise_of(const Search *search, const Cluster *partial)
{
    const DampedSine *sine = &search->target->sines.items[partial->louder];
    return hypot(search->prior.noise, bs_error_cents(sine));
}

/* Its pitches are left for `settle`, since most such hypotheses are dropped at once. */
static Hypothesis extended(const Search *search, const Hypothesis *parent, size_t partial,
                           size_t mode)
{
    const Cluster *own = &search->target->clusters.items[partial];
    const double cost =
        bs_gaussian_surprise(parent->pitches, mode, bs_cents_of(own->hz), noise_of(search, own)) +
        search->unlikenesses[partial * search->survey->clusters.count + mode] -
        search->silences[mode];
    return (Hypothesis){NULL, parent, partial, mode, parent->cost + cost};
}

static const Hypothesis *settle(const Search *search, Hypothesis hypothesis, Arena *arena)
{
    const Cluster *own = &search->target->clusters.items[hypothesis.partial];
    if (!hypothesis.pitches && hypothesis.parent) {
        hypothesis.pitches =
            bs_gaussian_observe(hypothesis.parent->pitches, hypothesis.mode, bs_cents_of(own->hz),
                                noise_of(search, own), arena);
    }
    return hypothesis.pitches ? bs_arena_copy(arena, &hypothesis, 1, 0, sizeof(hypothesis)) : NULL;
}

/* The best so far, by rising cost. */
typedef struct {
    Hypothesis items[BEAM];
    size_t count;
} Beam;

static void offer(Beam *beam, Hypothesis hypothesis)
{
    size_t place = beam->count;
    for (; place > 0 && hypothesis.cost < beam->items[place - 1].cost; place--) {
        if (place < BEAM) {
            beam->items[place] = beam->items[place - 1];
        }
    }
    if (place < BEAM) {
        beam->items[place] = hypothesis;
        beam->count += beam->count < BEAM;
    }
}

static bool is_excluded(const Search *search, size_t mode)
{
    return search->prior.excluded && search->prior.excluded[mode];
}

static Beam advance(const Search *search, const Beam *beam, size_t partial, Arena *arena)
{
    Beam next = {0};
    for (size_t h = 0; h < beam->count; h++) {
        const Hypothesis *parent = settle(search, beam->items[h], arena);
        for (size_t m = 0; parent && m < search->survey->clusters.count; m++) {
            const Hypothesis child = extended(search, parent, partial, m);
            if (child.cost < parent->cost + 2.0 && !is_excluded(search, m) &&
                !has_mode(parent, m)) {
                offer(&next, child);
            }
        }
        if (parent) {
            offer(&next, *parent);
        }
    }
    return next;
}

/* The modes over the highest partial may be missing because the mallet was soft. Those under the
 * lowest strong one count double, since a body that is taken as too large always has some. */
static double whole_cost(const Search *search, const Hypothesis *hypothesis)
{
    const Clusters partials = search->target->clusters;
    const double top = bs_cents_of(partials.items[partials.count - 1].hz);
    const Cluster *lowest = partials.items;
    while (lowest->db < strong_db && lowest + 1 < partials.items + partials.count) {
        lowest++;
    }
    double cost = hypothesis->cost;
    for (size_t m = 0; m < search->survey->clusters.count; m++) {
        const double cents = hypothesis->pitches->means[m];
        const double weight = has_mode(hypothesis, m)           ? 1.0
                              : cents > top                     ? 0.0
                              : cents < bs_cents_of(lowest->hz) ? 2.0
                                                                : 1.0;
        cost += weight * search->silences[m];
    }
    return cost;
}

static void search_from(const Search *search, const Hypothesis *root, size_t rank, size_t mode,
                        Association *best, Arena *arena)
{
    const size_t count = search->target->clusters.count;
    Beam beam = {{extended(search, root, search->order[rank], mode)}, 1};
    for (size_t next = rank + 1; next < count; next++) {
        beam = advance(search, &beam, search->order[next], arena);
    }
    for (size_t h = 0; h < beam.count; h++) {
        const Hypothesis *last = settle(search, beam.items[h], arena);
        if (!last || -whole_cost(search, last) <= best->evidence) {
            continue;
        }
        best->evidence = -whole_cost(search, last);
        for (size_t p = 0; p < count; p++) {
            best->modes[p] = BS_NONE;
        }
        for (; last->parent; last = last->parent) {
            best->modes[last->partial] = last->mode;
        }
    }
}

static const Gaussian *prepare(Search *search, Arena *arena)
{
    const Clusters partials = search->target->clusters;
    const Clusters modes = search->survey->clusters;
    double *means = BS_NEW(arena, double, modes.count);
    double *silences = BS_NEW(arena, double, modes.count);
    double *unlikenesses = BS_NEW(arena, double, partials.count *modes.count);
    search->order = BS_NEW(arena, size_t, partials.count);
    if (arena->failed) {
        return NULL;
    }
    for (size_t m = 0; m < modes.count; m++) {
        means[m] = bs_cents_of(modes.items[m].hz);
        silences[m] = is_excluded(search, m) ? 0.0 : silence(&modes.items[m]);
    }
    for (size_t p = 0; p < partials.count; p++) {
        size_t place = p;
        for (; place > 0 && partials.items[search->order[place - 1]].db < partials.items[p].db;
             place--) {
            search->order[place] = search->order[place - 1];
        }
        search->order[place] = p;
        for (size_t m = 0; m < modes.count; m++) {
            unlikenesses[p * modes.count + m] =
                unlikeness(search, &partials.items[p], &modes.items[m]);
        }
    }
    search->silences = silences;
    search->unlikenesses = unlikenesses;
    return bs_gaussian_create(modes.count, means, search->prior.covariance, arena);
}

static double median_interval(const Search *search, const size_t *modes, Arena *arena)
{
    const Clusters partials = search->target->clusters;
    double *intervals = BS_NEW(arena, double, partials.count);
    size_t count = 0;
    for (size_t p = 0; intervals && p < partials.count; p++) {
        if (modes[p] != BS_NONE) {
            intervals[count++] =
                bs_cents_of(partials.items[p].hz / search->survey->clusters.items[modes[p]].hz);
        }
    }
    return count > 0 ? bs_quantile(intervals, count, 0.5) : 0.0;
}

bool bs_associate(const FitTarget *target, const ModeSurvey *survey, PitchPrior prior,
                  Association *association, Arena *arena, Error *error)
{
    const size_t count = target->clusters.count;
    *association = (Association){.modes = BS_NEW(arena, size_t, count), .evidence = -HUGE_VAL};
    Search search = {.target = target, .survey = survey, .prior = prior};
    const Hypothesis root = {.pitches = prepare(&search, arena)};
    bool ok = bs_arena_ok(arena, error);
    for (size_t p = 0; ok && p < count; p++) {
        association->modes[p] = BS_NONE;
    }
    for (size_t rank = 0; rank < SEED_PARTIALS && rank < count; rank++) {
        for (size_t m = 0; ok && m < survey->clusters.count; m++) {
            Arena scratch = {0};
            if (!is_excluded(&search, m)) {
                search_from(&search, &root, rank, m, association, &scratch);
            }
            ok = bs_arena_ok(&scratch, error);
            bs_arena_free(&scratch);
        }
    }
    association->cents = ok ? median_interval(&search, association->modes, arena) : 0.0;
    return ok && bs_arena_ok(arena, error);
}

/* A resonance of the air cannot be trimmed, and so must be at the partial already. */
static bool is_free(const Search *search, const Association *association, size_t partial,
                    size_t mode)
{
    const Cluster *own = &search->survey->clusters.items[mode];
    bool free = !search->survey->modes[own->louder].acoustic ||
                fabs(bs_cents_of(own->hz / search->target->clusters.items[partial].hz)) < 10.0;
    for (size_t p = 0; p < search->target->clusters.count; p++) {
        free = free && association->modes[p] != mode;
    }
    return free;
}

bool bs_associate_rest(const FitTarget *target, const ModeSurvey *survey, double noise,
                       Association *association, Error *error)
{
    Arena arena = {0};
    const size_t count = survey->clusters.count;
    Search search = {.target = target,
                     .survey = survey,
                     .prior = {BS_NEW(&arena, double, count *count), noise, NULL}};
    const Hypothesis root = {.pitches = prepare(&search, &arena)};
    const bool ok = bs_arena_ok(&arena, error);
    for (size_t rank = 0; ok && rank < target->clusters.count; rank++) {
        const size_t partial = search.order[rank];
        double least = association->modes[partial] == BS_NONE ? 0.0 : -HUGE_VAL;
        for (size_t m = 0; m < count; m++) {
            const double cost = extended(&search, &root, partial, m).cost;
            if (cost < least && is_free(&search, association, partial, m)) {
                least = cost;
                association->modes[partial] = m;
            }
        }
    }
    bs_arena_free(&arena);
    return ok;
}

/* Modes that are within an octave or so are taken to move alike. */
bool bs_associate_roughly(const FitTarget *target, const ModeSurvey *survey,
                          Association *association, Arena *arena, Error *error)
{
    const double size_cents = 1200.0;
    const double shape_cents = 80.0;
    const double own_cents = 30.0;
    const Clusters modes = survey->clusters;
    double *covariance = BS_NEW(arena, double, modes.count *modes.count);
    for (size_t k = 0; covariance && k < modes.count * modes.count; k++) {
        const double octaves =
            log2(modes.items[k / modes.count].hz / modes.items[k % modes.count].hz);
        covariance[k] = pow(size_cents, 2) + pow(shape_cents, 2) * exp(-0.5 * octaves * octaves);
    }
    return bs_arena_ok(arena, error) &&
           bs_associate(target, survey, (PitchPrior){covariance, own_cents, NULL}, association,
                        arena, error);
}

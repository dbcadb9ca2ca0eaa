#include "tune/resonator.h"

#include "geometry/proximity.h"
#include "model/part_kind.h"

enum { MAX_TRIALS = 8, MAX_BLIND_TRIALS = 3, DIGITS = 5 };

/* A step that is smaller than this errs by under a tenth of itself, so its result is not
 * measured. */
static const double trusted_cents = 20.0;

void bs_resonator_start(WallSpec *wall, double note, Warnings *warnings)
{
    wall->tune.note = note > 0.0 ? note : wall->tune.note;
    if (!isnan(wall->tune.note) && !isnan(wall->height)) {
        bs_warn(warnings, "instrument.height is set by hand as well; tune replaces it");
        wall->height = NAN;
    }
}

static bool is_tuned(const Tagged *instrument, size_t rank)
{
    const Member member = bs_member_at(instrument, rank);
    return bs_member_is_wall(&member) &&
           !isnan(((const WallSpec *)member.instrument.spec)->tune.note);
}

bool bs_resonators_wanted(const Tagged *instrument)
{
    bool wanted = false;
    for (size_t rank = 0; rank < bs_member_count(instrument); rank++) {
        wanted = wanted || is_tuned(instrument, rank);
    }
    return wanted;
}

typedef struct {
    Tagged whole;
    size_t rank;
    WallSpec *wall;        /* the whole's member of that rank */
    const AirOptions *air; /* the render's, so that the air has the mesh that is played */
    Error *error;
} Resonator;

/* The sheets and solids that come within `reach` of the wall. */
static void find_near_parts(const BeadSystem *system, const Surface *own, double reach, bool *near,
                            Arena *scratch)
{
    Vec3 *points = BS_NEW(scratch, Vec3, system->node_count);
    for (size_t i = 0; points && i < system->node_count; i++) {
        points[i] = system->nodes[i].position;
    }
    for (size_t p = 0; points && p < system->part_count; p++) {
        const Part *part = &system->parts[p];
        near[p] = bs_part_bounds_air(system, part) &&
                  bs_surface_count_near(own, points + part->first, part->count, reach, scratch) > 0;
    }
}

/* Keeps its own wall, and those that are built onto it, such as a lid. Any other would bring
 * resonances of its own. */
static void keep_walls(const Resonator *resonator, const Surface *own, double reach,
                       BeadSystem *system)
{
    const size_t first = system->part_count;
    system->wall_count = 0;
    for (size_t rank = first; rank < bs_member_count(&resonator->whole); rank++) {
        const Wall wall = system->walls[rank - first];
        if (rank == resonator->rank ||
            (!is_tuned(&resonator->whole, rank) &&
             bs_surface_count_near(own, wall.surface.points, wall.surface.point_count, reach,
                                   &system->arena) > 0)) {
            system->walls[system->wall_count++] = wall;
        }
    }
}

/* `hz` becomes infinite if there is no resonance under `top_hz`. */
static bool measure(const Resonator *resonator, double top_hz, double *hz)
{
    BeadSystem system;
    Subsystem near = {0};
    Warnings ignored = {0};
    Error *error = resonator->error;
    bool ok =
        bs_instrument_build(&bs_assembly, resonator->whole.spec, true, &system, &ignored, error);
    if (ok) {
        const Surface own = system.walls[resonator->rank - system.part_count].surface;
        const double end = bs_wall_end_correction(resonator->wall);
        bool kept[BS_MAX_PARTS] = {false};
        find_near_parts(&system, &own, 4.0 * end, kept, &system.arena);
        keep_walls(resonator, &own, 0.01 * end, &system);
        AirOptions options = *resonator->air;
        options.highest_hz = top_hz;
        size_t count = 1;
        ok = bs_arena_ok(&system.arena, error) &&
             bs_subsystem_create(&near, &system, kept, error) &&
             bs_air_resonances(&near.system, options, hz, &count, error);
        *hz = ok && count > 0 ? *hz : HUGE_VAL;
    }
    bs_arena_free(&near.system.arena);
    bs_arena_free(&system.arena);
    return ok;
}

typedef struct {
    double height, hz;
} Trial;

static double cents_off(const Resonator *resonator, Trial trial)
{
    return fabs(1200.0 * log2(trial.hz / bs_wall_pitch(resonator->wall)));
}

/* The secant method, in the logarithms of the pitch and of the height with its end correction. For
 * a tube they are in a line of slope -1. `before` is the last trial that found a resonance. */
static double next_height(const WallSpec *wall, Trial before, Trial last)
{
    const double end = bs_wall_end_correction(wall);
    const double length = last.height + end;
    if (!isfinite(last.hz)) {
        /* It lies over the search, or if one was found before, it has grown too broad to be one. */
        return isfinite(before.hz) ? 0.5 * (before.height + last.height) : 2.0 * length - end;
    }
    const double slope =
        isfinite(before.hz) ? log(last.hz / before.hz) / log(length / (before.height + end)) : -1.0;
    const double step = log(bs_wall_pitch(wall) / last.hz) / fmax(-3.0, fmin(slope, -0.1));
    return fmax(length * exp(fmin(step, 1.5)) - end, 0.2 * last.height);
}

/* Leaves the wall at the best height, and gives the nearest trial. */
static bool solve(const Resonator *resonator, Trial *best)
{
    WallSpec *wall = resonator->wall;
    Trial before = *best = (Trial){wall->height, HUGE_VAL};
    for (int trial = 0; trial < (isfinite(best->hz) ? MAX_TRIALS : MAX_BLIND_TRIALS); trial++) {
        Trial last = {.height = wall->height};
        if (!measure(resonator, 1.5 * bs_wall_pitch(wall), &last.hz)) {
            return false;
        }
        *best = cents_off(resonator, last) < cents_off(resonator, *best) ? last : *best;
        const double next = fmin(next_height(wall, before, last), BS_MOST_WALL_HEIGHT);
        wall->height = bs_round_digits(fmax(next, BS_LEAST_WALL_HEIGHT), DIGITS);
        if (cents_off(resonator, last) < trusted_cents) {
            return true;
        }
        if (wall->height == last.height) {
            break;
        }
        before = isfinite(last.hz) ? last : before;
    }
    wall->height = best->height;
    return true;
}

static void refuse(const Resonator *resonator, Trial best)
{
    const Member member = bs_member_at(&resonator->whole, resonator->rank);
    char path[BS_MEMBER_PATH_SIZE];
    char found[80] = "its air has no clear resonance near that";
    if (isfinite(best.hz)) {
        snprintf(found, sizeof(found), "the nearest is %.5g Hz, at a height of %.3g m", best.hz,
                 best.height);
    }
    bs_error_set(
        resonator->error, BS_BAD_INPUT,
        "%sinstrument.tune asks for %.5g Hz, and %s; expected a narrower wall, or a %s note",
        bs_member_path(&member, path), bs_wall_pitch(resonator->wall), found,
        best.height < BS_MOST_WALL_HEIGHT ? "lower" : "higher");
}

static bool tune_one(const Resonator *resonator, Warnings *lenience)
{
    Trial best;
    if (!solve(resonator, &best)) {
        return false;
    }
    if (cents_off(resonator, best) < trusted_cents) {
        return true;
    }
    refuse(resonator, best);
    if (lenience) {
        bs_warn(lenience, "%s", resonator->error->message);
        *resonator->error = (Error){0};
    }
    return lenience;
}

bool bs_resonators_tune(const Tagged *instrument, const AssemblySpec *placed, const AirOptions *air,
                        Warnings *lenience, Error *error)
{
    const Tagged whole = bs_assembly_tagged(placed);
    for (size_t rank = 0; rank < bs_member_count(&whole); rank++) {
        if (!is_tuned(&whole, rank)) {
            continue;
        }
        const Resonator resonator = {whole, rank, bs_member_at(&whole, rank).instrument.spec, air,
                                     error};
        if (air && !tune_one(&resonator, lenience)) {
            return false;
        }
        WallSpec *given = bs_member_at(instrument, rank).instrument.spec;
        given->height = resonator.wall->height;
        given->tune = (WallTune){NAN, NAN};
    }
    return true;
}

#include "solver/analysis/mode_owners.h"

#include "model/mass.h"
#include "solver/sparse/eigen.h"

#include <assert.h>

/* A part's own modes are sought among those that have this share of their mass in it, and among so
 * many of them for each. */
static const double least_mass_share = 0.05;
enum { MODES_PER_OWN = 4 };

/* A quadratic form whose values differ from part to part, and with the motion along a part's z
 * axis. The weights differ from node to node, which separates a round body's pairs too. */
static double separating_form(const BeadSystem *system, const Vec3 *a, const Vec3 *b)
{
    double sum = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        const Part *part = &system->parts[p];
        const Vec3 up = part->frame.axes[2];
        sum += 2.0 * (double)p * bs_part_mass_product(system, part, a, b);
        for (size_t i = 0; i < part->count; i++) {
            const size_t node = part->first + i;
            sum -= (1.0 + 0.5 * cos((double)(i * i))) * bs_mass_diagonal(system, node) *
                   bs_dot(a[node], up) * bs_dot(b[node], up);
        }
    }
    return sum;
}

static bool separate_cluster(const BeadSystem *system, Mode *cluster, size_t size, Arena *arena,
                             Error *error)
{
    double *matrix = BS_NEW(arena, double, size *size);
    double *values = BS_NEW(arena, double, size);
    const Mode *found = bs_arena_copy(arena, cluster, size, 0, sizeof(Mode));
    Vec3 *shapes = BS_NEW(arena, Vec3, size * system->node_count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t k = 0; k < size * size; k++) {
        matrix[k] = separating_form(system, found[k / size].shape, found[k % size].shape);
    }
    if (!bs_eigen_dense(size, matrix, values, error)) {
        return false;
    }
    for (size_t m = 0; m < size; m++) {
        Vec3 *shape = shapes + m * system->node_count;
        for (size_t k = 0; k < size; k++) {
            bs_mode_add(&found[k], system, matrix[m * size + k], shape);
        }
        cluster[m].shape = shape;
    }
    return true;
}

bool bs_modes_separate(const BeadSystem *system, Modes *modes, Error *error)
{
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < modes->count; first = end) {
        end = bs_modes_cluster_end(modes, first);
        ok = end - first == 1 ||
             separate_cluster(system, modes->modes + first, end - first, &modes->arena, error);
    }
    return ok;
}

static double mass_share(const BeadSystem *system, size_t part, const Mode *mode)
{
    return system->part_count == 1
               ? 1.0
               : bs_part_mass_product(system, &system->parts[part], mode->shape, mode->shape);
}

void bs_modes_set_owners(const BeadSystem *system, Matches *matches, Modes *modes, Arena *arena)
{
    const size_t parts = system->part_count;
    assert(parts > 0);
    bs_matches_choose(matches, arena);
    for (size_t k = 0; k < matches->count; k++) {
        const Match match = matches->items[k];
        modes->modes[match.mode].owner =
            (ModeOwner){match.candidate % parts, match.candidate / parts, match.share};
    }
}

static void match_part(const BeadSystem *system, size_t index, const Modes *modes, Matches *matches,
                       Arena *arena)
{
    const Part *part = &system->parts[index];
    const SampledModes *own = part->own_modes;
    const size_t room = MODES_PER_OWN * own->count;
    SampledModes sampled = bs_sampled_modes_create(system, part, own, room, arena);
    Match *rows = BS_NEW(arena, Match, room);
    sampled.count = 0;
    for (size_t m = 0; !arena->failed && m < modes->count && sampled.count < room; m++) {
        const Mode *mode = &modes->modes[m];
        const double share = mode->listed ? mass_share(system, index, mode) : 0.0;
        if (share > least_mass_share) {
            rows[sampled.count] = (Match){.mode = m, .share = share};
            bs_sampled_modes_set(&sampled, sampled.count++, part, mode->shape);
        }
    }
    const double *criteria = bs_sampled_modes_compare(&sampled, own, arena);
    for (size_t k = 0; criteria && k < sampled.count * own->count; k++) {
        const Match row = rows[k / own->count];
        const size_t candidate = bs_owner_candidate(system, index, k % own->count + 1);
        bs_matches_add(matches, bs_match_by_shape(row.mode, candidate, row.share * criteria[k]),
                       arena);
    }
}

static bool match_own_modes(const BeadSystem *system, Modes *modes, Error *error)
{
    Arena scratch = {0};
    Matches matches = {0};
    for (size_t p = 0; p < system->part_count; p++) {
        if (system->parts[p].own_modes) {
            match_part(system, p, modes, &matches, &scratch);
        }
    }
    bs_modes_set_owners(system, &matches, modes, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

/* The first modes in the part stand for those of its `own_modes`, whether they matched or not. */
static void number_in_order(const BeadSystem *system, size_t part, Modes *modes)
{
    const SampledModes *own = system->parts[part].own_modes;
    const size_t matched = own ? own->count : 0;
    size_t seen = 0;
    size_t number = matched;
    for (Mode *mode = modes->modes; mode < modes->modes + modes->count; mode++) {
        const double share = mode->listed ? mass_share(system, part, mode) : 0.0;
        seen += share > 0.5;
        if (share > 0.5 && seen > matched && mode->owner.number == 0) {
            mode->owner = (ModeOwner){part, ++number, share};
        }
    }
}

static const Trim *named_trim(const BeadSystem *system, const Mode *mode)
{
    return bs_trims_find(system->parts[mode->owner.part].trims, mode->owner.number);
}

static void trim_cluster(const BeadSystem *system, Mode *cluster, size_t size, double top_omega)
{
    for (Mode *mode = cluster; mode < cluster + size; mode++) {
        const Trim *trim = named_trim(system, mode);
        for (size_t k = 0; !trim && mode->owner.number > 0 && k < size; k++) {
            trim =
                cluster[k].owner.part == mode->owner.part ? named_trim(system, &cluster[k]) : NULL;
        }
        mode->trim = bs_trim_in_band(trim, mode->omega, top_omega);
    }
}

bool bs_modes_find_owners(const BeadSystem *system, Modes *modes, double top_omega, Error *error)
{
    if ((bs_system_is_trimmed(system) && !bs_modes_separate(system, modes, error)) ||
        !match_own_modes(system, modes, error)) {
        return false;
    }
    for (size_t p = 0; p < system->part_count; p++) {
        if (system->parts[p].takes_trims) {
            number_in_order(system, p, modes);
        }
    }
    for (size_t first = 0, end = 0; first < modes->count; first = end) {
        end = bs_modes_cluster_end(modes, first);
        trim_cluster(system, modes->modes + first, end - first, top_omega);
    }
    return true;
}

/* A mode whose decay is given takes the small shift in pitch that the damping's filters cause into
 * its omega. The air's model then knows how far it lies from a resonance, and so what it loses. */
static void apply_trim(const BeadSystem *system, Mode *mode)
{
    const Damping *damping = &system->parts[mode->owner.part].damping;
    const double omega = mode->omega * mode->trim->pitch;
    const double undamped =
        mode->hz > 0.0 ? hypot(2.0 * M_PI * mode->hz, mode->rate) * mode->trim->pitch : omega;
    const double change = bs_damping_rate(damping, omega) - bs_damping_rate(damping, mode->omega);
    mode->rate = bs_trim_has_rate(mode->trim) ? bs_trim_rate(mode->trim, omega)
                                              : fmax(mode->rate + change, 0.0);
    mode->hz = sqrt(fmax(undamped * undamped - mode->rate * mode->rate, 0.0)) / (2.0 * M_PI);
    mode->omega = bs_trim_has_rate(mode->trim) ? undamped : omega;
}

/* An insertion sort, which keeps equals in order. */
static void sort_modes(Modes *modes)
{
    for (size_t m = 1; m < modes->count; m++) {
        const Mode mode = modes->modes[m];
        size_t place = m;
        for (; place > 0 && !modes->modes[place - 1].rigid &&
               modes->modes[place - 1].omega > mode.omega;
             place--) {
            modes->modes[place] = modes->modes[place - 1];
        }
        modes->modes[place] = mode;
    }
}

bool bs_modes_trim(const BeadSystem *system, Modes *modes, double top_omega, Error *error)
{
    if (!bs_modes_find_owners(system, modes, top_omega, error)) {
        return false;
    }
    for (Mode *mode = modes->modes; mode < modes->modes + modes->count; mode++) {
        if (mode->trim) {
            apply_trim(system, mode);
        }
    }
    if (bs_system_is_trimmed(system)) {
        sort_modes(modes);
    }
    return true;
}

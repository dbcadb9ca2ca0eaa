#include "instruments/common/body_spec.h"

const Choice bs_edge_names[] = {
    {"free", NULL, "Not held."},
    {"pinned", NULL, "Held in place, free to tilt."},
    {"clamped", NULL, "Held in place and flat."},
    {0},
};

static const Choice support_names[] = {
    {"soft", NULL, "All six rigid motions are held at 2.5 Hz and damped; no pitch moves."},
    {"none", NULL, "The body flies off when struck."},
    {0},
};

static const Param mount_members[] = {
    {BS_PLACE_PARAM(Mount), .required = true},
    {BS_QUANTITY(Mount, stiffness, BS_NEWTON_PER_METRE, 0, 1e10), .fallback = "0",
     .help = "Of a spring to the ground, in every direction."},
    {BS_QUANTITY(Mount, dashpot, BS_NEWTON_SECOND_PER_METRE, 0, 1e5), .fallback = "0",
     .help = "Beside that spring."},
    {0},
};

static const Param mount_item = {.key = "mount", .kind = BS_OBJECT, .members = mount_members};

static const Param support_params[] = {
    {BS_KEY(SupportSpec, kind, BS_CHOICE), .choices = support_names, .help = "For the whole body."},
    {BS_LIST_OF(SupportSpec, mounts, Mount, &mount_item, 0, 1000), .help = "At given places."},
    {0},
};

static const Param partial_item = {.key = "ratio", .kind = BS_NUMBER, .min = 1, .max = 100};

static const Param tune_params[] = {
    {BS_QUANTITY(TuneSpec, note, BS_PITCH, BS_LOWEST_NOTE, BS_HIGHEST_NOTE),
     .help = "The pitch, at small amplitude."},
    {BS_KEY(TuneSpec, mode, BS_COUNT), .min = 1, .max = 200,
     .help = "Which mode is tuned (1), counting distinct frequencies that move the surface in and "
             "out, and on a bar vertical bending only."},
    {BS_QUANTITY(TuneSpec, ratio, BS_PLAIN, 0.01, 100),
     .help = "That mode sounds at this times the note (1)."},
    {BS_KEY(TuneSpec, by, BS_TEXT),
     .help = "The key to solve for, or size, which scales every length. By default tension for "
             "strings and membranes, length for bars, and otherwise size."},
    {BS_LIST_OF(TuneSpec, partials, double, &partial_item, 1, BS_MAX_SHAPE_PARAMS + 1),
     .help = "Ratios for a bar's first overtones, such as [1, 4, 10]; its undercut is shaped to "
             "give them."},
    {0},
};

const Param bs_body_params[] = {
    BS_MATERIAL_PARAM(BodySpec),
    {BS_KEY(BodySpec, damping, BS_EITHER), .members = bs_damping_params,
     .help = "How the sound dies away; the default suits the material."},
    {BS_QUANTITY(BodySpec, spacing, BS_METRE, 1e-7, 100),
     .help = "The usual distance between beads; the default follows render.quality."},
    {BS_KEY(BodySpec, support, BS_EITHER), .members = support_params,
     .help = "What holds a body with free edges; soft by default."},
    {BS_KEY(BodySpec, tune, BS_OBJECT), .members = tune_params, .shorthand = "note",
     .help = "A pitch, which a physical parameter is then solved for."},
    {BS_LIST_OF(BodySpec, trim, TrimSpec, &bs_trim_item, 0, BS_MAX_TRIMS),
     .help = "Corrections to the pitch, decay and level of single modes."},
    {0},
};

/* Defaults are kept short, so that `show --resolved` prints what a person would write. */
enum { DEFAULT_DIGITS = 3 };

bool bs_body_complete_material(BodySpec *body, const char *usual, Error *error)
{
    if (!bs_material_complete(&body->material, usual, error)) {
        bs_error_prefix(error, "instrument.");
        return false;
    }
    return true;
}

static bool suit_damping(BodySpec *body, Losses losses, Arena *arena, Error *error)
{
    static const double frequencies[] = {100.0, 1000.0, 10000.0};
    DecayPoint *points = BS_NEW(arena, DecayPoint, BS_COUNT_OF(frequencies));
    for (size_t i = 0; points && i < BS_COUNT_OF(frequencies); i++) {
        const double hz = frequencies[i];
        const double elastic_share = hz * hz / (hz * hz + losses.stiff_hz * losses.stiff_hz);
        const double rate = losses.mounting + losses.air * hz +
                            M_PI * body->material.loss_factor * hz * elastic_share;
        points[i] = (DecayPoint){hz, bs_round_digits(BS_T60_NEPERS / rate, DEFAULT_DIGITS)};
    }
    body->damping.law.t60 = (List){points, BS_COUNT_OF(frequencies)};
    return bs_arena_ok(arena, error);
}

bool bs_body_complete(BodySpec *body, double spacing, bool floats, Losses losses, Arena *arena,
                      Error *error)
{
    bs_default(&body->spacing, bs_round_digits(spacing, DEFAULT_DIGITS));
    if (floats && body->support.kind == BS_UNSET && !body->support.mounts.items) {
        body->support.kind = BS_SOFT_SUPPORT;
    }
    return bs_damping_spec_given(&body->damping) ? bs_damping_spec_check(&body->damping, error)
                                                 : suit_damping(body, losses, arena, error);
}

double bs_quality_share(Quality quality)
{
    static const double shares[] = {[BS_DRAFT] = 0.3, [BS_NORMAL] = 1.0, [BS_HIGH] = 2.5};
    return shares[quality];
}

double bs_spacing_for(double area, double beads, Quality quality)
{
    return sqrt(area / (beads * bs_quality_share(quality)));
}

bool bs_body_check_beads(const BeadSystem *system, double spacing, double beads, Error *error)
{
    const double all = beads + (double)system->beads_elsewhere;
    return all <= BS_MAX_BEADS ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.spacing is %g m, which makes %.3g beads%s; expected at most %d, so "
                   "use a larger spacing",
                   spacing, all, system->beads_elsewhere ? " with the other parts'" : "",
                   BS_MAX_BEADS);
}

bool bs_body_close(const BodySpec *body, BeadSystem *system, Part traits, Error *error)
{
    Part *part = bs_system_close_part(system);
    if (!part) {
        return BS_FAIL_MEMORY(error);
    }
    part->strain_limit = body->material.strain_limit;
    part->bandwidth = traits.bandwidth;
    part->baffle_size = traits.baffle_size;
    part->carried_air = traits.carried_air;
    part->baffled = traits.baffled;
    part->solid = traits.solid;
    return true;
}

bool bs_body_require(double value, const char *key, const char *expected, Error *error)
{
    return !isnan(value) || BS_FAIL(error, BS_BAD_INPUT,
                                    "instrument.%s is missing; expected %s, or a note in "
                                    "instrument.tune and \"by\": \"%s\" to find it from",
                                    key, expected, key);
}

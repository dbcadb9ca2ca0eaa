/* A bar of rectangular section, whose thickness may vary along its length. */
#include "instruments/common/bar_mesh.h"
#include "instruments/common/instrument.h"
#include "instruments/common/outline.h"
#include "model/mass.h"

/* The most that a sheet's thickness, times the root of Young's modulus over the least shear
 * modulus, may be of its width. */
static const double thin_share = 1.0 / 60.0;

typedef struct {
    BodySpec body;
    double length, width, thickness;
    List undercut; /* of Cut */
    HeldEnds ends;
    Quality quality; /* no key: set when it is completed */
} BarSpec;

static const Param cut_members[] = {
    {BS_QUANTITY(Cut, fraction, BS_PLAIN, 0, 1), .help = "Of the length, rising along the list."},
    {BS_THICKNESS_PARAM(Cut), .help = "What is left there."},
    {0},
};

static const Param cut_item = {.key = "cut", .kind = BS_TUPLE, .members = cut_members};

static const Param members[] = {
    {BS_SIZE_PARAM(BarSpec, length), .help = "Along x."},
    {BS_SIZE_PARAM(BarSpec, width), .help = "Along y."},
    {BS_THICKNESS_PARAM(BarSpec), .help = "Outside the undercut."},
    {BS_LIST_OF(BarSpec, undercut, Cut, &cut_item, 2, 1000),
     .help = "The thickness from the first point to the last, straight between them."},
    BS_ENDS_PARAM(BarSpec),
    {0},
};

static Outline outline_of(const BarSpec *bar)
{
    return (Outline){.body = &bar->body,
                     .length = bar->length,
                     .width = bar->width,
                     .thickness = bar->thickness,
                     .edge = BS_FREE};
}

static bool check_undercut(const BarSpec *bar, Error *error)
{
    const Cut *cuts = bar->undercut.items;
    for (size_t i = 1; i < bar->undercut.count; i++) {
        if (cuts[i].fraction < cuts[i - 1].fraction) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.undercut.%zu is at %g; expected a fraction no less than the "
                           "%g before it",
                           i, cuts[i].fraction, cuts[i - 1].fraction);
        }
    }
    return true;
}

/* Sheet theory misses the shear near the edges, and so puts twisting too high: by about 5 cents at
 * the limit here. Within that a bar is a sheet, which is far quicker to step when it bends far. */
static bool is_thin(const BarSpec *bar)
{
    const Material *material = &bar->body.material;
    const Cut *cuts = bar->undercut.items;
    double thickest = bar->thickness;
    for (size_t i = 0; i < bar->undercut.count; i++) {
        thickest = fmax(thickest, cuts[i].thickness);
    }
    const double shear = fmin(material->shear.x, fmin(material->shear.y, material->shear.z));
    return thickest * sqrt(material->young / shear) < thin_share * fmin(bar->width, bar->length);
}

static BarShape shape_of(const BarSpec *bar, Arena *arena)
{
    return (BarShape){&bar->body, bs_side_view(bar->undercut, bar->length, bar->thickness, arena),
                      bar->width, bar->ends, bar->quality == BS_DRAFT};
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    BarSpec *bar = spec;
    if (!bs_body_require(bar->length, "length", "a length such as \"30 cm\"", error) ||
        !bs_body_require(bar->width, "width", "a length such as \"5 cm\"", error) ||
        !bs_body_require(bar->thickness, "thickness", "a length such as \"2 cm\"", error) ||
        !check_undercut(bar, error) || !bs_body_complete_material(&bar->body, "rosewood", error)) {
        return false;
    }
    bar->quality = quality;
    const BarShape shape = shape_of(bar, arena);
    return bs_arena_ok(arena, error) &&
           bs_body_complete(&bar->body,
                            is_thin(bar) ? bs_spacing_for(bar->length * bar->width, 1600, quality)
                                         : bs_bar_spacing(&shape, quality),
                            bs_ends_free(bar->ends), (Losses){.mounting = 0.6}, arena, error);
}

static bool build_sheet(const BarSpec *bar, const BarSpec *plan, SideView side, BeadSystem *system,
                        Error *error)
{
    const Outline outline = outline_of(bar);
    const Outline planned = outline_of(plan);
    Mesh mesh;
    if (!bs_outline_mesh(&outline, &planned, system, &mesh, error)) {
        return false;
    }
    for (Facet *facet = mesh.facets; facet < mesh.facets + mesh.count; facet++) {
        double middle = 0.5;
        for (size_t c = 0; c < 3; c++) {
            Node *node = &system->nodes[facet->corners[c]];
            middle += node->position.x / (3.0 * bar->length);
            if (fabs(node->position.x) == 0.5 * bar->length) {
                node->kind = node->position.x < 0.0 ? bar->ends.first : bar->ends.last;
            }
        }
        facet->thickness = bs_side_view_thickness(side, middle);
    }
    return bs_outline_close(&outline, &mesh, 0.0, system, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const BarShape shape = shape_of(spec, &system->arena);
    const BarShape planned = shape_of(plan, &system->arena);
    return bs_arena_ok(&system->arena, error) &&
           (is_thin(plan) ? build_sheet(spec, plan, shape.side, system, error)
                          : bs_bar_build(&shape, &planned, system, error));
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const Outline outline = outline_of(spec);
    return bs_outline_place_of(&outline, system->nodes[node].position);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const Outline outline = outline_of(spec);
    return bs_outline_locate(&outline, system, place, radius, patch, arena, error);
}

static PlayDefaults play_defaults(const void *spec)
{
    const HeldEnds ends = ((const BarSpec *)spec)->ends;
    const double heard = ends.last == BS_FREE ? 0.95 : ends.first == BS_FREE ? 0.05 : 0.71;
    return (PlayDefaults){.stroke = bs_place_pair(0.44, 0.5),
                          .mallet = "rubber",
                          .speed = 1.5,
                          .contact = bs_place_pair(heard, 0.5),
                          .microphones = true};
}

/* Whether a mode is vertical bending: whether the sections' mean rise holds more of its energy than
 * their mean motion along the bar and all else across it. The sections' turning goes with either.
 * Where two modes mix as they cross, just one of them passes this test. */
static bool bends_vertically(const void *spec, const BeadSystem *system, const Vec3 *shape)
{
    enum { SECTIONS = 1000 };
    const double length = ((const BarSpec *)spec)->length;
    double masses[SECTIONS + 1] = {0};
    Vec3 momenta[SECTIONS + 1] = {{0}};
    double across = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        const double along = fmax(0.0, fmin(1.0, 0.5 + system->nodes[i].position.x / length));
        const size_t section = (size_t)lround(along * SECTIONS);
        const double mass = bs_mass_diagonal(system, i);
        masses[section] += mass;
        momenta[section] = bs_add_scaled(momenta[section], mass, shape[i]);
        across += mass * (shape[i].y * shape[i].y + shape[i].z * shape[i].z);
    }
    double rise = 0.0;
    double stretch = 0.0;
    for (size_t k = 0; k <= SECTIONS; k++) {
        rise += masses[k] > 0.0 ? momenta[k].z * momenta[k].z / masses[k] : 0.0;
        stretch += masses[k] > 0.0 ? momenta[k].x * momenta[k].x / masses[k] : 0.0;
    }
    return rise > stretch + across - rise;
}

/* The shape parameters are the logarithms of the share of the thickness left in the middle, of the
 * share of the length that is cut, and of the power of the arch's curve. */
static void cut_arch(void *spec, const double *shape_params, Arena *arena)
{
    enum { POINTS = 25 };
    BarSpec *bar = spec;
    Cut *cuts = BS_NEW(arena, Cut, POINTS);
    for (size_t i = 0; cuts && i < POINTS; i++) {
        const double along = 2.0 * (double)i / (POINTS - 1) - 1.0;
        const double left = exp(shape_params[0]) +
                            (1.0 - exp(shape_params[0])) * pow(fabs(along), exp(shape_params[2]));
        cuts[i] = (Cut){bs_round_digits(0.5 + 0.5 * along * exp(shape_params[1]), 6),
                        bs_round_digits(left * bar->thickness, 6)};
    }
    bar->undercut = (List){cuts, cuts ? POINTS : 0};
}

static const ShapeModel arch = {.key = "undercut",
                                .first = {-0.8, -0.6, 1.0},
                                .low = {-2.5, -2.5, -0.5},
                                .high = {0.5, -0.02, 2.5},
                                .apply = cut_arch};

/* A plain bar gets an undercut of no depth. */
static void prepare_fit(void *spec, bool beats, Arena *arena)
{
    (void)beats;
    BarSpec *bar = spec;
    if (!bar->undercut.items) {
        cut_arch(bar, (const double[]){0.0, log(0.8), 0.0}, arena);
    }
}

static const Freedom freedoms[] = {
    {.paths = "thickness undercut.*.thickness", .spread = 0.25},
    {.paths = "width", .spread = 0.2},
    {.paths = "undercut.*.thickness", .spread = 0.3, .series = BS_ARCHES},
    {.paths = "undercut.*.fraction", .spread = 0.1, .centre = 0.5},
    {0},
};

const Instrument bs_bar = {
    .param = {.key = "bar",
              .kind = BS_OBJECT,
              .size = sizeof(BarSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A bar, perhaps undercut. `at` is [fraction of length, fraction of "
                      "width]."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .tuner = {.by = "length",
              .guess = 0.3,
              .counts = bends_vertically,
              .shape_model = &arch,
              .has_rough_mesh = true,
              .pitched = true},
    .fitter = {.freedoms = freedoms, .prepare = prepare_fit},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};

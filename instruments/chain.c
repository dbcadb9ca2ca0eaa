/* A chain or a rope: beads on links that do not stretch. */
#include "instruments/common/instrument.h"
#include "instruments/common/pbd_spec.h"

/* Fast enough to carry the whistle of a whip. */
static const double step_rate = 12000.0;
enum { MAX_LINKS = 10000, SAG_POINTS = 257 };

typedef enum { HELD, LOOSE } End;

typedef struct {
    End first, last;
} Ends;

typedef struct {
    PbdSpec pbd;
    double length, mass, diameter;
    size_t links;
    Ends ends;
    List route; /* of Vec3 */
} ChainSpec;

static const Choice end_names[] = {
    {"held", "fixed", "In place, until a move or a release."},
    {"free", NULL, "Not held."},
    {0},
};

static const Param end_members[] = {
    {BS_KEY(Ends, first, BS_CHOICE), .choices = end_names, .help = "At 0."},
    {BS_KEY(Ends, last, BS_CHOICE), .choices = end_names, .help = "At 1."},
    {0},
};

static const Param point_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param point_item = {.key = "point", .kind = BS_TUPLE, .members = point_members};

static const Param members[] = {
    {BS_QUANTITY(ChainSpec, length, BS_METRE, 1e-3, 100), .required = true,
     .help = "From end to end."},
    {BS_KEY(ChainSpec, links, BS_COUNT), .min = 1, .max = MAX_LINKS, .fallback = "60",
     .help = "How many; there is one bead more."},
    {BS_QUANTITY(ChainSpec, mass, BS_KILOGRAM, 1e-7, 1e5),
     .help = "Of it all; 50 g a metre by default."},
    {BS_QUANTITY(ChainSpec, diameter, BS_METRE, 1e-5, 1), .fallback = "0.005",
     .help = "Of its beads where they touch things, and as the air meets it."},
    {BS_KEY(ChainSpec, ends, BS_TUPLE), .members = end_members, .fallback = "[\"held\", \"free\"]",
     .help = "How each is held."},
    {BS_LIST_OF(ChainSpec, route, Vec3, &point_item, 1, MAX_LINKS + 1), .fallback = "[[0, 0, 0]]",
     .help = "The points that it is laid through, from its first end. What is left over hangs down "
             "from the last, or sags before it if that end is held."},
    {0},
};

static bool is_held(const ChainSpec *chain)
{
    return chain->ends.first == HELD || chain->ends.last == HELD;
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    (void)quality;
    (void)arena;
    ChainSpec *chain = spec;
    bs_default(&chain->mass, bs_round_digits(0.05 * chain->length, 3));
    if (chain->ends.last == HELD && chain->route.count < 2) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.route has one point, and the last end is held; expected a point "
                       "for each end, such as [[-0.4, 0, 0], [0.4, 0, 0]]");
    }
    return bs_pbd_complete(&chain->pbd, 0.01, 8, is_held(chain), error);
}

/* Places nodes along a polyline, one link apart, for as long as it lasts. Returns its length in
 * links, with the fraction, or one more than the chain has if it is longer than the chain. */
static double lay_along(const ChainSpec *chain, const Vec3 *points, size_t count, Node *nodes)
{
    const double link = chain->length / (double)chain->links;
    size_t laid = 0;
    Vec3 last = nodes[0].position = points[0];
    for (size_t p = 1; p < count; p++) {
        const Vec3 way = bs_unit(bs_sub(points[p], points[p - 1]));
        while (bs_length(bs_sub(points[p], last)) >= link) {
            if (laid == chain->links) {
                return (double)laid + 1.0;
            }
            const Vec3 aside = bs_across(bs_sub(points[p], last), way);
            last = bs_add_scaled(bs_add(last, aside),
                                 sqrt(fmax(0.0, link * link - bs_dot(aside, aside))), way);
            nodes[++laid].position = last;
        }
    }
    return (double)laid + bs_length(bs_sub(points[count - 1], last)) / link;
}

/* The route's last leg becomes a parabola, which leans aside where it would double back on itself.
 */
static double lay_sagging(const ChainSpec *chain, Vec3 *points, double sag, Node *nodes)
{
    const size_t start = chain->route.count - 2;
    const Vec3 from = points[start];
    const Vec3 leg = bs_sub(((const Vec3 *)chain->route.items)[start + 1], from);
    const double lean = hypot(leg.x, leg.y) < 0.05 * chain->length ? 0.2 : 0.0;
    for (size_t i = 1; i < SAG_POINTS; i++) {
        const double t = (double)i / (SAG_POINTS - 1);
        const Vec3 down = {0.0, lean * (1.5 - 2.0 * t), -1.0};
        points[start + i] =
            bs_add_scaled(bs_add_scaled(from, t, leg), 4.0 * sag * t * (1.0 - t), down);
    }
    return lay_along(chain, points, start + SAG_POINTS, nodes);
}

static bool lay(const ChainSpec *chain, Vec3 *points, Node *nodes, Error *error)
{
    const size_t count = chain->route.count;
    const Vec3 end = points[count - 1];
    if (chain->ends.last == LOOSE) {
        points[count] = bs_add_scaled(end, -3.0 * chain->length, bs_axis(2));
        lay_along(chain, points, count + 1, nodes);
        return true;
    }
    const double links = (double)chain->links;
    if (lay_sagging(chain, points, 0.0, nodes) > links * (1.0 + 1e-9)) {
        return BS_FAIL(
            error, BS_BAD_INPUT,
            "instrument.length is %g m, which does not reach the end of instrument.route; "
            "expected a longer chain, or a free last end",
            chain->length);
    }
    double low = 0.0;
    double high = 2.0 * chain->length;
    for (int halving = 0; halving < 60; halving++) {
        const double sag = 0.5 * (low + high);
        *(lay_sagging(chain, points, sag, nodes) < links ? &low : &high) = sag;
    }
    lay_sagging(chain, points, high, nodes);
    nodes[chain->links].position = end;
    return true;
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    (void)plan;
    const ChainSpec *chain = spec;
    const size_t links = chain->links;
    PbdModel *pbd = bs_pbd_start(&chain->pbd, links + 1, system);
    Node *nodes = BS_APPEND(system, node, links + 1);
    Vec3 *points = bs_arena_copy(&system->arena, chain->route.items, chain->route.count, SAG_POINTS,
                                 sizeof(Vec3));
    if (!pbd || !nodes || !points) {
        return BS_FAIL_MEMORY(error);
    }
    if (!lay(chain, points, nodes, error)) {
        return false;
    }
    pbd->mesh =
        (ConstraintMesh){.links = BS_NEW(&system->arena, PbdLink, links), .link_count = links};
    for (size_t i = 0; pbd->mesh.links && i < links; i++) {
        pbd->mesh.links[i] =
            (PbdLink){.ends = {i, i + 1}, .rest_length = chain->length / (double)links};
    }
    for (size_t i = 0; i <= links; i++) {
        nodes[i].kind = BS_PBD;
        nodes[i].mass = chain->mass / (double)links * (i == 0 || i == links ? 0.5 : 1.0);
    }
    pbd->anchors[0] = chain->ends.first == HELD ? 0 : BS_NONE;
    pbd->anchors[links] = chain->ends.last == HELD ? 1 : BS_NONE;
    pbd->length = chain->length;
    pbd->radius = chain->diameter / 2.0;
    pbd->rate = step_rate;
    return bs_pbd_finish(&chain->pbd, pbd, system, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    (void)radius;
    if (!(place->number >= 0.0 && place->number <= 1.0)) {
        return bs_place_refuse(place, "a fraction of the length, from 0 to 1", error);
    }
    const double links = (double)((const ChainSpec *)spec)->links;
    const double link = fmin(floor(place->number * links), links - 1.0);
    const double shares[2] = {link + 1.0 - place->number * links, place->number * links - link};
    const Node *nodes = system->nodes + (size_t)link;
    *patch = (Patch){.nodes = BS_NEW(arena, size_t, 2),
                     .shares = BS_NEW(arena, double, 2),
                     .ahead = bs_unit(bs_sub(nodes[1].position, nodes[0].position))};
    patch->up = bs_normal_to(patch->ahead);
    for (size_t i = 0; i < 2 && !arena->failed; i++) {
        patch->nodes[patch->count] = (size_t)link + i;
        patch->shares[patch->count] = shares[i];
        patch->count += shares[i] > 0.0;
    }
    return bs_arena_ok(arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    (void)system;
    return bs_place_number((double)node / (double)((const ChainSpec *)spec)->links);
}

static PlayDefaults play_defaults(const void *spec)
{
    const ChainSpec *chain = spec;
    return bs_pbd_play_defaults(&chain->pbd, is_held(chain),
                                bs_place_number(chain->ends.last == HELD ? 0.5 : 1.0));
}

const Instrument bs_chain = {
    .param = {.key = "chain",
              .kind = BS_OBJECT,
              .size = sizeof(ChainSpec),
              .members = members,
              .shared = bs_pbd_params,
              .help = "A chain or a rope under gravity. `at` is a fraction of its length."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .damping_offset = BS_NONE,
};

#include "acoustics/shadow.h"

#include "geometry/triangle_tree.h"

enum { ESCAPE_RAYS = 8, PLANES = 4, WEDGE_STEPS = 24, MOST_BOUNCES = 8, SHARPNESS = 12 };

static const double golden_angle = 2.399963229728653;
/* Shares of the part's radius: how far rays start from it, and how near a wall joins its rim. */
static const double clearance = 2e-3;
static const double wedge_radius = 0.08;

typedef struct {
    const Scenery *scenery;
    Vec3 microphone;
    TriangleTree tree;
    bool *blocking; /* by owner, for the ray in hand */
    Vec3 *sections; /* room for a point on each side of each triangle */
} Caster;

/* The faces of a solid that hide one another are left to its own diffraction. */
static bool is_obstacle(const void *context, size_t triangle)
{
    const Caster *caster = context;
    return !caster->scenery->solid || caster->scenery->owners[triangle] != caster->scenery->own;
}

static bool is_other(const void *context, size_t triangle)
{
    const Caster *caster = context;
    return caster->scenery->owners[triangle] != caster->scenery->own;
}

static bool is_new_other(const void *context, size_t triangle)
{
    const Caster *caster = context;
    return is_other(context, triangle) && !caster->blocking[caster->scenery->owners[triangle]];
}

static size_t first_hit(const Caster *caster, Vec3 from, Vec3 to,
                        bool (*accepts)(const void *context, size_t triangle))
{
    return bs_tree_cast(&caster->tree, from, bs_unit(bs_sub(to, from)), bs_distance(from, to),
                        (TriangleFilter){accepts, caster})
        .triangle;
}

/* Where the blocking surfaces cut the plane of two unit vectors, with those for x and y. */
static size_t cut_blockers(const Caster *caster, Vec3 origin, Vec3 along, Vec3 up)
{
    const Surface *surface = &caster->scenery->surface;
    const Vec3 normal = bs_cross(along, up);
    size_t count = 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        for (size_t c = 0; c < 3 && caster->blocking[caster->scenery->owners[t]]; c++) {
            const Vec3 from = bs_sub(surface->points[surface->triangles[t][c]], origin);
            const Vec3 to = bs_sub(surface->points[surface->triangles[t][(c + 1) % 3]], origin);
            const double start = bs_dot(normal, from);
            const double end = bs_dot(normal, to);
            if ((start > 0.0) != (end > 0.0)) {
                const Vec3 cut = bs_add_scaled(from, start / (start - end), bs_sub(to, from));
                caster->sections[count++] = (Vec3){bs_dot(cut, along), bs_dot(cut, up), 0.0};
            }
        }
    }
    return count;
}

/* The length of a taut string from the origin to `end`, on the x axis, round the points on one side
 * of that axis. It is found by gift wrapping. */
static double taut_length(const Vec3 *points, size_t count, Vec3 end, double side)
{
    Vec3 at = {0};
    double length = 0.0;
    for (size_t turn = 0; turn <= count; turn++) {
        const Vec3 *next = &end;
        for (const Vec3 *point = points; point < points + count; point++) {
            const Vec3 ahead = bs_sub(*next, at);
            const Vec3 other = bs_sub(*point, at);
            if (side * point->y > 0.0 &&
                side * bs_cross(ahead, other).z > 1e-9 * (end.x + length) * bs_length(ahead)) {
                next = point;
            }
        }
        length += bs_distance(at, *next);
        if (next == &end) {
            break;
        }
        at = *next;
    }
    return length;
}

static double detour_from(Caster *caster, Vec3 start)
{
    for (size_t owner = 0; owner < caster->scenery->owner_count; owner++) {
        caster->blocking[owner] = false;
    }
    size_t hit = first_hit(caster, start, caster->microphone, is_new_other);
    if (hit == BS_NONE) {
        return 0.0;
    }
    for (; hit != BS_NONE; hit = first_hit(caster, start, caster->microphone, is_new_other)) {
        caster->blocking[caster->scenery->owners[hit]] = true;
    }
    const Vec3 along = bs_unit(bs_sub(caster->microphone, start));
    const Vec3 first = bs_normal_to(along);
    const Vec3 end = {bs_distance(start, caster->microphone), 0.0, 0.0};
    double shortest = HUGE_VAL;
    for (int p = 0; p < PLANES; p++) {
        const Vec3 up = bs_add(first, bs_turn_change(first, bs_scale(M_PI * p / PLANES, along)));
        const size_t count = cut_blockers(caster, start, along, up);
        shortest = fmin(shortest, fmin(taut_length(caster->sections, count, end, 1.0),
                                       taut_length(caster->sections, count, end, -1.0)));
    }
    return fmax(0.0, shortest - end.x);
}

static Spot on_side(Spot spot, double side)
{
    spot.normal = bs_scale(side, spot.normal);
    return spot;
}

static Vec3 beside(const Caster *caster, Spot spot)
{
    return bs_add_scaled(spot.point, clearance * caster->scenery->radius,
                         bs_add_scaled(spot.normal, 4.0, spot.outwards));
}

/* Reflects a ray until it meets nothing. Returns how often, or MOST_BOUNCES if it never escapes. */
static int bounce(const Caster *caster, Vec3 start, Vec3 *direction)
{
    const Scenery *scenery = caster->scenery;
    for (int count = 0; count < MOST_BOUNCES; count++) {
        const TreeHit hit = bs_tree_cast(&caster->tree, start, *direction, 1e6,
                                         (TriangleFilter){is_obstacle, caster});
        if (hit.triangle == BS_NONE) {
            return count;
        }
        const Vec3 normal =
            bs_triangle_normal(bs_surface_triangle(&scenery->surface, hit.triangle));
        start = bs_add_scaled(hit.point, -1e-3 * hit.distance, *direction);
        *direction = bs_add_scaled(*direction, -2.0 * bs_dot(*direction, normal), normal);
    }
    return MOST_BOUNCES;
}

/* The weight of a ray that goes nearly to the microphone. Its mean over a face that looks straight
 * there is 2 / (SHARPNESS + 2). */
static double nearness(Vec3 direction, Vec3 towards)
{
    return pow(fmax(0.0, bs_dot(direction, towards)), SHARPNESS);
}

/* The shares of a face's rays that escape, and that meet nothing; and Shadow's `echo`. */
typedef struct {
    double all, direct, echo;
} Escapes;

/* Sends rays from the face by Lambert's law. */
static Escapes trace_rays(const Caster *caster, double side)
{
    enum { COUNT = BS_SHADOW_RAYS * ESCAPE_RAYS };
    Escapes escapes = {0};
    double sent = 0.0;
    for (size_t r = 0; r < COUNT; r++) {
        const Spot spot = on_side(caster->scenery->spots[r % BS_SHADOW_RAYS], side);
        const Vec3 first = bs_normal_to(spot.normal);
        const Vec3 aside =
            bs_add(first, bs_turn_change(first, bs_scale((double)r * golden_angle, spot.normal)));
        const double share = ((double)r + 0.5) / COUNT;
        Vec3 direction =
            bs_add_scaled(bs_scale(sqrt(1.0 - share), spot.normal), sqrt(share), aside);
        const Vec3 towards = bs_unit(bs_sub(caster->microphone, spot.point));
        sent += nearness(direction, towards) / COUNT;
        const int bounces = bounce(caster, beside(caster, spot), &direction);
        escapes.direct += bounces == 0 ? 1.0 / COUNT : 0.0;
        if (bounces < MOST_BOUNCES) {
            escapes.all += 1.0 / COUNT;
            escapes.echo += bounces > 0 ? nearness(direction, towards) / COUNT : 0.0;
        }
    }
    escapes.echo /= fmax(sent, 0.5 / (SHARPNESS + 2));
    return escapes;
}

/* Goes round the rim on a small circle, from the face until it meets another surface. */
static double pressure_at_rim(const Caster *caster, Spot rim)
{
    if (bs_length(rim.outwards) == 0.0) {
        return 0.5;
    }
    const double radius = wedge_radius * caster->scenery->radius;
    Vec3 last = bs_add_scaled(rim.point, -radius, rim.outwards);
    for (int step = 0; step < WEDGE_STEPS; step++) {
        const double angle = 2.0 * M_PI * (step + 0.5) / WEDGE_STEPS;
        const Vec3 next =
            bs_add_scaled(bs_add_scaled(rim.point, -radius * cos(angle), rim.outwards),
                          radius * sin(angle), rim.normal);
        if (step > 0 && first_hit(caster, last, next, is_other) != BS_NONE) {
            return fmin(1.5, 0.5 * WEDGE_STEPS / step);
        }
        last = next;
    }
    return 0.0;
}

/* A spot that is turned away is heard from the rim. What a hollow holds in has further to go. */
static Shadow shadow_of(Caster *caster, double side)
{
    const Scenery *scenery = caster->scenery;
    const Escapes escapes = trace_rays(caster, side);
    const double hollow = 2.0 * scenery->radius * pow(1.0 - escapes.direct, 3);
    Shadow shadow = {.echo = escapes.echo, .sealed = escapes.all == 0.0};
    for (size_t s = 0; s < BS_SHADOW_RAYS; s++) {
        const Spot spot = on_side(scenery->spots[s], side);
        const Spot rim = on_side(scenery->rims[s], side);
        const bool lit = bs_dot(spot.normal, bs_sub(caster->microphone, spot.point)) > 0.0;
        const Vec3 start = beside(caster, lit ? spot : rim);
        shadow.rim += pressure_at_rim(caster, rim) / BS_SHADOW_RAYS;
        if (lit && first_hit(caster, start, caster->microphone, is_obstacle) == BS_NONE) {
            shadow.powers[s] = 1.0;
        } else {
            shadow.powers[s] = escapes.all;
            shadow.detours[s] = escapes.all > 0.0 ? fmax(detour_from(caster, start), hollow) : 0.0;
        }
    }
    return shadow;
}

void bs_shadows_cast(const Scenery *scenery, Vec3 microphone, Shadow shadows[2], Arena *scratch)
{
    Caster caster = {.scenery = scenery,
                     .microphone = microphone,
                     .blocking = BS_NEW(scratch, bool, scenery->owner_count),
                     .sections = BS_NEW(scratch, Vec3, 3 * scenery->surface.triangle_count)};
    shadows[0] = shadows[1] = (Shadow){0};
    if (!scratch->failed && bs_tree_build(&caster.tree, &scenery->surface, scratch)) {
        shadows[0] = shadow_of(&caster, 1.0);
        shadows[1] = scenery->solid ? shadows[1] : shadow_of(&caster, -1.0);
    }
}

double bs_shadow_gain(const Shadow *shadow, double wavenumber)
{
    double power = 0.0;
    for (size_t s = 0; s < BS_SHADOW_RAYS; s++) {
        power += shadow->powers[s] / (1.0 + 20.0 / M_PI * wavenumber * shadow->detours[s]);
    }
    return sqrt(power / BS_SHADOW_RAYS + shadow->echo);
}

#include "acoustics/air_mesh/size_field.h"

/* On one rim or part. */
enum { MOST_SOURCES = 40 };

/* How fast the size grows with the distance from a rim. */
static const double gradation = 0.6;

/* The size on a rim, over the hydraulic diameter of what it encloses. A circle gets 12 sides. */
static const double rim_size = 0.26;

/* The least rise in the slope of a profile's radius, along its length, that makes a neck. */
static const double least_widening = 0.45;

/* The largest size, over the square root of a body's area. */
static const double body_size = 0.125;
static const double light_body_size = 0.0625;

/* From one triangle to the next, so that a tube keeps about 12 sides. */
static const double most_turn = M_PI / 6.0;

/* Roughness that is lower than this many spacings is smoothed away. */
static const double roughness = 0.003;

/* The error allowed on a solid, over its mean thickness, so that its faces stay apart. */
static const double solid_error = 0.15;

/* The next vertex along a rim, or BS_NONE. */
static size_t along_rim(const BranchedMesh *mesh, size_t vertex)
{
    BS_EACH_CORNER (corner, mesh, vertex) {
        const size_t next = bs_corner_vertex(mesh, corner, 1);
        if (bs_branched_edge_faces(mesh, vertex, next, BS_NONE) == 1) {
            return next;
        }
    }
    return BS_NONE;
}

/* For the sources of one more rim or part. */
static bool make_room(SizeField *field, Arena *arena)
{
    if (field->source_count + MOST_SOURCES >= field->capacity) {
        const size_t extra = field->source_count + MOST_SOURCES + 1;
        field->sources =
            bs_arena_copy(arena, field->sources, field->source_count, extra, sizeof(SizeSource));
        field->capacity = field->source_count + extra;
    }
    return !arena->failed;
}

/* Spreads sources along a loop, whose last point repeats its first. */
static void add_sources(SizeField *field, const Vec3 *chain, size_t count, Arena *arena)
{
    double length = 0.0;
    Vec3 area = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        length += bs_distance(chain[i], chain[i + 1]);
        area = bs_add(area, bs_triangle_area((Triangle){chain[0], chain[i], chain[i + 1]}));
    }
    const double size = fmax(rim_size * 4.0 * bs_length(area) / length, length / MOST_SOURCES);
    if (!(size > 0.0 && size < field->spacing) || !make_room(field, arena)) {
        return;
    }
    double ahead = 0.0;
    for (size_t i = 0; i + 1 < count; i++) {
        const double side = bs_distance(chain[i], chain[i + 1]);
        while (ahead < side) {
            const Vec3 at = bs_add_scaled(chain[i], ahead / side, bs_sub(chain[i + 1], chain[i]));
            field->sources[field->source_count++] = (SizeSource){at, size};
            ahead += size;
        }
        ahead -= side;
    }
}

static void find_rims(SizeField *field, const BranchedMesh *mesh)
{
    size_t *next = BS_NEW(mesh->arena, size_t, mesh->vertex_count);
    size_t edges = 0;
    for (size_t v = 0; next && v < mesh->vertex_count; v++) {
        next[v] = along_rim(mesh, v);
        edges += next[v] != BS_NONE;
    }
    Vec3 *chain = BS_NEW(mesh->arena, Vec3, edges + 1);

    for (size_t start = 0; !mesh->arena->failed && start < mesh->vertex_count; start++) {
        size_t count = 0, last = start;
        for (size_t v = start; v != BS_NONE;) {
            chain[count++] = mesh->vertices[v].position;
            last = v;
            v = next[last];
            next[last] = BS_NONE;
        }
        if (count > 3 && last == start) {
            add_sources(field, chain, count, mesh->arena);
        }
    }
}

static Vec3 profile_side(const ProfilePoint *from)
{
    return bs_unit((Vec3){from[1].r - from[0].r, 0.0, from[1].z - from[0].z});
}

/* The flow is fast round the corner at which a turned wall's neck widens, as it is round a rim. */
static void find_necks(SizeField *field, const Wall *wall, Arena *arena)
{
    enum { SIDES = 24 };
    for (size_t i = 1; i + 1 < wall->profile.count && !arena->failed; i++) {
        const ProfilePoint *point = &wall->profile.points[i];
        if (profile_side(point).x - profile_side(point - 1).x > least_widening) {
            const Vec3 centre = bs_add_scaled(wall->origin, point->z, wall->axis);
            const Vec3 arm = bs_scale(point->r, bs_normal_to(wall->axis));
            Vec3 ring[SIDES + 1];
            for (size_t s = 0; s <= SIDES; s++) {
                const Vec3 turn = bs_scale(2.0 * M_PI * (double)s / SIDES, wall->axis);
                ring[s] = bs_add(bs_add(centre, arm), bs_turn_change(arm, turn));
            }
            add_sources(field, ring, SIDES + 1, arena);
        }
    }
}

/* What is near a small part must resolve its field, so some of its points are sources too. */
static void add_part(SizeField *field, const Surface *surface, double size, Arena *arena)
{
    const bool small = size < field->spacing && make_room(field, arena);
    for (size_t s = 0; small && s < MOST_SOURCES; s++) {
        const Triangle t = bs_surface_triangle(surface, s * surface->triangle_count / MOST_SOURCES);
        field->sources[field->source_count++] = (SizeSource){t.a, size};
    }
}

SizeField bs_size_field_create(const BranchedMesh *mesh, AirBodies bodies, double spacing)
{
    SizeField field = {spacing, 1.0, .limits = BS_NEW(mesh->arena, BodyLimits, bodies.count)};
    for (size_t b = 0; field.limits && b < bodies.count; b++) {
        const AirBody *body = &bodies.items[b];
        const double area = bs_surface_area(&body->surface);
        field.limits[b] = (BodyLimits){
            (body->light ? light_body_size : body_size) * sqrt(area),
            body->solid ? solid_error * 2.0 * fabs(bs_surface_volume(&body->surface)) / area
                        : HUGE_VAL};
        if (body->wall) {
            find_necks(&field, body->wall, mesh->arena);
        } else if (bodies.count > 1) {
            add_part(&field, &body->surface, field.limits[b].size, mesh->arena);
        }
    }
    find_rims(&field, mesh);
    return field;
}

double bs_size_at(const SizeField *field, Vec3 point, size_t body)
{
    const double scale = sqrt(field->leniency);
    double size = fmin(field->spacing, field->leniency * field->limits[body].size) / scale;
    for (size_t s = 0; s < field->source_count; s++) {
        const SizeSource *source = &field->sources[s];
        const Vec3 apart = bs_sub(point, source->position);
        const double reach = (size - source->size) / gradation;
        if (reach > 0.0 && bs_dot(apart, apart) < reach * reach) {
            size = source->size + gradation * bs_length(apart);
        }
    }
    return scale * size;
}

/* Collapsing one side of a polygon moves it by about a quarter of the side times the turn. Sides
 * must turn by less than the most to be collapsed, since that lengthens their neighbours. */
double bs_size_tolerance(const SizeField *field, double width, size_t body)
{
    const double leniency = field->leniency;
    const double rough = roughness * field->spacing * leniency * leniency;
    return fmin(fmax(0.17 * most_turn * sqrt(leniency) * width, rough),
                leniency * field->limits[body].error);
}

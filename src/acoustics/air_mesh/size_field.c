#include "acoustics/air_mesh/size_field.h"

#include "acoustics/air_mesh/turned.h"

enum { MOST_RIM_SIDES = 40 };

/* How fast the size grows with the distance from a rim. */
static const double gradation = 0.6;

/* The size on a rim, over the hydraulic diameter of what it encloses. A circle gets 12 sides. */
static const double rim_size = 0.26;

/* The largest size, over the square root of a body's area. */
static const double body_size = 0.125;

/* A tube keeps 12 sides. */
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

/* Spreads sources along a loop, whose last point repeats its first. */
static void add_sources(SizeField *field, const Vec3 *chain, size_t count, Arena *arena)
{
    double length = 0.0;
    Vec3 area = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        length += bs_distance(chain[i], chain[i + 1]);
        area = bs_add(area, bs_triangle_area((Triangle){chain[0], chain[i], chain[i + 1]}));
    }
    const double size = fmax(rim_size * 4.0 * bs_length(area) / length, length / MOST_RIM_SIDES);
    if (!(size > 0.0 && size < field->spacing)) {
        return;
    }
    if (field->source_count + MOST_RIM_SIDES >= field->capacity) {
        const size_t extra = field->source_count + MOST_RIM_SIDES + 1;
        field->sources =
            bs_arena_copy(arena, field->sources, field->source_count, extra, sizeof(SizeSource));
        field->capacity = field->source_count + extra;
    }
    double ahead = 0.0;
    for (size_t i = 0; i + 1 < count && !arena->failed; i++) {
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

/* Air rushes round the corner at which a turned wall's neck widens, much as round a rim. */
static void find_necks(SizeField *field, const Wall *wall, Arena *arena)
{
    enum { SIDES = 24 };
    const ProfilePoint *points = wall->profile.points;
    for (size_t i = 1; i + 1 < wall->profile.count && !arena->failed; i++) {
        if (bs_turned_is_crease(wall->profile, i) &&
            points[i - 1].r + points[i + 1].r > 2.0 * points[i].r) {
            Vec3 ring[SIDES + 1];
            for (size_t s = 0; s <= SIDES; s++) {
                ring[s] = bs_turned_place(wall, (Vec3){points[i].r, 0.0, points[i].z},
                                          2.0 * M_PI * (double)s / SIDES);
            }
            add_sources(field, ring, SIDES + 1, arena);
        }
    }
}

SizeField bs_size_field_create(const BranchedMesh *mesh, AirBodies bodies, double spacing)
{
    SizeField field = {spacing, 1.0, .limits = BS_NEW(mesh->arena, BodyLimits, bodies.count)};
    for (size_t b = 0; field.limits && b < bodies.count; b++) {
        const AirBody *body = &bodies.items[b];
        const double area = bs_surface_area(&body->surface);
        field.limits[b] = (BodyLimits){
            body_size * sqrt(area),
            body->solid ? solid_error * 2.0 * fabs(bs_surface_volume(&body->surface)) / area
                        : HUGE_VAL};
        if (body->wall) {
            find_necks(&field, body->wall, mesh->arena);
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

double bs_size_turn(const SizeField *field)
{
    return most_turn * sqrt(field->leniency);
}

/* Collapsing one side of a polygon moves it by about a quarter of the side times the turn. Sides
 * must turn by less than the most to be collapsed, since that lengthens their neighbours. */
double bs_size_tolerance(const SizeField *field, double width, size_t body)
{
    const double leniency = field->leniency;
    const double rough = roughness * field->spacing * leniency * leniency;
    return fmin(fmax(0.2 * bs_size_turn(field) * width, rough),
                leniency * field->limits[body].error);
}

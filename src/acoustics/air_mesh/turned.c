#include "acoustics/air_mesh/turned.h"

/* A profile's point is a crease, and gets a ring, if it turns by more than this. */
static const double crease_turn = 0.5;

/* The profile is followed in steps of this many sizes. */
static const double step_length = 0.25;

typedef struct {
    size_t first, count; /* of its vertices */
} Ring;

/* Points of the profile's plane are {r, 0, z}. */
typedef struct {
    Vec3 point;
    double sides; /* how many the profile needs up to here, from the last crease */
    double area;  /* between the profile and the axis, up to here */
} Sample;

typedef struct {
    BranchedMesh *mesh;
    const Wall *wall;
    size_t body;
    const SizeField *field;
    Ring last;
    size_t ring_count;
} Turning;

static Vec3 profile_point(Profile profile, size_t index)
{
    return (Vec3){profile.points[index].r, 0.0, profile.points[index].z};
}

static double turn_at(Profile profile, size_t index)
{
    if (index == 0 || index + 1 == profile.count) {
        return M_PI;
    }
    const Vec3 in = bs_sub(profile_point(profile, index), profile_point(profile, index - 1));
    const Vec3 out = bs_sub(profile_point(profile, index + 1), profile_point(profile, index));
    return atan2(bs_length(bs_cross(in, out)), bs_dot(in, out));
}

bool bs_turned_is_crease(Profile profile, size_t index)
{
    return turn_at(profile, index) > crease_turn;
}

Vec3 bs_turned_place(const Wall *wall, Vec3 point, double angle)
{
    const Vec3 x = bs_normal_to(wall->axis), y = bs_cross(wall->axis, x);
    const Vec3 outwards = bs_add_scaled(bs_scale(cos(angle), x), sin(angle), y);
    return bs_add_scaled(bs_add_scaled(wall->origin, point.z, wall->axis), point.x, outwards);
}

static double size_at(const Turning *turning, Vec3 point)
{
    return bs_size_at(turning->field, bs_turned_place(turning->wall, point, 0.0), turning->body);
}

/* Covers the band between two rings, taking the next vertex from whichever is behind. */
static void join_rings(const Turning *turning, Ring from, Ring to)
{
    const size_t sides[2] = {from.count > 1 ? from.count : 0, to.count > 1 ? to.count : 0};
    for (size_t i = 0, j = 0; i < sides[0] || j < sides[1];) {
        const size_t a = from.first + i % from.count, b = to.first + j % to.count;
        const bool behind =
            (2 * i + 1) * to.count < (2 * j + 1) * from.count + turning->ring_count % 2;
        const size_t next = i < sides[0] && (j == sides[1] || behind)
                                ? from.first + ++i % from.count
                                : to.first + ++j % to.count;
        bs_branched_add_face(turning->mesh, a, b, next, turning->body);
    }
}

static void add_ring(Turning *turning, Vec3 point, bool on_axis)
{
    const double least = fmax(4.0, 2.0 * M_PI / bs_size_turn(turning->field));
    const double sides = round(fmax(least, 2.0 * M_PI * point.x / size_at(turning, point)));
    const Ring ring = {turning->mesh->vertex_count, on_axis ? 1 : (size_t)sides};
    const double angle = 2.0 * M_PI / sides;
    point.x *= sqrt(angle / sin(angle));
    for (size_t i = 0; i < ring.count; i++) {
        bs_branched_add_vertex(turning->mesh,
                               bs_turned_place(turning->wall, point, angle * (double)i));
    }
    if (turning->ring_count++ > 0) {
        join_rings(turning, turning->last, ring);
    }
    turning->last = ring;
}

static Sample blend(Sample from, Vec3 point, double sides)
{
    return (Sample){point, sides,
                    from.area + 0.5 * (from.point.x + point.x) * (point.z - from.point.z)};
}

/* The place on the profile between two of its points at which so many sides have been needed, or
 * the second point if that comes first. Each side is a size long, or turns through the most. */
static Sample walk(const Turning *turning, size_t first, size_t last, double sides)
{
    const Profile profile = turning->wall->profile;
    Sample at = {.point = profile_point(profile, first)};
    for (size_t i = first; i < last; i++) {
        const Vec3 end = profile_point(profile, i + 1), along = bs_unit(bs_sub(end, at.point));
        const double turn = 0.5 * ((i > first ? turn_at(profile, i) : 0.0) +
                                   (i + 1 < last ? turn_at(profile, i + 1) : 0.0));
        double left = bs_distance(at.point, end);
        const double bending = turn / left / bs_size_turn(turning->field);
        while (left > 0.0) {
            const double size = size_at(turning, at.point);
            const double density = fmax(1.0 / size, bending);
            const double step = fmin(left, step_length * size);
            if (at.sides + density * step >= sides) {
                return blend(at, bs_add_scaled(at.point, (sides - at.sides) / density, along),
                             sides);
            }
            left -= step;
            at = blend(at, bs_add_scaled(end, -left, along), at.sides + density * step);
        }
    }
    return at;
}

/* The area between the profile and a chord of it. */
static double bulge(Sample from, Sample to)
{
    return to.area - blend(from, to.point, 0.0).area;
}

/* Adds the rings after one crease, up to the next. Each moves out to make up what its chords cut
 * off, and those beside a crease make up its share too. */
static void add_stretch(Turning *turning, size_t first, size_t last, double tiny)
{
    const Sample end = walk(turning, first, last, HUGE_VAL);
    const size_t count = (size_t)fmax(1.0, ceil(end.sides - 0.25));
    Sample before = walk(turning, first, last, 0.0);
    Sample here = walk(turning, first, last, end.sides / (double)count);
    for (size_t i = 1; i < count; i++) {
        const Sample after =
            walk(turning, first, last, end.sides * (double)(i + 1) / (double)count);
        const Vec3 chord = bs_sub(after.point, before.point);
        const double lost = (i == 1 ? 1.0 : 0.5) * bulge(before, here) +
                            (i + 1 == count ? 1.0 : 0.5) * bulge(here, after);
        Vec3 point = bs_add_scaled(here.point, 2.0 * lost / bs_dot(chord, chord),
                                   (Vec3){chord.z, 0.0, -chord.x});
        point.x = fmax(point.x, 0.5 * here.point.x);
        add_ring(turning, point, point.x <= tiny);
        before = here;
        here = after;
    }
    add_ring(turning, end.point, end.point.x <= tiny);
}

void bs_turned_add(BranchedMesh *mesh, const Wall *wall, size_t body, const SizeField *field)
{
    const Profile profile = wall->profile;
    const double tiny = 1e-9 * bs_profile_length(profile);
    Turning turning = {.mesh = mesh, .wall = wall, .body = body, .field = field};
    add_ring(&turning, profile_point(profile, 0), profile.points[0].r <= tiny);
    for (size_t first = 0, last = 1; last < profile.count; last++) {
        if (bs_turned_is_crease(profile, last)) {
            add_stretch(&turning, first, last, tiny);
            first = last;
        }
    }
}

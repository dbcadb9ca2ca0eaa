#include "model/wall.h"

#include "geometry/ruled.h"
#include "geometry/triangle.h"

/* A turned wall's triangles keep within 0.06% of its radius. */
enum { MERIDIANS = 96 };

/* The profile's corners, and enough of its other points that no chord turns further from the next
 * than the meridians do. `fractions` gets their places along it. */
static size_t thin_profile(Profile profile, double *fractions)
{
    const double length = bs_profile_length(profile);
    size_t count = 1;
    double passed = 0.0;
    double turned = 0.0;
    for (size_t i = 1; i + 1 < profile.count; i++) {
        const ProfilePoint *point = &profile.points[i];
        const double before = atan2(point->z - point[-1].z, point->r - point[-1].r);
        const double after = atan2(point[1].z - point->z, point[1].r - point->r);
        passed += bs_profile_segment_length(profile, i - 1);
        turned += fabs(remainder(after - before, 2.0 * M_PI));
        if (turned > 2.0 * M_PI / MERIDIANS || (profile.count <= MERIDIANS && turned > 0.0)) {
            fractions[count++] = passed / length;
            turned = 0.0;
        }
    }
    fractions[count] = 1.0;
    return count + 1;
}

static Vec3 on_profile(const void *context, double u, double v)
{
    const ProfilePoint point = bs_profile_at(*(const Profile *)context, v, NULL);
    return bs_profile_turn((Vec3){point.r, 0.0, point.z}, 2.0 * M_PI * u);
}

Wall bs_wall_turned(Profile profile, const Vent *vents, size_t vent_count, Arena *arena)
{
    Wall wall = {
        .profile = {bs_arena_copy(arena, profile.points, profile.count, 0, sizeof(ProfilePoint)),
                    profile.count},
        .axis = bs_axis(2),
        .vents = bs_arena_copy(arena, vents, vent_count, 0, sizeof(Vent)),
        .vent_count = vent_count};
    double *vs = BS_NEW(arena, double, profile.count);
    BandHole *holes = BS_NEW(arena, BandHole, vent_count);
    if (arena->failed) {
        return wall;
    }
    double us[MERIDIANS];
    for (size_t i = 0; i < MERIDIANS; i++) {
        us[i] = (double)i / MERIDIANS;
    }
    for (size_t h = 0; h < vent_count; h++) {
        const double girth = 2.0 * M_PI * bs_profile_at(profile, vents[h].fraction, NULL).r;
        holes[h] = (BandHole){vents[h].turn, vents[h].fraction, vents[h].radius / girth,
                              vents[h].radius / bs_profile_length(profile)};
    }
    const Band band = {on_profile, &profile, us, vs, holes, MERIDIANS, thin_profile(profile, vs),
                       vent_count, false};
    wall.surface = bs_band_surface(&band, arena);
    return wall;
}

typedef struct {
    Loop outline;
    const double *turns; /* the fraction of the way round at which each point lies */
    double height;
} Sides;

static Vec3 on_sides(const void *context, double u, double v)
{
    const Sides *sides = context;
    const Loop loop = sides->outline;
    size_t i = 0;
    while (i + 1 < loop.count && sides->turns[i + 1] <= u) {
        i++;
    }
    const double along = (u - sides->turns[i]) / (sides->turns[i + 1] - sides->turns[i]);
    const Vec3 point = bs_add_scaled(loop.points[i], along,
                                     bs_sub(loop.points[(i + 1) % loop.count], loop.points[i]));
    return (Vec3){point.x, point.y, -v * sides->height};
}

Wall bs_wall_upright(Loop outline, double height, bool floored, const Vent *vents,
                     size_t vent_count, Arena *arena)
{
    double *turns = BS_NEW(arena, double, outline.count + 1);
    BandHole *holes = BS_NEW(arena, BandHole, vent_count);
    if (arena->failed) {
        return (Wall){0};
    }
    const double girth = bs_loop_length(&outline);
    for (size_t i = 1; i <= outline.count; i++) {
        turns[i] = turns[i - 1] +
                   bs_distance(outline.points[i - 1], outline.points[i % outline.count]) / girth;
    }
    for (size_t h = 0; h < vent_count; h++) {
        holes[h] = (BandHole){vents[h].turn, vents[h].fraction, vents[h].radius / girth,
                              vents[h].radius / height};
    }
    const Sides sides = {outline, turns, height};
    const Band band = {on_sides, &sides,        turns, (const double[]){0.0, 1.0},
                       holes,    outline.count, 2,     vent_count,
                       floored};
    return (Wall){.surface = bs_band_surface(&band, arena)};
}

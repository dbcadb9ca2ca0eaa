#include "model/profile.h"

double bs_profile_segment_length(Profile profile, size_t from)
{
    const ProfilePoint *point = &profile.points[from];
    return hypot(point[1].r - point[0].r, point[1].z - point[0].z);
}

double bs_profile_length(Profile profile)
{
    double length = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        length += bs_profile_segment_length(profile, i);
    }
    return length;
}

double bs_profile_area(Profile profile)
{
    double area = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        area += M_PI * (profile.points[i].r + profile.points[i + 1].r) *
                bs_profile_segment_length(profile, i);
    }
    return area;
}

double bs_profile_radius(Profile profile)
{
    double radius = 0.0;
    for (size_t i = 0; i < profile.count; i++) {
        radius = fmax(radius, profile.points[i].r);
    }
    return radius;
}

ProfilePoint bs_profile_at(Profile profile, double fraction, Vec3 *tangent)
{
    double left = fraction * bs_profile_length(profile);
    size_t i = 0;
    for (; i + 2 < profile.count && left > bs_profile_segment_length(profile, i); i++) {
        left -= bs_profile_segment_length(profile, i);
    }
    const ProfilePoint a = profile.points[i];
    const ProfilePoint b = profile.points[i + 1];
    if (tangent) {
        *tangent = bs_unit((Vec3){b.r - a.r, 0.0, b.z - a.z});
    }
    const double t = fraction >= 1.0 ? 1.0 : left / bs_profile_segment_length(profile, i);
    return (ProfilePoint){(1.0 - t) * a.r + t * b.r, (1.0 - t) * a.z + t * b.z,
                          (1.0 - t) * a.thickness + t * b.thickness};
}

Vec3 bs_profile_turn(Vec3 vector, double radians)
{
    return (Vec3){vector.x * cos(radians), vector.x * sin(radians), vector.z};
}

static Vec3 chord(Profile profile, size_t from)
{
    const ProfilePoint *point = &profile.points[from];
    return bs_unit((Vec3){point[1].r - point->r, 0.0, point[1].z - point->z});
}

double bs_profile_fraction(Profile profile, double r, double z)
{
    double nearest = HUGE_VAL;
    double found = 0.0;
    double passed = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        const Vec3 offset = {r - profile.points[i].r, 0.0, z - profile.points[i].z};
        const Vec3 direction = chord(profile, i);
        const double length = bs_profile_segment_length(profile, i);
        const double along = fmax(0.0, fmin(bs_dot(offset, direction), length));
        const double gap = bs_length(bs_add_scaled(offset, -along, direction));
        found = gap < nearest ? passed + along : found;
        nearest = fmin(nearest, gap);
        passed += length;
    }
    return found / passed;
}

/* The tangent of the parabola through a point and its neighbours, parametrised by chord length. */
static Vec3 inner_tangent(Profile profile, size_t i)
{
    const double before = bs_profile_segment_length(profile, i - 1);
    const double share = before / (before + bs_profile_segment_length(profile, i));
    return bs_add_scaled(bs_scale(1.0 - share, chord(profile, i - 1)), share, chord(profile, i));
}

static Vec3 tangent_at(Profile profile, size_t i)
{
    if (i > 0 && i + 1 < profile.count) {
        return inner_tangent(profile, i);
    }
    const Vec3 end = chord(profile, i > 0 ? i - 1 : 0);
    if (profile.points[i].r == 0.0) {
        return (Vec3){copysign(1.0, end.x), 0.0, 0.0};
    }
    return profile.count > 2 ? bs_sub(bs_scale(2.0, end), inner_tangent(profile, i > 0 ? i - 1 : 1))
                             : end;
}

/* Hermite's cubic between each two points. */
Profile bs_profile_smooth(Profile profile, Arena *arena)
{
    const size_t pieces = 1 + 1024 / profile.count;
    const size_t count = (profile.count - 1) * pieces + 1;
    ProfilePoint *points = BS_NEW(arena, ProfilePoint, count);
    if (!points) {
        return profile;
    }
    for (size_t k = 0; k + 1 < count; k++) {
        const size_t i = k / pieces;
        const double t = (double)(k % pieces) / (double)pieces;
        const ProfilePoint from = profile.points[i];
        Vec3 way = bs_scale(t * t * (3.0 - 2.0 * t), chord(profile, i));
        way = bs_add_scaled(way, t * (1.0 - t) * (1.0 - t), tangent_at(profile, i));
        way = bs_add_scaled(way, t * t * (t - 1.0), tangent_at(profile, i + 1));
        way = bs_scale(bs_profile_segment_length(profile, i), way);
        points[k] =
            (ProfilePoint){from.r + way.x, from.z + way.z,
                           (1.0 - t) * from.thickness + t * profile.points[i + 1].thickness};
    }
    points[count - 1] = profile.points[profile.count - 1];
    return (Profile){points, count};
}

double bs_profile_thickness(Profile profile)
{
    double volume = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        const ProfilePoint *point = &profile.points[i];
        volume +=
            0.5 * (point->thickness + point[1].thickness) * bs_profile_area((Profile){point, 2});
    }
    return volume / bs_profile_area(profile);
}

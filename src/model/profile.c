#include "model/profile.h"

double bs_profile_stride(Profile profile, size_t from)
{
    const ProfilePoint *point = &profile.points[from];
    return hypot(point[1].r - point[0].r, point[1].z - point[0].z);
}

double bs_profile_length(Profile profile)
{
    double length = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        length += bs_profile_stride(profile, i);
    }
    return length;
}

double bs_profile_area(Profile profile)
{
    double area = 0.0;
    for (size_t i = 0; i + 1 < profile.count; i++) {
        area +=
            M_PI * (profile.points[i].r + profile.points[i + 1].r) * bs_profile_stride(profile, i);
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
    for (; i + 2 < profile.count && left > bs_profile_stride(profile, i); i++) {
        left -= bs_profile_stride(profile, i);
    }
    const ProfilePoint a = profile.points[i];
    const ProfilePoint b = profile.points[i + 1];
    if (tangent) {
        *tangent = bs_unit((Vec3){b.r - a.r, 0.0, b.z - a.z});
    }
    const double t = fraction >= 1.0 ? 1.0 : left / bs_profile_stride(profile, i);
    return (ProfilePoint){(1.0 - t) * a.r + t * b.r, (1.0 - t) * a.z + t * b.z,
                          (1.0 - t) * a.thickness + t * b.thickness};
}

Vec3 bs_profile_turn(Vec3 vector, double radians)
{
    return (Vec3){vector.x * cos(radians), vector.x * sin(radians), vector.z};
}

#include "acoustics/rings/generatrix.h"

static size_t segment_of(const Generatrix *curve, double s)
{
    size_t low = 0;
    size_t high = curve->surface.profile.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(curve->lengths[middle] <= s ? &low : &high) = middle;
    }
    return low;
}

Vec3 bs_generatrix_at(const Generatrix *curve, double s)
{
    const size_t i = segment_of(curve, s);
    const double share = (s - curve->lengths[i]) / (curve->lengths[i + 1] - curve->lengths[i]);
    return bs_add_scaled(bs_scale(1.0 - share, bs_generatrix_point(curve, i)), share,
                         bs_generatrix_point(curve, i + 1));
}

double bs_generatrix_turn(const Generatrix *curve, size_t point)
{
    const Vec3 before = bs_generatrix_side(curve, point - 1);
    const Vec3 after = bs_generatrix_side(curve, point);
    return atan2(fabs(bs_cross(before, after).y), bs_dot(before, after));
}

NearestPoint bs_generatrix_nearest(const Generatrix *curve, Vec3 point, double from, double to)
{
    double least = HUGE_VAL;
    double found = 0.0;
    for (size_t i = 0; i + 1 < curve->surface.profile.count; i++) {
        const Vec3 side = bs_generatrix_side(curve, i);
        const Vec3 offset = bs_sub(point, bs_generatrix_point(curve, i));
        const double along = bs_dot(offset, side) / bs_dot(side, side);
        const double share = along < 0.0 ? 0.0 : along > 1.0 ? 1.0 : along;
        const Vec3 gap = bs_add_scaled(offset, -share, side);
        const double s = (1.0 - share) * curve->lengths[i] + share * curve->lengths[i + 1];
        if (bs_dot(gap, gap) < least && !(s > from && s < to)) {
            least = bs_dot(gap, gap);
            found = s;
        }
    }
    return (NearestPoint){found, sqrt(least)};
}

Generatrix bs_generatrix_create(TurnedSurface surface, Arena *arena)
{
    double *lengths = BS_NEW(arena, double, surface.profile.count);
    Generatrix curve = {.surface = surface, .lengths = lengths};
    curve.low = curve.high = bs_generatrix_point(&curve, 0);
    for (size_t i = 1; lengths && i < surface.profile.count; i++) {
        const Vec3 point = bs_generatrix_point(&curve, i);
        curve.length = lengths[i] =
            lengths[i - 1] + bs_profile_segment_length(surface.profile, i - 1);
        curve.low = (Vec3){fmin(curve.low.x, point.x), 0.0, fmin(curve.low.z, point.z)};
        curve.high = (Vec3){fmax(curve.high.x, point.x), 0.0, fmax(curve.high.z, point.z)};
    }
    curve.size = fmax(2.0 * curve.high.x, curve.high.z - curve.low.z);
    curve.thickness = bs_profile_thickness(surface.profile);
    return curve;
}

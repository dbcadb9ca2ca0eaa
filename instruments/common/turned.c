#include "instruments/common/turned.h"

static bool check_profile(Profile profile, Error *error)
{
    for (size_t i = 1; i < profile.count; i++) {
        const ProfilePoint point = profile.points[i];
        if (bs_profile_segment_length(profile, i - 1) < 1e-9) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.profile.%zu is at [%g, %g], like the point before it; "
                           "expected a step between them",
                           i, point.r, point.z);
        }
        if (point.r == 0.0 && (i + 1 < profile.count || profile.points[i - 1].r == 0.0)) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.profile.%zu has r = 0; only the two ends may touch the axis, "
                "with a point off it between them",
                i);
        }
    }
    return true;
}

static bool draw_curve(Profile *line, Arena *arena, Error *error)
{
    *line = bs_profile_smooth(*line, arena);
    for (size_t i = 1; i + 1 < line->count; i++) {
        if (!(line->points[i].r > 0.0 && bs_profile_segment_length(*line, i) > 0.0)) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.smooth is true, and the curve crosses the axis near z = %.3g m; "
                "expected more points in instrument.profile there",
                line->points[i].z);
        }
    }
    return bs_arena_ok(arena, error);
}

bool bs_turned_draw(Profile *line, bool smooth, Arena *arena, Error *error)
{
    return check_profile(*line, error) && (!smooth || draw_curve(line, arena, error));
}

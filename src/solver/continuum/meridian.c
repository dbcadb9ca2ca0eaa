#include "solver/continuum/meridian.h"

enum { MOST_FUNCTIONS = 2000, FEWEST_SPANS = 16, STEPS_PER_SPAN = 8 };

/* Radians of the profile's own turning that a span may hold. */
static const double turn_per_span = 0.3;
/* The first span at a rim and at a fold, in thicknesses. Spans then grow with their distance. */
static const double rim_span = 0.7;
static const double fold_span = 2.0;
/* A corner is kept as a fold if rounding it would move the wall by this share of its thickness,
 * unless it is slighter than the first angle, or is one of a close series under the second. */
static const double tolerated_shift = 0.02;
static const double slight_angle = 0.02;
static const double sharp_angle = 0.3;
/* One that is rounded gets shorter spans instead, down to this share of its longer segment. */
static const double least_corner_span = 0.3;
/* Rounding a kink in the thickness may change that by this share, with spans of at least so many
 * thicknesses. */
static const double tolerated_thinning = 0.01;
static const double least_kink_span = 0.1;

/* One of the profile's points. */
typedef struct {
    Vec3 director;
    double angle; /* between its two segments */
    double span;  /* the longest that a span may be here */
    bool fold;
} Corner;

typedef struct {
    Meridian *meridian;
    Corner *corners;
    double *knots, *breaks;
    size_t knot_count;
} Layout;

static Vec3 place_of(Profile profile, size_t i)
{
    return (Vec3){profile.points[i].r, 0.0, profile.points[i].z};
}

static Vec3 normal_of(Vec3 tangent)
{
    return (Vec3){-tangent.z, 0.0, tangent.x};
}

/* At a pole the wall meets its mirror image. */
static void mitre(Profile profile, size_t i, Corner *corner)
{
    const size_t last = profile.count - 1;
    const size_t segments[2] = {i > 0 ? i - 1 : 0, i < last ? i : last - 1};
    Vec3 normals[2];
    for (size_t k = 0; k < 2; k++) {
        normals[k] = normal_of(
            bs_unit(bs_sub(place_of(profile, segments[k] + 1), place_of(profile, segments[k]))));
    }
    normals[0].x *= profile.points[i].r == 0.0 ? -1.0 : 1.0;
    const double cosine = bs_dot(normals[0], normals[1]);
    corner->angle = atan2(bs_length(bs_cross(normals[0], normals[1])), cosine);
    corner->director = bs_scale(profile.points[i].thickness / fmax(1.0 + cosine, 1e-9),
                                bs_add(normals[0], normals[1]));
}

static void size_corner(const Meridian *meridian, size_t i, double wave_span, Corner *corner)
{
    const ProfilePoint point = meridian->profile.points[i];
    if (i == 0 || i + 1 == meridian->profile.count) {
        corner->span = point.r > 0.0                 ? fmin(rim_span * point.thickness, point.r)
                       : corner->angle > sharp_angle ? fold_span * point.thickness
                                                     : wave_span;
        return;
    }
    const double *at = meridian->lengths + i;
    const double longer = fmax(at[1] - at[0], at[0] - at[-1]);
    corner->fold = corner->angle > slight_angle &&
                   corner->angle * wave_span / 8.0 > tolerated_shift * point.thickness &&
                   (corner->angle > sharp_angle || longer > 2.0 * wave_span);
    corner->span = !corner->fold ? turn_per_span * 0.5 * (at[1] - at[-1]) / corner->angle
                   : corner->angle > sharp_angle ? fold_span * point.thickness
                                                 : wave_span;
    const ProfilePoint *points = meridian->profile.points + i;
    const double kink = fabs((points[1].thickness - point.thickness) / (at[1] - at[0]) -
                             (point.thickness - points[-1].thickness) / (at[0] - at[-1]));
    if (!corner->fold) {
        corner->span =
            fmin(corner->span, fmax(8.0 * tolerated_shift * point.thickness / corner->angle,
                                    least_corner_span * longer));
        corner->span = fmin(corner->span, fmax(8.0 * tolerated_thinning / kink, least_kink_span) *
                                              point.thickness);
    }
}

static double wave_span_of(const Meridian *meridian, double wavenumber)
{
    return fmin(BS_WAVE_PER_SPAN / wavenumber, meridian->length / FEWEST_SPANS);
}

/* Lowers each corner's span to what its neighbours allow at their distance. */
static void grade(const Meridian *meridian, Corner *corners)
{
    const double *lengths = meridian->lengths;
    for (size_t i = 1; i < meridian->profile.count; i++) {
        corners[i].span = fmin(corners[i].span, corners[i - 1].span + lengths[i] - lengths[i - 1]);
    }
    for (size_t i = meridian->profile.count - 1; i-- > 0;) {
        corners[i].span = fmin(corners[i].span, corners[i + 1].span + lengths[i + 1] - lengths[i]);
    }
}

static size_t segment_of(const Meridian *meridian, double s, double *share)
{
    size_t low = 0;
    size_t high = meridian->profile.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(meridian->lengths[middle] <= s ? &low : &high) = middle;
    }
    *share = (s - meridian->lengths[low]) / (meridian->lengths[high] - meridian->lengths[low]);
    return low;
}

/* The highest wavenumber along a segment. It is under a flat wall's only in a narrow tube, whose
 * hoops resist any wave along it. By Donnell's dispersion relation the square of their ratio is at
 * most omega over twice the ring frequency, and a flare adds the ratio of the two curvatures. A
 * very narrow tube's shortest wave is that of a beam with shear. */
static double wavenumber_along(const Layout *layout, const Continuum *continuum, size_t i,
                               double thickness, double top_omega)
{
    const Profile profile = layout->meridian->profile;
    const ProfilePoint *points = profile.points + i;
    const Material *material = &continuum->material;
    const double length = bs_profile_segment_length(profile, i);
    const double hoop_radius =
        fmax(points[0].r, points[1].r) * length / fabs(points[1].z - points[0].z);
    const double flare = (layout->corners[i].angle + layout->corners[i + 1].angle) / length;
    const double flat = bs_continuum_wavenumber(continuum, thickness, top_omega);
    const double rod = top_omega * sqrt(material->density / material->young);
    const double beam = sqrt(
        rod * (M_SQRT2 / fmin(points[0].r, points[1].r) + 4.0 * (1.0 + material->poisson) * rod));
    return fmin(flat, fmax(flat * sqrt(hoop_radius * (0.5 * rod + flare)), beam));
}

static double span_at(const Layout *layout, const Continuum *continuum, double s, double top_omega)
{
    const Meridian *meridian = layout->meridian;
    double share = 0.0;
    const size_t i = segment_of(meridian, s, &share);
    const ProfilePoint *points = meridian->profile.points + i;
    const double thickness = (1.0 - share) * points[0].thickness + share * points[1].thickness;
    return fmin(
        wave_span_of(meridian, wavenumber_along(layout, continuum, i, thickness, top_omega)),
        fmin(layout->corners[i].span + s - meridian->lengths[i],
             layout->corners[i + 1].span + meridian->lengths[i + 1] - s));
}

static bool add_break(Layout *layout, double s, size_t copies)
{
    if (layout->knot_count + copies > MOST_FUNCTIONS) {
        return false;
    }
    layout->breaks[layout->meridian->span_count++] = s;
    for (size_t k = 0; k < copies; k++) {
        layout->knots[layout->knot_count++] = s;
    }
    return true;
}

/* Counts the spans that a piece needs, and then shares it among a whole number of them. */
static bool divide_piece(Layout *layout, const Continuum *continuum, const double ends[2],
                         double top_omega)
{
    double each = HUGE_VAL;
    for (int pass = 0; pass < 2; pass++) {
        double spans = 0.0;
        size_t made = 1;
        for (double s = ends[0]; s < ends[1] && spans < MOST_FUNCTIONS;) {
            const double span = span_at(layout, continuum, s, top_omega);
            const double step = fmin(span / STEPS_PER_SPAN, ends[1] - s);
            const double due = s + ((double)made * each - spans) * span;
            if (due < s + step && due < ends[1] - 0.01 * span) {
                made++;
                if (!add_break(layout, due, 1)) {
                    return false;
                }
            }
            spans += step / span;
            s = step < ends[1] - s ? s + step : ends[1];
        }
        each = spans / ceil(spans);
    }
    return true;
}

static bool place_knots(Layout *layout, const Continuum *continuum, double top_omega)
{
    Meridian *meridian = layout->meridian;
    bool ok = true;
    for (size_t p = 0; ok && p < meridian->piece_count; p++) {
        ok = add_break(layout, meridian->folds[p], p == 0 ? BS_SPLINE_ORDER : BS_SPLINE_DEGREE) &&
             divide_piece(layout, continuum, meridian->folds + p, top_omega);
    }
    ok = ok && add_break(layout, meridian->length, BS_SPLINE_ORDER);
    meridian->span_count--;
    meridian->breaks = layout->breaks;
    meridian->spline = (Spline){layout->knots, layout->knot_count - BS_SPLINE_ORDER};
    return ok;
}

static bool fit_section(const Layout *layout, Arena *arena, Error *error)
{
    Meridian *meridian = layout->meridian;
    const size_t count = meridian->spline.count;
    meridian->controls = BS_NEW(arena, double, 4 * count);
    for (size_t k = 0; meridian->controls && k < count; k++) {
        double share = 0.0;
        const size_t i = segment_of(meridian, bs_spline_site(&meridian->spline, k), &share);
        const Vec3 middle = bs_add_scaled(bs_scale(1.0 - share, place_of(meridian->profile, i)),
                                          share, place_of(meridian->profile, i + 1));
        const Vec3 director = bs_add_scaled(bs_scale(1.0 - share, layout->corners[i].director),
                                            share, layout->corners[i + 1].director);
        const double values[4] = {middle.x, middle.z, director.x, director.z};
        for (size_t c = 0; c < 4; c++) {
            meridian->controls[c * count + k] = values[c];
        }
    }
    return bs_arena_ok(arena, error) &&
           bs_spline_interpolate(&meridian->spline, meridian->controls, 4, error);
}

/* Both faces must keep their direction along the wall, and stay off the axis. */
static bool check_faces(const Meridian *meridian, Error *error)
{
    for (size_t i = 0; i < 3 * meridian->span_count; i++) {
        const double *ends = meridian->breaks + i / 3;
        const MeridianPoint at =
            bs_meridian_at(meridian, ends[0] + (ends[1] - ends[0]) * ((double)(i % 3) + 0.5) / 3.0);
        const double bulge = bs_cross(at.director, at.director_slope).y;
        if (!(0.5 * fabs(bulge) < 0.95 * at.stretch * at.thickness &&
              0.5 * fabs(at.director.x) < at.middle.x)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "its wall is so thick near r = %.3g m, z = %.3g m that it passes "
                           "through itself",
                           at.middle.x, at.middle.z);
        }
    }
    return true;
}

bool bs_meridian_create(Meridian *meridian, const Continuum *continuum, double top_omega,
                        Arena *arena, Error *error)
{
    const Profile profile = continuum->profile;
    double *lengths = BS_NEW(arena, double, profile.count);
    double *folds = BS_NEW(arena, double, profile.count);
    Layout layout = {.meridian = meridian,
                     .corners = BS_NEW(arena, Corner, profile.count),
                     .knots = BS_NEW(arena, double, MOST_FUNCTIONS),
                     .breaks = BS_NEW(arena, double, MOST_FUNCTIONS)};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t i = 1; i < profile.count; i++) {
        lengths[i] = lengths[i - 1] + bs_profile_segment_length(profile, i - 1);
    }
    *meridian = (Meridian){.profile = profile,
                           .lengths = lengths,
                           .length = lengths[profile.count - 1],
                           .radius = bs_profile_radius(profile),
                           .folds = folds};
    for (size_t i = 0; i < profile.count; i++) {
        Corner *corner = &layout.corners[i];
        mitre(profile, i, corner);
        size_corner(meridian, i,
                    wave_span_of(meridian, bs_continuum_wavenumber(
                                               continuum, profile.points[i].thickness, top_omega)),
                    corner);
        meridian->sharpest = fmax(meridian->sharpest, corner->angle);
        if (corner->fold || i + 1 == profile.count) {
            folds[++meridian->piece_count] = lengths[i];
        }
    }
    grade(meridian, layout.corners);
    return (place_knots(&layout, continuum, top_omega) ||
            BS_FAIL(error, BS_BAD_INPUT, "its profile has too many folds")) &&
           fit_section(&layout, arena, error) && check_faces(meridian, error);
}

static Vec3 combine(const Meridian *meridian, size_t column, size_t first, const double *weights)
{
    const double *controls = meridian->controls + column * meridian->spline.count + first;
    return (Vec3){bs_spline_sum(weights, controls, 1), 0.0,
                  bs_spline_sum(weights, controls + meridian->spline.count, 1)};
}

MeridianPoint bs_meridian_at(const Meridian *meridian, double s)
{
    MeridianPoint at = {.basis = bs_spline_at(&meridian->spline, s)};
    at.middle = combine(meridian, 0, at.basis.first, at.basis.values);
    at.director = combine(meridian, 2, at.basis.first, at.basis.values);
    at.middle_slope = combine(meridian, 0, at.basis.first, at.basis.slopes);
    at.director_slope = combine(meridian, 2, at.basis.first, at.basis.slopes);
    at.stretch = bs_length(at.middle_slope);
    at.tangent = bs_unit(at.middle_slope);
    at.normal = normal_of(at.tangent);
    at.thickness = bs_dot(at.director, at.normal);
    return at;
}

double bs_meridian_nearest(const Meridian *meridian, Vec3 point)
{
    double nearest = 0.0;
    double least = HUGE_VAL;
    for (size_t i = 0; i + 1 < meridian->profile.count; i++) {
        const Vec3 side =
            bs_sub(place_of(meridian->profile, i + 1), place_of(meridian->profile, i));
        const Vec3 offset = bs_sub(point, place_of(meridian->profile, i));
        const double share = fmax(0.0, fmin(1.0, bs_dot(offset, side) / bs_dot(side, side)));
        const Vec3 gap = bs_add_scaled(offset, -share, side);
        if (bs_dot(gap, gap) < least) {
            least = bs_dot(gap, gap);
            nearest = (1.0 - share) * meridian->lengths[i] + share * meridian->lengths[i + 1];
        }
    }
    return nearest;
}

MeridianNode *bs_meridian_nodes(const Meridian *meridian, size_t per_span, Arena *arena)
{
    QuadraturePoint rule[BS_SPLINE_ORDER];
    bs_gauss_rule(per_span, rule);
    MeridianNode *nodes = BS_NEW(arena, MeridianNode, per_span * meridian->span_count);
    for (size_t i = 0; nodes && i < per_span * meridian->span_count; i++) {
        const double *ends = meridian->breaks + i / per_span;
        nodes[i] = bs_meridian_node(meridian, bs_rule_on(rule[i % per_span], ends[0], ends[1]));
    }
    return nodes;
}

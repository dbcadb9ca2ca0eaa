#include "acoustics/rings/outline.h"

#include <stdlib.h>

/* A lesser corner, and all but the sharpest few, are rounded by the splines. */
enum { MOST_CORNERS = 24 };
static const double least_corner = 0.15; /* rad */

/* The points at which a piece is compared with another. */
enum { TRIALS = 8 };

/* Gaps that are closed, as shares of the smaller surface's size: between two free surfaces, beside
 * a fixed one, and at most beside a thick one. */
static const double touching_gap = 2e-4;
static const double fixed_gap = 2e-3;
static const double widest_gap = 2e-2;

/* A place at which a curve is cut. Cuts that meet form a tree, whose root gives their place. */
typedef struct {
    size_t curve;
    double s, tolerance;
    bool end;
    size_t parent, junction;
} Cut;

typedef struct {
    Outline *outline;
    Arena scratch;
    Cut *cuts;
    size_t count, capacity;
} Cutting;

typedef struct {
    double s, distance;
} Nearest;

static Vec3 point_of(const OutlineCurve *curve, size_t i)
{
    return (Vec3){curve->surface.profile.points[i].r, 0.0, curve->surface.profile.points[i].z};
}

static size_t segment_of(const OutlineCurve *curve, double s)
{
    size_t low = 0;
    size_t high = curve->surface.profile.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(curve->lengths[middle] <= s ? &low : &high) = middle;
    }
    return low;
}

static Vec3 side_of(const OutlineCurve *curve, size_t i)
{
    return bs_sub(point_of(curve, i + 1), point_of(curve, i));
}

Vec3 bs_outline_at(const OutlineCurve *curve, double s)
{
    const size_t i = segment_of(curve, s);
    const double share = (s - curve->lengths[i]) / (curve->lengths[i + 1] - curve->lengths[i]);
    return bs_add_scaled(bs_scale(1.0 - share, point_of(curve, i)), share, point_of(curve, i + 1));
}

Vec3 bs_outline_joined(const Outline *outline, const OutlinePiece *piece, double s)
{
    const OutlineCurve *curve = &outline->curves[piece->curve];
    const double share = (s - piece->ends[0]) / (piece->ends[1] - piece->ends[0]);
    Vec3 place = bs_outline_at(curve, s);
    for (size_t side = 0; side < 2; side++) {
        const Vec3 shift = bs_sub(outline->junctions[piece->junctions[side]].place,
                                  bs_outline_at(curve, piece->ends[side]));
        place = bs_add_scaled(place, side ? share : 1.0 - share, shift);
    }
    return place;
}

double bs_outline_turn(const OutlineCurve *curve, size_t point)
{
    const Vec3 before = side_of(curve, point - 1);
    const Vec3 after = side_of(curve, point);
    return atan2(fabs(bs_cross(before, after).y), bs_dot(before, after));
}

/* It leaves out what lies strictly between two values of s. */
static Nearest nearest_outside(const OutlineCurve *curve, Vec3 point, double from, double to)
{
    double least = HUGE_VAL;
    double found = 0.0;
    for (size_t i = 0; i + 1 < curve->surface.profile.count; i++) {
        const Vec3 side = side_of(curve, i);
        const Vec3 offset = bs_sub(point, point_of(curve, i));
        const double along = bs_dot(offset, side) / bs_dot(side, side);
        const double share = along < 0.0 ? 0.0 : along > 1.0 ? 1.0 : along;
        const Vec3 gap = bs_add_scaled(offset, -share, side);
        const double s = (1.0 - share) * curve->lengths[i] + share * curve->lengths[i + 1];
        if (bs_dot(gap, gap) < least && !(s > from && s < to)) {
            least = bs_dot(gap, gap);
            found = s;
        }
    }
    return (Nearest){found, sqrt(least)};
}

double bs_outline_distance(const OutlineCurve *curve, Vec3 point)
{
    return nearest_outside(curve, point, 0.0, 0.0).distance;
}

static OutlineCurve curve_of(TurnedSurface surface, Arena *arena)
{
    double *lengths = BS_NEW(arena, double, surface.profile.count);
    OutlineCurve curve = {.surface = surface, .lengths = lengths};
    curve.low = curve.high = point_of(&curve, 0);
    for (size_t i = 1; lengths && i < surface.profile.count; i++) {
        const Vec3 point = point_of(&curve, i);
        curve.length = lengths[i] =
            lengths[i - 1] + bs_profile_segment_length(surface.profile, i - 1);
        curve.low = (Vec3){fmin(curve.low.x, point.x), 0.0, fmin(curve.low.z, point.z)};
        curve.high = (Vec3){fmax(curve.high.x, point.x), 0.0, fmax(curve.high.z, point.z)};
    }
    curve.size = fmax(2.0 * curve.high.x, curve.high.z - curve.low.z);
    curve.thickness = bs_profile_thickness(surface.profile);
    return curve;
}

static double tolerance_of(const OutlineCurve *a, const OutlineCurve *b)
{
    const double size = fmin(a->size, b->size);
    const double gap =
        a == b || !(a->surface.fixed || b->surface.fixed)
            ? touching_gap * size
            : fmin(fmax(0.5 * (a->thickness + b->thickness), fixed_gap * size), widest_gap * size);
    return fmin(gap, 0.2 * fmin(a->length, b->length));
}

static size_t add_cut(Cutting *cutting, Cut cut)
{
    if (cutting->count == cutting->capacity) {
        Cut *cuts = bs_arena_copy(&cutting->scratch, cutting->cuts, cutting->count,
                                  cutting->count + 64, sizeof(Cut));
        if (!cuts) {
            return BS_NONE;
        }
        cutting->cuts = cuts;
        cutting->capacity += cutting->count + 64;
    }
    cut.parent = cutting->count;
    cut.junction = BS_NONE;
    cutting->cuts[cutting->count] = cut;
    return cutting->count++;
}

static size_t root_of(const Cutting *cutting, size_t cut)
{
    while (cutting->cuts[cut].parent != cut) {
        cut = cutting->cuts[cut].parent;
    }
    return cut;
}

/* The earlier curve keeps its place, and an end does rather than a point near it. */
static void join(Cutting *cutting, size_t first, size_t second)
{
    Cut *a = &cutting->cuts[root_of(cutting, first)];
    Cut *b = &cutting->cuts[root_of(cutting, second)];
    if (b->curve < a->curve || (b->curve == a->curve && b->end && !a->end)) {
        a->parent = b->parent;
    } else {
        b->parent = a->parent;
    }
}

static void cut_both(Cutting *cutting, size_t a, double along_a, size_t b, double along_b)
{
    const OutlineCurve *curves = cutting->outline->curves;
    const double tolerance = tolerance_of(&curves[a], &curves[b]);
    const size_t first = add_cut(cutting, (Cut){.curve = a, .s = along_a, .tolerance = tolerance});
    const size_t second = add_cut(cutting, (Cut){.curve = b, .s = along_b, .tolerance = tolerance});
    if (!cutting->scratch.failed) {
        join(cutting, first, second);
    }
}

/* Where the point at s on one curve touches another, or a distant part of itself; or NaN. */
static double contact_of(const OutlineCurve *a, double s, const OutlineCurve *b)
{
    const Vec3 point = bs_outline_at(a, s);
    const double tolerance = tolerance_of(a, b);
    if (point.x < b->low.x - tolerance || point.x > b->high.x + tolerance ||
        point.z < b->low.z - tolerance || point.z > b->high.z + tolerance) {
        return NAN;
    }
    const double skipped = a == b ? 8.0 * tolerance : 0.0;
    const Nearest nearest = nearest_outside(b, point, s - skipped, s + skipped);
    return nearest.distance <= tolerance ? nearest.s : (double)NAN;
}

static bool runs_along(const OutlineCurve *a, size_t segment, const OutlineCurve *b)
{
    const double *at = a->lengths + segment;
    return !isnan(contact_of(a, at[0], b)) && !isnan(contact_of(a, at[1], b)) &&
           !isnan(contact_of(a, 0.5 * (at[0] + at[1]), b));
}

/* Cuts at each point of `a` that touches `b`, except within a stretch that runs along it. A smooth
 * curve has many points, and comes back to itself only at its ends or across itself. */
static void cut_at_contacts(Cutting *cutting, size_t a, size_t b)
{
    const OutlineCurve *own = &cutting->outline->curves[a];
    const OutlineCurve *other = &cutting->outline->curves[b];
    const size_t last = own->surface.profile.count - 1;
    bool before = false;
    for (size_t i = 0; i <= last; i++) {
        const bool smooth = a == b && i > 0 && i < last && bs_outline_turn(own, i) < least_corner;
        const double s = smooth ? (double)NAN : contact_of(own, own->lengths[i], other);
        const bool after = a != b && !isnan(s) && i < last && runs_along(own, i, other);
        if (!isnan(s) && !(before && after)) {
            cut_both(cutting, a, own->lengths[i], b, s);
        }
        before = after;
    }
}

static void cut_at_crossings(Cutting *cutting, size_t a, size_t b)
{
    const OutlineCurve *own = &cutting->outline->curves[a];
    const OutlineCurve *other = &cutting->outline->curves[b];
    for (size_t i = 0; i + 1 < own->surface.profile.count; i++) {
        const Vec3 side = side_of(own, i);
        const Vec3 start = point_of(own, i);
        for (size_t j = a == b ? i + 2 : 0; j + 1 < other->surface.profile.count; j++) {
            const Vec3 offset = bs_sub(point_of(other, j), start);
            const Vec3 across = side_of(other, j);
            const double area = bs_cross(side, across).y;
            const double shares[2] = {bs_cross(offset, across).y, bs_cross(offset, side).y};
            if (area != 0.0 && fabs(2.0 * shares[0] - area) <= fabs(area) &&
                fabs(2.0 * shares[1] - area) <= fabs(area) && !runs_along(own, i, other) &&
                !runs_along(other, j, own)) {
                cut_both(cutting, a, own->lengths[i] + shares[0] / area * bs_length(side), b,
                         other->lengths[j] + shares[1] / area * bs_length(across));
            }
        }
    }
}

static void cut_at_ends(Cutting *cutting, size_t index)
{
    const OutlineCurve *curve = &cutting->outline->curves[index];
    const size_t last = curve->surface.profile.count - 1;
    for (size_t i = 0; i <= last; i++) {
        if (i == 0 || i == last || point_of(curve, i).x == 0.0) {
            add_cut(cutting, (Cut){.curve = index, .s = curve->lengths[i], .end = true});
        }
    }
}

static bool is_cut(const Cutting *cutting, size_t curve, double s, double tolerance)
{
    for (const Cut *cut = cutting->cuts; cut < cutting->cuts + cutting->count; cut++) {
        if (cut->curve == curve && fabs(cut->s - s) <= fmax(cut->tolerance, tolerance)) {
            return true;
        }
    }
    return false;
}

static void cut_at_corners(Cutting *cutting)
{
    const Outline *outline = cutting->outline;
    for (size_t made = 0; made < MOST_CORNERS; made++) {
        double sharpest = least_corner;
        Cut corner = {.curve = BS_NONE};
        for (size_t c = 0; c < outline->curve_count; c++) {
            const OutlineCurve *curve = &outline->curves[c];
            for (size_t i = 1; i + 1 < curve->surface.profile.count; i++) {
                const double turn = bs_outline_turn(curve, i);
                if (turn > sharpest &&
                    !is_cut(cutting, c, curve->lengths[i], tolerance_of(curve, curve))) {
                    sharpest = turn;
                    corner = (Cut){.curve = c, .s = curve->lengths[i]};
                }
            }
        }
        if (corner.curve == BS_NONE) {
            return;
        }
        add_cut(cutting, corner);
    }
}

static int compare_cuts(const void *left, const void *right)
{
    const Cut *a = left;
    const Cut *b = right;
    if (a->curve != b->curve) {
        return a->curve < b->curve ? -1 : 1;
    }
    if (a->s != b->s) {
        return a->s < b->s ? -1 : 1;
    }
    return (a->parent > b->parent) - (a->parent < b->parent);
}

static bool coincide(const Cut *a, const Cut *b)
{
    return a->curve == b->curve && b->s - a->s <= fmax(a->tolerance, b->tolerance);
}

static size_t junction_of(Cutting *cutting, size_t cut)
{
    Outline *outline = cutting->outline;
    Cut *root = &cutting->cuts[root_of(cutting, cut)];
    if (root->junction == BS_NONE) {
        root->junction = outline->junction_count++;
        outline->junctions[root->junction].place =
            bs_outline_at(&outline->curves[root->curve], root->s);
    }
    outline->junctions[root->junction].shared |= cutting->cuts[cut].curve != root->curve;
    return root->junction;
}

/* The s of one of TRIALS evenly spread points of a piece. */
static double trial_of(const OutlinePiece *piece, size_t k)
{
    return piece->ends[0] + (piece->ends[1] - piece->ends[0]) * ((double)k + 0.5) / TRIALS;
}

static bool lies_on(const Outline *outline, const OutlinePiece *piece, const OutlineCurve *other)
{
    const OutlineCurve *curve = &outline->curves[piece->curve];
    for (size_t k = 0; k < TRIALS; k++) {
        if (isnan(contact_of(curve, trial_of(piece, k), other))) {
            return false;
        }
    }
    return true;
}

/* Whether two pieces run together once they are joined. */
static bool repeats(const Outline *outline, const OutlinePiece *a, const OutlinePiece *b,
                    bool reversed)
{
    const double tolerance = tolerance_of(&outline->curves[a->curve], &outline->curves[b->curve]);
    bool same =
        a->junctions[0] == b->junctions[reversed] && a->junctions[1] == b->junctions[!reversed];
    for (size_t k = 0; same && k < TRIALS; k++) {
        const double s = trial_of(b, reversed ? TRIALS - 1 - k : k);
        same = bs_length(bs_sub(bs_outline_joined(outline, a, trial_of(a, k)),
                                bs_outline_joined(outline, b, s))) <= 2.0 * tolerance;
    }
    return same;
}

/* Whether it adds no surface: it lies on the axis, on an earlier curve or piece, or on itself. */
static bool is_redundant(const Outline *outline, const OutlinePiece *piece)
{
    const OutlineCurve *curve = &outline->curves[piece->curve];
    bool redundant = bs_outline_at(curve, trial_of(piece, TRIALS / 2)).x == 0.0 ||
                     repeats(outline, piece, piece, true);
    for (const OutlineCurve *other = outline->curves; !redundant && other < curve; other++) {
        redundant = lies_on(outline, piece, other);
    }
    for (size_t p = 0; !redundant && p < outline->piece_count; p++) {
        redundant = repeats(outline, piece, &outline->pieces[p], false) ||
                    repeats(outline, piece, &outline->pieces[p], true);
    }
    return redundant;
}

static void add_piece(Outline *outline, OutlinePiece piece)
{
    const OutlineCurve *curve = &outline->curves[piece.curve];
    const double inset = 0.01 * (piece.ends[1] - piece.ends[0]);
    for (size_t side = 0; side < 2; side++) {
        Junction *junction = &outline->junctions[piece.junctions[side]];
        const Vec3 inside = bs_outline_at(curve, piece.ends[side] + (side ? -inset : inset));
        junction->end_count++;
        junction->pull =
            bs_add(junction->pull, bs_unit(bs_sub(inside, bs_outline_at(curve, piece.ends[side]))));
    }
    outline->pieces[outline->piece_count++] = piece;
}

/* The s of the cuts that coincide with one: an end's if there is one among them, so that nothing
 * is lost of the curve, and otherwise the first's. Returns the index after them. */
static size_t merge_cuts(const Cut *sorted, size_t count, size_t first, double *s)
{
    size_t next = first + 1;
    *s = sorted[first].s;
    for (; next < count && coincide(&sorted[next - 1], &sorted[next]); next++) {
        *s = sorted[next].end ? sorted[next].s : *s;
    }
    return next;
}

/* In `sorted`, each cut's `parent` is its own index among the unsorted ones. */
static void make_pieces(Cutting *cutting, Cut *sorted)
{
    for (size_t i = 0; i < cutting->count; i++) {
        sorted[i] = cutting->cuts[i];
        sorted[i].parent = i;
    }
    qsort(sorted, cutting->count, sizeof(Cut), compare_cuts);
    for (size_t i = 1; i < cutting->count; i++) {
        if (coincide(&sorted[i - 1], &sorted[i])) {
            join(cutting, sorted[i - 1].parent, sorted[i].parent);
        }
    }
    OutlinePiece piece = {.curve = BS_NONE};
    for (size_t i = 0, next = 0; i < cutting->count; i = next) {
        next = merge_cuts(sorted, cutting->count, i, &piece.ends[1]);
        piece.junctions[1] = junction_of(cutting, sorted[i].parent);
        if (piece.curve == sorted[i].curve && !is_redundant(cutting->outline, &piece)) {
            add_piece(cutting->outline, piece);
        }
        piece = (OutlinePiece){sorted[i].curve, {piece.ends[1]}, {piece.junctions[1]}};
    }
}

Outline bs_outline_create(const TurnedSurface *surfaces, size_t count, Arena *arena)
{
    Outline outline = {.curves = BS_NEW(arena, OutlineCurve, count), .curve_count = count};
    for (size_t c = 0; c < count && !arena->failed; c++) {
        outline.curves[c] = curve_of(surfaces[c], arena);
    }
    Cutting cutting = {.outline = &outline};
    for (size_t a = 0; a < count && !arena->failed; a++) {
        cut_at_ends(&cutting, a);
        for (size_t b = 0; b < count; b++) {
            cut_at_contacts(&cutting, a, b);
            if (b >= a) {
                cut_at_crossings(&cutting, a, b);
            }
        }
    }
    outline.pieces = BS_NEW(arena, OutlinePiece, cutting.count + MOST_CORNERS);
    outline.junctions = BS_NEW(arena, Junction, cutting.count + MOST_CORNERS);
    Cut *sorted = BS_NEW(&cutting.scratch, Cut, cutting.count + MOST_CORNERS);
    if (!arena->failed && !cutting.scratch.failed) {
        cut_at_corners(&cutting);
        make_pieces(&cutting, sorted);
    }
    arena->failed |= cutting.scratch.failed;
    bs_arena_free(&cutting.scratch);
    return outline;
}

#include "acoustics/rings/outline.h"

#include "base/disjoint_sets.h"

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

/* Of cuts that coincide, one of the highest rank gives the place. */
typedef enum { CONTACT, CORNER, END } CutRank;

/* A place at which a curve is cut. The two cuts of a contact have the same number. */
typedef struct {
    size_t curve;
    double s, tolerance;
    CutRank rank;
    size_t number;
} Cut;

typedef struct {
    double turn;
    size_t curve, point;
} Corner;

typedef struct {
    Outline *outline;
    Arena scratch;
    Cut *cuts;
    size_t count, capacity;
} Cutting;

Vec3 bs_outline_joined(const Outline *outline, const OutlinePiece *piece, double s)
{
    const Generatrix *curve = &outline->curves[piece->curve];
    const double share = (s - piece->ends[0]) / (piece->ends[1] - piece->ends[0]);
    Vec3 place = bs_generatrix_at(curve, s);
    for (size_t side = 0; side < 2; side++) {
        const Vec3 shift = bs_sub(outline->junctions[piece->junctions[side]].place,
                                  bs_generatrix_at(curve, piece->ends[side]));
        place = bs_add_scaled(place, side ? share : 1.0 - share, shift);
    }
    return place;
}

static double tolerance_of(const Generatrix *a, const Generatrix *b)
{
    const double size = fmin(a->size, b->size);
    const double gap =
        a == b || !(a->surface.fixed || b->surface.fixed)
            ? touching_gap * size
            : fmin(fmax(0.5 * (a->thickness + b->thickness), fixed_gap * size), widest_gap * size);
    return fmin(gap, 0.2 * fmin(a->length, b->length));
}

static void add_cut(Cutting *cutting, Cut cut)
{
    if (cutting->count == cutting->capacity) {
        Cut *cuts = bs_arena_copy(&cutting->scratch, cutting->cuts, cutting->count,
                                  cutting->count + 64, sizeof(Cut));
        if (!cuts) {
            return;
        }
        cutting->cuts = cuts;
        cutting->capacity += cutting->count + 64;
    }
    cutting->cuts[cutting->count++] = cut;
}

static void cut_one(Cutting *cutting, size_t curve, size_t point, CutRank rank)
{
    const Generatrix *own = &cutting->outline->curves[curve];
    add_cut(cutting,
            (Cut){curve, own->lengths[point], tolerance_of(own, own), rank, cutting->count});
}

static void cut_both(Cutting *cutting, size_t a, double along_a, size_t b, double along_b)
{
    const Generatrix *curves = cutting->outline->curves;
    const double tolerance = tolerance_of(&curves[a], &curves[b]);
    const size_t number = cutting->count;
    add_cut(cutting, (Cut){a, along_a, tolerance, CONTACT, number});
    add_cut(cutting, (Cut){b, along_b, tolerance, CONTACT, number});
}

/* Where the point at s on one curve touches another, or a distant part of itself; or NaN. */
static double contact_of(const Generatrix *a, double s, const Generatrix *b)
{
    const Vec3 point = bs_generatrix_at(a, s);
    const double tolerance = tolerance_of(a, b);
    if (point.x < b->low.x - tolerance || point.x > b->high.x + tolerance ||
        point.z < b->low.z - tolerance || point.z > b->high.z + tolerance) {
        return NAN;
    }
    const double skipped = a == b ? 8.0 * tolerance : 0.0;
    const NearestPoint nearest = bs_generatrix_nearest(b, point, s - skipped, s + skipped);
    return nearest.distance <= tolerance ? nearest.s : (double)NAN;
}

static bool runs_along(const Generatrix *a, size_t segment, const Generatrix *b)
{
    const double *at = a->lengths + segment;
    return !isnan(contact_of(a, at[0], b)) && !isnan(contact_of(a, at[1], b)) &&
           !isnan(contact_of(a, 0.5 * (at[0] + at[1]), b));
}

/* Cuts at each point of `a` that touches `b`, except within a stretch that runs along it. */
static void cut_at_contacts(Cutting *cutting, size_t a, size_t b)
{
    const Generatrix *own = &cutting->outline->curves[a];
    const Generatrix *other = &cutting->outline->curves[b];
    const size_t last = own->surface.profile.count - 1;
    bool before = false;
    for (size_t i = 0; i <= last; i++) {
        const double s = contact_of(own, own->lengths[i], other);
        const bool after = !isnan(s) && i < last && runs_along(own, i, other);
        if (!isnan(s) && !(before && after)) {
            cut_both(cutting, a, own->lengths[i], b, s);
        }
        before = after;
    }
}

static void cut_at_crossings(Cutting *cutting, size_t a, size_t b)
{
    const Generatrix *own = &cutting->outline->curves[a];
    const Generatrix *other = &cutting->outline->curves[b];
    for (size_t i = 0; i + 1 < own->surface.profile.count; i++) {
        const Vec3 side = bs_generatrix_side(own, i);
        const Vec3 start = bs_generatrix_point(own, i);
        for (size_t j = a == b ? i + 2 : 0; j + 1 < other->surface.profile.count; j++) {
            const Vec3 offset = bs_sub(bs_generatrix_point(other, j), start);
            const Vec3 across = bs_generatrix_side(other, j);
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
    const Generatrix *curve = &cutting->outline->curves[index];
    const size_t last = curve->surface.profile.count - 1;
    for (size_t i = 0; i <= last; i++) {
        if (i == 0 || i == last || bs_generatrix_point(curve, i).x == 0.0) {
            cut_one(cutting, index, i, END);
        }
    }
}

static int compare_corners(const void *left, const void *right)
{
    const Corner *a = left;
    const Corner *b = right;
    if (a->turn != b->turn) {
        return a->turn > b->turn ? -1 : 1;
    }
    if (a->curve != b->curve) {
        return a->curve < b->curve ? -1 : 1;
    }
    return (a->point > b->point) - (a->point < b->point);
}

static void cut_at_corners(Cutting *cutting)
{
    const Outline *outline = cutting->outline;
    size_t count = 0;
    for (size_t c = 0; c < outline->curve_count; c++) {
        count += outline->curves[c].surface.profile.count;
    }
    Corner *corners = BS_NEW(&cutting->scratch, Corner, count);
    count = 0;
    for (size_t c = 0; corners && c < outline->curve_count; c++) {
        for (size_t i = 1; i + 1 < outline->curves[c].surface.profile.count; i++) {
            corners[count] = (Corner){bs_generatrix_turn(&outline->curves[c], i), c, i};
            count += corners[count].turn > least_corner;
        }
    }
    if (count > MOST_CORNERS) {
        qsort(corners, count, sizeof(Corner), compare_corners);
    }
    for (size_t k = 0; k < count && k < MOST_CORNERS; k++) {
        cut_one(cutting, corners[k].curve, corners[k].point, CORNER);
    }
}

/* Cuts whatever passes through a cut, so that stretches that run together are cut alike. This also
 * finds where a curve touches itself. */
static void pass_on_cuts(Cutting *cutting)
{
    const Outline *outline = cutting->outline;
    const size_t count = cutting->count;
    for (size_t i = 0; i < count * outline->curve_count; i++) {
        const Cut cut = cutting->cuts[i % count];
        const double s =
            contact_of(&outline->curves[cut.curve], cut.s, &outline->curves[i / count]);
        if (!isnan(s)) {
            cut_both(cutting, cut.curve, cut.s, i / count, s);
        }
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
    return (a->number > b->number) - (a->number < b->number);
}

/* Sorts the cuts, gives those that coincide one s, and returns the sets that meet. */
static size_t *merge_cuts(Cutting *cutting)
{
    Cut *cuts = cutting->cuts;
    size_t *sets = bs_sets_create(cutting->count, &cutting->scratch);
    size_t *seen = BS_NEW(&cutting->scratch, size_t, cutting->count); /* 1 + a cut, by number */
    if (cutting->scratch.failed) {
        return NULL;
    }
    qsort(cuts, cutting->count, sizeof(Cut), compare_cuts);
    for (size_t first = 0, end = 1; first < cutting->count; first = end++) {
        size_t best = first;
        for (; end < cutting->count && cuts[end].curve == cuts[first].curve &&
               cuts[end].s - cuts[end - 1].s <= fmax(cuts[end].tolerance, cuts[end - 1].tolerance);
             end++) {
            best = cuts[end].rank > cuts[best].rank ? end : best;
        }
        for (size_t i = first; i < end; i++) {
            size_t *partner = &seen[cuts[i].number];
            *partner = *partner ? *partner : i + 1;
            cuts[i].s = cuts[best].s;
            bs_sets_join(sets, i, first);
            bs_sets_join(sets, i, *partner - 1);
        }
    }
    return sets;
}

/* The s of one of TRIALS evenly spread points of a piece. */
static double trial_of(const OutlinePiece *piece, size_t k)
{
    return piece->ends[0] + (piece->ends[1] - piece->ends[0]) * ((double)k + 0.5) / TRIALS;
}

/* Of the piece's own curve, only what comes before it counts. */
static bool lies_on(const Outline *outline, const OutlinePiece *piece, const Generatrix *other)
{
    const Generatrix *curve = &outline->curves[piece->curve];
    const double end = other == curve ? piece->ends[0] : HUGE_VAL;
    for (size_t k = 0; k < TRIALS; k++) {
        const Vec3 point = bs_generatrix_at(curve, trial_of(piece, k));
        if (bs_generatrix_nearest(other, point, end, HUGE_VAL).distance >
            tolerance_of(curve, other)) {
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
    const Generatrix *curve = &outline->curves[piece->curve];
    bool redundant = bs_generatrix_at(curve, trial_of(piece, TRIALS / 2)).x == 0.0 ||
                     repeats(outline, piece, piece, true);
    for (const Generatrix *other = outline->curves; !redundant && other <= curve; other++) {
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
    const Generatrix *curve = &outline->curves[piece.curve];
    const double inset = 0.01 * (piece.ends[1] - piece.ends[0]);
    for (size_t side = 0; side < 2; side++) {
        Junction *junction = &outline->junctions[piece.junctions[side]];
        const Vec3 inside = bs_generatrix_at(curve, piece.ends[side] + (side ? -inset : inset));
        junction->end_count++;
        junction->pull = bs_add(junction->pull,
                                bs_unit(bs_sub(inside, bs_generatrix_at(curve, piece.ends[side]))));
    }
    outline->pieces[outline->piece_count++] = piece;
}

/* A junction lies on the earliest of its curves. */
static void make_pieces(Outline *outline, const Cut *cuts, size_t count, size_t *sets,
                        size_t *junctions)
{
    for (size_t i = 0; i < count; i++) {
        const size_t root = bs_sets_find(sets, i);
        junctions[i] = root == i ? outline->junction_count++ : junctions[root];
        Junction *junction = &outline->junctions[junctions[i]];
        junction->place = bs_generatrix_at(&outline->curves[cuts[root].curve], cuts[root].s);
        junction->shared |= cuts[i].curve != cuts[root].curve;
    }
    for (size_t i = 1; i < count; i++) {
        const OutlinePiece piece = {
            cuts[i].curve, {cuts[i - 1].s, cuts[i].s}, {junctions[i - 1], junctions[i]}};
        if (cuts[i].curve == cuts[i - 1].curve && cuts[i].s > cuts[i - 1].s &&
            !is_redundant(outline, &piece)) {
            add_piece(outline, piece);
        }
    }
}

static void find_cuts(Cutting *cutting)
{
    for (size_t a = 0; a < cutting->outline->curve_count; a++) {
        cut_at_ends(cutting, a);
        for (size_t b = 0; b < cutting->outline->curve_count; b++) {
            if (b != a) {
                cut_at_contacts(cutting, a, b);
            }
            if (b >= a) {
                cut_at_crossings(cutting, a, b);
            }
        }
    }
    cut_at_corners(cutting);
    pass_on_cuts(cutting);
}

Outline bs_outline_create(const TurnedSurface *surfaces, size_t count, Arena *arena)
{
    Outline outline = {.curves = BS_NEW(arena, Generatrix, count), .curve_count = count};
    for (size_t c = 0; c < count && !arena->failed; c++) {
        outline.curves[c] = bs_generatrix_create(surfaces[c], arena);
    }
    if (arena->failed) {
        return outline;
    }
    Cutting cutting = {.outline = &outline};
    find_cuts(&cutting);
    size_t *junctions = BS_NEW(&cutting.scratch, size_t, cutting.count);
    size_t *sets = merge_cuts(&cutting);
    outline.pieces = BS_NEW(arena, OutlinePiece, cutting.count);
    outline.junctions = BS_NEW(arena, Junction, cutting.count);
    arena->failed |= cutting.scratch.failed;
    if (!arena->failed) {
        make_pieces(&outline, cutting.cuts, cutting.count, sets, junctions);
    }
    bs_arena_free(&cutting.scratch);
    return outline;
}

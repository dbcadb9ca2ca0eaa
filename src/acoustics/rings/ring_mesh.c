#include "acoustics/rings/ring_mesh.h"

#include "base/b_spline.h"
#include "base/lapack.h"
#include "base/quadrature.h"

enum { STEPS_PER_SPAN = 6, FEWEST_SPANS = 6, FIT_POINTS = 6 };

/* Radians of a profile's own turning that a span may hold. */
static const double turn_per_span = 0.4;
/* The shortest span at a corner, over that at a free edge. */
static const double corner_grading = 8.0;
/* Two pieces meet at a corner if their tangents' sum is longer than this. */
static const double corner_pull = 0.6;

/* No span is longer than a feature's span plus its distance from it, in the plane. So a surface is
 * refined where another's edge comes near it. */
typedef struct {
    Vec3 place;
    double span;
} Feature;

typedef struct {
    const Outline *outline;
    RingSpacing spacing;
    Feature *features;
    size_t count;
} Sizing;

static double longest_span(const Sizing *sizing, size_t index)
{
    const Generatrix *curve = &sizing->outline->curves[index];
    return fmin(curve->surface.moves ? sizing->spacing.moving : sizing->spacing.still,
                fmax(curve->length, 0.25 * curve->size) / FEWEST_SPANS);
}

static double span_at(const Sizing *sizing, size_t curve, Vec3 place)
{
    double span = longest_span(sizing, curve);
    for (const Feature *feature = sizing->features; feature < sizing->features + sizing->count;
         feature++) {
        const double allowed = feature->span + bs_length(bs_sub(place, feature->place));
        span = allowed < span ? allowed : span;
    }
    return span;
}

/* A small hole sets a scale of its own, and so does a narrow gap beside an edge. */
static void add_junction(Sizing *sizing, const OutlinePiece *piece, size_t side)
{
    const Outline *outline = sizing->outline;
    const Junction *junction = &outline->junctions[piece->junctions[side]];
    const bool edge = junction->end_count == 1;
    const bool slight =
        junction->end_count == 2 && bs_length(junction->pull) < corner_pull && !junction->shared;
    if (junction->place.x == 0.0 || slight) {
        sizing->features[sizing->count++] =
            (Feature){junction->place, longest_span(sizing, piece->curve)};
        return;
    }
    double scale = fmin(longest_span(sizing, piece->curve), 0.5 * junction->place.x);
    for (size_t c = 0; edge && c < outline->curve_count; c++) {
        if (c != piece->curve) {
            const double gap =
                bs_generatrix_nearest(&outline->curves[c], junction->place, 0.0, 0.0).distance;
            scale = fmin(scale, fmax(4.0 * gap, 0.1 * scale));
        }
    }
    sizing->features[sizing->count++] =
        (Feature){junction->place, scale * sizing->spacing.grading * (edge ? 1.0 : corner_grading)};
}

static void add_bends(Sizing *sizing, const OutlinePiece *piece)
{
    const Generatrix *curve = &sizing->outline->curves[piece->curve];
    const double least =
        longest_span(sizing, piece->curve) * sizing->spacing.grading * corner_grading;
    for (size_t i = 1; i + 1 < curve->surface.profile.count; i++) {
        const double *s = curve->lengths + i;
        if (s[0] > piece->ends[0] && s[0] < piece->ends[1]) {
            const Vec3 place = bs_generatrix_at(curve, s[0]);
            const double span =
                fmax(turn_per_span * 0.5 * (s[1] - s[-1]) / bs_generatrix_turn(curve, i), least);
            if (1.2 * span < span_at(sizing, piece->curve, place)) {
                sizing->features[sizing->count++] = (Feature){place, span};
            }
        }
    }
}

static Sizing sizing_of(const Outline *outline, RingSpacing spacing, Arena *arena)
{
    size_t most = 2 * outline->piece_count;
    for (size_t c = 0; c < outline->curve_count; c++) {
        most += outline->curves[c].surface.profile.count;
    }
    Sizing sizing = {outline, spacing, BS_NEW(arena, Feature, most), 0};
    for (size_t p = 0; sizing.features && p < outline->piece_count; p++) {
        add_junction(&sizing, &outline->pieces[p], 0);
        add_junction(&sizing, &outline->pieces[p], 1);
        add_bends(&sizing, &outline->pieces[p]);
    }
    return sizing;
}

/* Returns how many spans a piece needs. If `breaks` is not NULL, it receives the `count` - 1 values
 * of s at which that many are `each` apart. */
static double measure(const Sizing *sizing, const OutlinePiece *piece, double each, size_t count,
                      double *breaks)
{
    const Generatrix *curve = &sizing->outline->curves[piece->curve];
    double spans = 0.0;
    size_t made = 0;
    for (double s = piece->ends[0]; s < piece->ends[1];) {
        const double rough = span_at(sizing, piece->curve, bs_generatrix_at(curve, s));
        const double step = fmin(fmax(rough / STEPS_PER_SPAN, 1e-9 * s), piece->ends[1] - s);
        const double span = span_at(sizing, piece->curve, bs_generatrix_at(curve, s + 0.5 * step));
        while (breaks && made + 1 < count && (double)(made + 1) * each <= spans + step / span) {
            breaks[made] = s + ((double)(made + 1) * each - spans) * span;
            made++;
        }
        spans += step / span;
        s = step < piece->ends[1] - s ? s + step : piece->ends[1];
    }
    return spans;
}

/* A closed piece needs three spans to keep its shape. */
static size_t span_count(const OutlinePiece *piece, double spans)
{
    return (size_t)fmax(ceil(spans - 0.1), piece->junctions[0] == piece->junctions[1] ? 3.0 : 1.0);
}

static size_t count_elements(const Sizing *sizing)
{
    size_t count = 0;
    for (size_t p = 0; sizing->features && p < sizing->outline->piece_count; p++) {
        const OutlinePiece *piece = &sizing->outline->pieces[p];
        count += span_count(piece, measure(sizing, piece, 0.0, 0, NULL));
    }
    return count;
}

size_t bs_ring_mesh_count(const Outline *outline, RingSpacing spacing, Arena *arena)
{
    const Sizing sizing = sizing_of(outline, spacing, arena);
    return count_elements(&sizing);
}

RingPoint bs_ring_point(const RingMesh *mesh, const RingElement *element, double s)
{
    RingPoint point = {0};
    bs_b_splines(element->knots, BS_RING_DEGREE, BS_RING_DEGREE, s, point.values, point.slopes);
    for (size_t k = 0; k < BS_RING_ORDER; k++) {
        const Vec3 control = mesh->controls[element->first + k];
        point.place = bs_add_scaled(point.place, point.values[k], control);
        point.slope = bs_add_scaled(point.slope, point.slopes[k], control);
    }
    return point;
}

/* By the Gauss-Newton method, since an element is nearly straight. */
double bs_ring_nearest(const RingMesh *mesh, const RingElement *element, Vec3 point)
{
    double s = 0.5 * (element->from + element->to);
    for (size_t step = 0; step < 3; step++) {
        const RingPoint at = bs_ring_point(mesh, element, s);
        s += bs_dot(bs_sub(point, at.place), at.slope) / bs_dot(at.slope, at.slope);
        s = fmax(element->from, fmin(s, element->to));
    }
    return s;
}

/* Least squares, which keep the enclosed volume where interpolation would lose some. The first and
 * last controls are given, so only those between them are solved for. */
static void fit_piece(RingMesh *mesh, const Outline *outline, const OutlinePiece *piece,
                      const RingElement *elements, size_t count, Arena *scratch)
{
    const size_t size = count + BS_RING_DEGREE;
    double *band = BS_NEW(scratch, double, BS_RING_ORDER *size);
    double *sides = BS_NEW(scratch, double, 2 * size);
    if (scratch->failed) {
        return;
    }
    Vec3 *controls = mesh->controls + elements->first;
    controls[0] = outline->junctions[piece->junctions[0]].place;
    controls[size - 1] = outline->junctions[piece->junctions[1]].place;
    QuadraturePoint rule[FIT_POINTS];
    bs_gauss_rule(FIT_POINTS, rule);
    for (size_t q = 0; q < count * FIT_POINTS; q++) {
        const size_t e = q / FIT_POINTS;
        const QuadraturePoint at =
            bs_rule_on(rule[q % FIT_POINTS], elements[e].from, elements[e].to);
        const RingPoint point = bs_ring_point(mesh, &elements[e], at.at);
        const Vec3 rest = bs_sub(bs_outline_joined(outline, piece, at.at), point.place);
        for (size_t i = 0; i < BS_RING_ORDER; i++) {
            const double weight = at.weight * point.values[i];
            sides[e + i] += weight * rest.x;
            sides[size + e + i] += weight * rest.z;
            for (size_t j = i; j < BS_RING_ORDER; j++) {
                band[(e + i) * BS_RING_ORDER + j - i] += weight * point.values[j];
            }
        }
    }
    LAPACKE_dpbsv_work(LAPACK_COL_MAJOR, 'L', (lapack_int)size - 2, BS_RING_DEGREE, 2,
                       band + BS_RING_ORDER, BS_RING_ORDER, sides + 1, (lapack_int)size);
    const double off_axis = 1e-9 * outline->curves[piece->curve].size;
    for (size_t k = 1; k + 1 < size; k++) {
        controls[k] = (Vec3){fmax(sides[k], off_axis), 0.0, sides[size + k]};
    }
}

static void add_piece(RingMesh *mesh, const Sizing *sizing, const OutlinePiece *piece, Arena *arena,
                      Arena *scratch)
{
    const double spans = measure(sizing, piece, 0.0, 0, NULL);
    const size_t count = span_count(piece, spans);
    double *knots = BS_NEW(arena, double, count + BS_RING_DEGREE + BS_RING_ORDER);
    if (!knots) {
        return;
    }
    measure(sizing, piece, spans / (double)count, count, knots + BS_RING_ORDER);
    for (size_t k = 0; k < BS_RING_ORDER; k++) {
        knots[k] = piece->ends[0];
        knots[count + BS_RING_DEGREE + k] = piece->ends[1];
    }
    RingElement *elements = mesh->elements + mesh->element_count;
    for (size_t e = 0; e < count; e++) {
        elements[e] = (RingElement){piece->curve, mesh->spline_count + e, knots[e + BS_RING_DEGREE],
                                    knots[e + BS_RING_ORDER], knots + e};
    }
    fit_piece(mesh, sizing->outline, piece, elements, count, scratch);
    mesh->element_count += count;
    mesh->spline_count += count + BS_RING_DEGREE;
}

/* `firsts` has each piece's first spline, and then their count. Each end at a junction is paired
 * with the one before it there, so a free edge gets no unknown. */
static void number_unknowns(RingMesh *mesh, const Outline *outline, const size_t *firsts,
                            Arena *scratch)
{
    RingUnknown *waiting = BS_NEW(scratch, RingUnknown, outline->junction_count);
    RingUnknown *poles = BS_NEW(scratch, RingUnknown, 2 * outline->piece_count);
    size_t pole_count = 0;
    for (size_t p = 0; p < outline->piece_count && !scratch->failed; p++) {
        for (size_t spline = firsts[p]; spline < firsts[p + 1]; spline++) {
            const size_t side = spline > firsts[p];
            const size_t junction = outline->pieces[p].junctions[side];
            const RingUnknown alone = {{spline, spline}, {1.0F, 0.0F}};
            if (side && spline + 1 < firsts[p + 1]) {
                mesh->unknowns[mesh->unknown_count++] = alone;
            } else if (outline->junctions[junction].place.x == 0.0) {
                poles[pole_count++] = alone;
            } else {
                const RingUnknown last = waiting[junction];
                const float sign = side ? 1.0F : -1.0F;
                if (last.signs[0] != 0.0F) {
                    mesh->unknowns[mesh->unknown_count++] =
                        (RingUnknown){{spline, last.splines[0]}, {1.0F, -sign * last.signs[0]}};
                }
                waiting[junction] = (RingUnknown){{spline}, {sign}};
            }
        }
    }
    mesh->off_axis_count = mesh->unknown_count;
    for (size_t k = 0; k < pole_count; k++) {
        mesh->unknowns[mesh->unknown_count++] = poles[k];
    }
}

RingMesh bs_ring_mesh_create(const Outline *outline, RingSpacing spacing, Arena *arena)
{
    Arena scratch = {0};
    const Sizing sizing = sizing_of(outline, spacing, &scratch);
    const size_t elements = count_elements(&sizing);
    const size_t splines = elements + BS_RING_DEGREE * outline->piece_count;
    RingMesh mesh = {.elements = BS_NEW(arena, RingElement, elements),
                     .controls = BS_NEW(arena, Vec3, splines),
                     .unknowns = BS_NEW(arena, RingUnknown, splines)};
    size_t *firsts = BS_NEW(&scratch, size_t, outline->piece_count + 1);
    for (size_t p = 0; p < outline->piece_count && !arena->failed && !scratch.failed; p++) {
        add_piece(&mesh, &sizing, &outline->pieces[p], arena, &scratch);
        firsts[p + 1] = mesh.spline_count;
    }
    if (!arena->failed) {
        number_unknowns(&mesh, outline, firsts, &scratch);
    }
    arena->failed |= scratch.failed;
    bs_arena_free(&scratch);
    return mesh;
}

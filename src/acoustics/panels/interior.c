#include "acoustics/panels/interior.h"

#include "acoustics/panels/layers.h"
#include "base/lapack.h"
#include "geometry/box.h"

static bool is_covered(const Interior *interior, const PanelElement *element)
{
    for (size_t i = 0; i < interior->count; i++) {
        const InteriorPoint *point = &interior->points[i];
        const Vec3 offset = bs_sub(point->position, element->face.centre);
        if (point->shell == element->shell &&
            bs_dot(offset, offset) < interior->spacing * interior->spacing) {
            return true;
        }
    }
    return false;
}

/* Halfway through the solid under a face's centre, but no deeper than `most`. */
static Vec3 point_under(const PanelElements *elements, const Face *face, double most)
{
    const Vec3 inwards = bs_scale(-1.0, face->normal);
    double depth = most;
    for (size_t i = 0; i < elements->count; i++) {
        const Face *other = &elements->items[i].face;
        if (bs_element_is_solid(&elements->items[i]) && bs_dot(other->normal, inwards) > 0.0) {
            depth = fmin(depth, 0.5 * bs_face_cast(other, face->centre, inwards));
        }
    }
    return bs_add_scaled(face->centre, depth, inwards);
}

static void share_shell(const Interior *interior, const PanelElements *elements, size_t shell)
{
    Box box = BS_EMPTY_BOX;
    double volume = 0.0;
    for (size_t i = shell; i < elements->count; i++) {
        const Face *face = &elements->items[i].face;
        if (elements->items[i].shell == shell) {
            box = bs_box_with(box, face->centre);
            volume +=
                face->area / 3.0 *
                bs_dot(bs_sub(face->centre, elements->items[shell].face.centre), face->normal);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < interior->count; i++) {
        count += interior->points[i].shell == shell;
    }
    for (size_t i = 0; i < interior->count; i++) {
        if (interior->points[i].shell == shell) {
            interior->points[i].volume = fabs(volume) / (double)count;
            interior->points[i].cutoff = 2.0 / bs_box_longest_side(box);
        }
    }
}

bool bs_interior_create(Interior *interior, const PanelElements *elements, double top, Arena *arena,
                        Error *error)
{
    *interior =
        (Interior){.points = BS_NEW(arena, InteriorPoint, elements->count), .spacing = M_PI / top};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        if (bs_element_is_solid(element) && element->face.area > 0.0 &&
            !is_covered(interior, element)) {
            interior->points[interior->count++] = (InteriorPoint){
                .position = point_under(elements, &element->face, 0.3 * interior->spacing),
                .shell = element->shell};
        }
    }
    for (size_t i = 0; i < elements->count; i++) {
        if (elements->items[i].shell == i) {
            share_shell(interior, elements, i);
        }
    }
    const size_t length = elements->jump_count + elements->flux_count;
    interior->corrections = BS_NEW(arena, float, length * interior->count);
    for (size_t i = 0; interior->corrections && i < interior->count; i++) {
        bs_layers_correct(elements, interior->points[i].position,
                          interior->corrections + length * i);
    }
    return bs_arena_ok(arena, error);
}

/* (P, Q)', with a column for each point. */
static void find_rows(const Interior *interior, const Layers *layers, double wavenumber,
                      float complex *rows)
{
    const size_t length = layers->elements->jump_count + layers->elements->flux_count;
    for (size_t first = 0; first < interior->count; first += BS_QUAD) {
        const size_t count = interior->count - first < BS_QUAD ? interior->count - first : BS_QUAD;
        LayerTargets targets = {0};
        for (size_t lane = 0; lane < count; lane++) {
            bs_targets_set(&targets, lane, interior->points[first + lane].position, wavenumber);
        }
        bs_layers_find(layers, &targets);
        for (size_t lane = 0; lane < count; lane++) {
            const size_t start = length * (first + lane);
            for (size_t i = 0; i < length; i++) {
                rows[start + i] =
                    bs_quad_lane(&layers->potentials[i], lane) + interior->corrections[start + i];
            }
        }
    }
}

/* Together the scatterers act as a medium in which k^2 is less by cutoff^2, and lossy. The loss
 * starts as k^3, so that it stays under the radiation at low frequency. The last term matches a
 * scatterer to the air where the medium would be too dense to absorb. */
static double complex impedance(const InteriorPoint *point, double k)
{
    const double cutoff = point->cutoff;
    const double loss = k * k * k / hypot(k, cutoff);
    return 1.0 / (point->volume * bs_complex(cutoff * cutoff, loss)) -
           bs_complex(0.0, 0.5 * k * k * k / (4.0 * M_PI * (k * k + cutoff * cutoff)));
}

/* The lower triangle of Z + G. G's real part is rounded off, which keeps it positive at k = 0. */
static void fill_impedances(const Interior *interior, double k, double complex *matrix)
{
    for (size_t j = 0; j < interior->count; j++) {
        const InteriorPoint *point = &interior->points[j];
        for (size_t i = j; i < interior->count; i++) {
            const double r = bs_length(bs_sub(interior->points[i].position, point->position));
            matrix[i + interior->count * j] =
                bs_complex(cos(k * r) / hypot(r, 0.5 * interior->spacing),
                           r > 0.0 ? -sin(k * r) / r : -k) /
                (4.0 * M_PI);
        }
        matrix[j + interior->count * j] += impedance(point, k);
    }
}

/* Cholesky's L L' without conjugates, which LAPACK lacks. It needs no pivoting, since the matrix is
 * positive at k = 0 and its imaginary part is definite above. */
static void factor_symmetric(double complex *matrix, size_t size, float complex *factor)
{
    for (size_t j = 0; j < size; j++) {
        double complex *column = matrix + size * j;
        const double complex scale = 1.0 / csqrt(column[j]);
        for (size_t i = j; i < size; i++) {
            column[i] *= scale;
            factor[i + size * j] = (float complex)column[i];
        }
        for (size_t next = j + 1; next < size; next++) {
            for (size_t i = next; i < size; i++) {
                matrix[i + size * next] -= column[i] * column[next];
            }
        }
    }
}

static void add_products(const PanelElements *elements, const float complex *factor,
                         float complex *rows, int count, const BlockMatrices *matrices)
{
    const float complex one = 1.0F, minus_one = -1.0F;
    const int jumps = (int)elements->jump_count, fluxes = (int)elements->flux_count;
    const int length = jumps + fluxes;
    cblas_ctrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, length, count,
                &one, factor, count, rows, length);
    cblas_csyrk(CblasColMajor, CblasUpper, CblasNoTrans, jumps, count, &one, rows, length, &one,
                matrices->hypersingular, jumps);
    cblas_cgemm(CblasColMajor, CblasNoTrans, CblasTrans, jumps, fluxes, count, &minus_one, rows,
                length, rows + jumps, length, &one, matrices->coupling, jumps);
    cblas_csyrk(CblasColMajor, CblasUpper, CblasNoTrans, fluxes, count, &minus_one, rows + jumps,
                length, &one, matrices->single_layer, fluxes);
}

bool bs_interior_add(const Interior *interior, const PanelElements *elements, double wavenumber,
                     const BlockMatrices *matrices, Error *error)
{
    const size_t count = interior->count;
    if (count == 0) {
        return true;
    }
    Arena scratch = {0};
    const Layers layers = bs_layers_create(elements, &scratch);
    float complex *rows =
        BS_NEW(&scratch, float complex, (elements->jump_count + elements->flux_count) * count);
    double complex *impedances = BS_NEW(&scratch, double complex, count *count);
    float complex *factor = BS_NEW(&scratch, float complex, count *count);
    const bool ok = bs_arena_ok(&scratch, error) && bs_lapack_prepare(error);
    if (ok) {
        find_rows(interior, &layers, wavenumber, rows);
        fill_impedances(interior, wavenumber, impedances);
        factor_symmetric(impedances, count, factor);
        add_products(elements, factor, rows, (int)count, matrices);
    }
    bs_arena_free(&scratch);
    return ok;
}

#include "solver/continuum/beam_functions.h"

#include "base/lapack.h"
#include "base/quadrature.h"

/* Half the length times the wavenumber solves tan(y) = -tanh(y) if the function is even, and
 * tan(y) = tanh(y) if it is odd. Free and clamped ends differ only in a sign. */
static BeamFunction function_of(double length, Rim ends, size_t index)
{
    const bool odd = index % 2 == 1;
    if (ends.held && !ends.clamped) {
        return (BeamFunction){(double)(index + 1) * M_PI / length, sqrt(2.0 / length), 0.0};
    }
    if (!ends.held && index < 2) {
        return (BeamFunction){.wave = odd ? sqrt(12.0 / pow(length, 3)) : sqrt(1.0 / length)};
    }
    const size_t turns = index / 2 + ends.held;
    double y = M_PI * (double)turns;
    for (int pass = 0; pass < 12; pass++) {
        y = M_PI * (double)turns + (odd ? 1.0 : -1.0) * atan(tanh(y));
    }
    const double at_end = odd ? sin(y) : cos(y);
    /* The mean square of such a function is a quarter of the square of twice `at_end`. */
    const double scale = 1.0 / (fabs(at_end) * sqrt(length));
    return (BeamFunction){2.0 * y / length, scale, (ends.held ? -scale : scale) * at_end};
}

double bs_beam_function_at(const BeamFunctions *beam, size_t index, double x, int derivative)
{
    const BeamFunction *function = &beam->functions[index];
    const double k = function->wavenumber;
    const int odd = (int)(index % 2);
    if (k == 0.0) {
        return derivative > odd ? 0.0 : function->wave * (derivative < odd ? x : 1.0);
    }
    const double half = 0.5 * beam->length;
    const double mirror = odd == derivative % 2 ? 1.0 : -1.0;
    const double ends = (exp(k * (x - half)) + mirror * exp(-k * (x + half))) /
                        (1.0 + (odd ? -1.0 : 1.0) * exp(-2.0 * k * half));
    return pow(k, derivative) *
           (function->wave * cos(k * x + 0.5 * M_PI * (derivative - odd)) + function->ends * ends);
}

void bs_beam_functions_at(const BeamFunctions *beam, double x, int derivative, double *values)
{
    for (size_t i = 0; i < beam->count; i++) {
        values[i] = bs_beam_function_at(beam, i, x, derivative);
    }
}

static void integrate(BeamFunctions *beam, Arena *arena)
{
    const size_t count = beam->count;
    const size_t points = 2 * count + 24;
    Arena scratch = {0};
    QuadraturePoint *rule = BS_NEW(&scratch, QuadraturePoint, points);
    double *tables = BS_NEW(&scratch, double, 3 * points * count);
    arena->failed = arena->failed || scratch.failed;
    if (!arena->failed) {
        bs_gauss_rule(points, rule);
        for (size_t q = 0; q < 3 * points; q++) {
            const QuadraturePoint at =
                bs_rule_on(rule[q % points], -0.5 * beam->length, 0.5 * beam->length);
            bs_beam_functions_at(beam, at.at, (int)(q / points), tables + q * count);
            cblas_dscal((int)count, sqrt(at.weight), tables + q * count, 1);
        }
        const int n = (int)count;
        const double *slopes = tables + points * count;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, (int)points, 1.0, slopes, n,
                    slopes, n, 0.0, beam->slopes, n);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, (int)points, 1.0, tables, n,
                    slopes + points * count, n, 0.0, beam->curvatures, n);
    }
    bs_arena_free(&scratch);
}

BeamFunctions bs_beam_functions(double length, Rim ends, double wavenumber, Arena *arena)
{
    const size_t count = 2 + (size_t)(wavenumber * length / M_PI);
    BeamFunctions beam = {.length = length,
                          .count = count,
                          .functions = BS_NEW(arena, BeamFunction, count),
                          .slopes = BS_NEW(arena, double, count *count),
                          .curvatures = BS_NEW(arena, double, count *count)};
    for (size_t i = 0; beam.functions && i < count; i++) {
        beam.functions[i] = function_of(length, ends, i);
    }
    if (beam.functions) {
        integrate(&beam, arena);
    }
    return beam;
}

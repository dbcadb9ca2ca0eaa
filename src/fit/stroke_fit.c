#include "fit/stroke_fit.h"

#include "fit/cents.h"
#include "fit/stroke_errors.h"

/* The places that are tried along a line, and along each coordinate of a surface. Dense modes hear
 * less of the place, and are slow to render. */
enum { LINE_PLACES = 100, SURFACE_PLACES = 14, WIDTH_PLACES = 5, DENSE_PLACES = 5 };
/* Degrees each way that are tried round an axis. */
static const double turn_range = 45.0;
enum { MOST_ITERATIONS = 3, DENSE_ITERATIONS = 2 };
/* Of an unknown, for a forward difference. A cymbal's sound is chaotic, and needs a long one. */
static const double difference = 0.02, dense_difference = 0.3;
/* No stroke lies nearer than this to an end, where a string is held. */
static const double margin = 0.01;

typedef struct {
    WorkingPreset *working;
    FitParameters *parameters;
    bool dense;
    StrokeErrors errors;
    Scene *scene;
    EventSpec start; /* the stroke as it was */
    double *residuals;
    size_t free[BS_MOST_UNKNOWNS], free_count; /* the unknowns that a descent moves */
} StrokeSearch;

/* A direction that the preset gives turns round the axis with the place. */
static void apply(const StrokeSearch *search, const double *x)
{
    bs_unknowns_apply(&search->parameters->stroke, x);
    EventSpec *stroke = bs_working_stroke(search->working);
    Place *at = &stroke->at;
    const Place *was = &search->start.at;
    if (!isnan(at->number)) {
        at->number =
            bs_clamp(at->number, fmin(margin, was->number), fmax(1.0 - margin, was->number));
    } else if (!isnan(at->pair.u) && !search->working->polar) {
        at->pair.v = bs_clamp(at->pair.v, 0.0, 1.0);
    } else if (!isnan(at->pair.u) && !isnan(search->start.direction.x)) {
        const double turn = (at->pair.v - was->pair.v) * M_PI / 180.0;
        const Vec3 old = search->start.direction;
        stroke->direction.x = bs_round_digits(old.x * cos(turn) - old.y * sin(turn), 4);
        stroke->direction.y = bs_round_digits(old.x * sin(turn) + old.y * cos(turn), 4);
    }
}

/* The body and its air are kept, unless a pickup has moved. A failure loses them. */
static bool prepare_scene(StrokeSearch *search, Error *error)
{
    const WorkingPreset *working = search->working;
    const Preset preset = bs_goal_preset(search->errors.goals, working);
    if (!search->scene || search->parameters->moves_pickups) {
        bs_scene_destroy(search->scene);
        search->scene = bs_working_scene(working, &preset, error);
        return search->scene != NULL;
    }
    Arena scratch = {0};
    Source source;
    const bool ok = bs_working_source(working, &preset, &source, &scratch, error) &&
                    bs_scene_reuse(search->scene, &source, error);
    bs_arena_free(&scratch);
    if (!ok) {
        bs_scene_destroy(search->scene);
        search->scene = NULL;
    }
    return ok;
}

/* The errors' residuals, and then the prior's. */
static Evaluation evaluate(StrokeSearch *search, const double *x, bool rough, double *residuals,
                           Error *error)
{
    Arena arena = {0};
    Sound sound;
    apply(search, x);
    const bool ok = prepare_scene(search, error) &&
                    bs_working_render(search->working, search->scene, search->errors.seconds,
                                      &sound, &arena, error) &&
                    bs_stroke_errors(&search->errors, &sound, rough, residuals, error);
    bs_arena_free(&arena);
    memcpy(residuals + search->errors.count, x, search->parameters->stroke.count * sizeof(double));
    return ok ? BS_EVALUATED : bs_trial_failure(error);
}

/* Tries the present value of one coordinate of the place, and `count` others, and keeps the best.
 */
static bool try_places(StrokeSearch *search, size_t coordinate, double from, double to,
                       size_t count, Error *error)
{
    Unknowns *unknowns = &search->parameters->stroke;
    const size_t unknown = BS_FIRST_COORDINATE + coordinate;
    const VariedNumber *entry = unknowns->numbers;
    while (entry->shifts[unknown] == 0.0) {
        entry = entry->next;
    }
    double x[BS_MOST_UNKNOWNS];
    memcpy(x, unknowns->x, sizeof(x));
    double least = HUGE_VAL;
    for (size_t k = 0; k <= count; k++) {
        const double value = from + (to - from) * ((double)k - 0.5) / (double)count;
        x[unknown] = k == 0 ? x[unknown] : (value - entry->start) / entry->shifts[unknown];
        const Evaluation outcome = evaluate(search, x, !search->dense, search->residuals, error);
        if (outcome == BS_ABANDONED) {
            return false;
        }
        double sum = 0.0;
        for (size_t r = 0; r < search->errors.count + unknowns->count; r++) {
            sum += search->residuals[r] * search->residuals[r];
        }
        if (outcome == BS_EVALUATED && sum < least) {
            least = sum;
            unknowns->x[unknown] = x[unknown];
        }
    }
    return true;
}

/* Over the whole of the first coordinate. A point of a mesh is left to the descent. */
static bool search_along(StrokeSearch *search, Error *error)
{
    const Place *at = &search->start.at;
    const size_t count = search->dense       ? DENSE_PLACES
                         : isnan(at->number) ? SURFACE_PLACES
                                             : LINE_PLACES;
    return !isnan(at->point.x) || try_places(search, 0, 0.0, 1.0, count, error);
}

/* Over the second. */
static bool search_across(StrokeSearch *search, Error *error)
{
    const double v = search->start.at.pair.v;
    if (isnan(v) || search->dense) {
        return true;
    }
    return search->working->polar
               ? try_places(search, 1, v - turn_range, v + turn_range, SURFACE_PLACES, error)
               : try_places(search, 1, 0.0, 1.0, WIDTH_PLACES, error);
}

static Evaluation evaluate_free(void *context, const double *free, double *residuals, Error *error)
{
    StrokeSearch *search = context;
    double x[BS_MOST_UNKNOWNS];
    memcpy(x, search->parameters->stroke.x, sizeof(x));
    for (size_t k = 0; k < search->free_count; k++) {
        x[search->free[k]] = free[k];
    }
    return evaluate(search, x, false, residuals, error);
}

/* Partials' levels say nothing of the strength, but a crash's spectrum does. */
static bool descend(StrokeSearch *search, bool with_place, Error *error)
{
    Unknowns *unknowns = &search->parameters->stroke;
    const size_t after_place = BS_FIRST_COORDINATE + search->parameters->coordinates;
    double free[BS_MOST_UNKNOWNS];
    search->free_count = 0;
    for (size_t u = 0; u < unknowns->count; u++) {
        if (u == BS_STRENGTH ? search->dense : with_place || u >= after_place) {
            free[search->free_count] = unknowns->x[u];
            search->free[search->free_count++] = u;
        }
    }
    const LeastSquares squares = {.unknown_count = search->free_count,
                                  .residual_count = search->errors.count + unknowns->count,
                                  .residuals = evaluate_free,
                                  .difference = search->dense ? dense_difference : difference,
                                  .context = search,
                                  .first_step = 1.0,
                                  .tolerance = 0.02,
                                  .most_iterations =
                                      search->dense ? DENSE_ITERATIONS : MOST_ITERATIONS};
    const bool ok = bs_least_squares_solve(&squares, free, error);
    for (size_t k = 0; k < search->free_count; k++) {
        unknowns->x[search->free[k]] = free[k];
    }
    return ok;
}

/* Levels change steeply near a mode's nodes, which would keep every step short. So the mallet is
 * fitted by itself too. */
bool bs_stroke_fit(WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                   const Comparison *comparison, Error *error)
{
    Arena arena = {0};
    StrokeSearch search = {.working = working,
                           .parameters = parameters,
                           .dense = goals->mode_count == 0,
                           .start = *bs_working_stroke(working)};
    bool ok = bs_stroke_errors_create(&search.errors, goals, comparison, &arena, error);
    search.residuals = BS_NEW(&arena, double, search.errors.count + parameters->stroke.count);
    ok = ok && bs_arena_ok(&arena, error) && search_along(&search, error) &&
         descend(&search, false, error) && search_across(&search, error) &&
         descend(&search, !search.dense, error);
    apply(&search, parameters->stroke.x);
    bs_scene_destroy(search.scene);
    bs_arena_free(&arena);
    return ok;
}

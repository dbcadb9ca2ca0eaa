#include "report/film.h"

/* The phase, rad, by which the motion may advance from one frame to the next. */
static const double smooth_phase = 0.2;
/* The interval grows by no more than this factor a frame, and to no more than so many seconds. */
static const double growth = 1.025;
static const double longest_interval = 0.01;
/* What remains of the fading sums after a frame. They span about one cycle. */
static const double memory = 0.96;

Film *bs_film_create(const BeadSystem *system, const Vec3 *settled, const FilmPlan *plan,
                     Arena *arena, Error *error)
{
    Film *film = BS_NEW(arena, Film, 1);
    Vec3 *rest = BS_NEW(arena, Vec3, system->node_count);
    if (!bs_arena_ok(arena, error) ||
        !bs_figure_create(&film->figure, system, settled, arena, error)) {
        return NULL;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        rest[i] = bs_add(system->nodes[i].position, settled[i]);
    }
    film->plan = *plan;
    film->steady = bs_steady_start(system, rest);
    film->due = plan->start;
    film->interval = plan->interval;
    film->shapes = BS_NEW(arena, int8_t, 3 * film->figure.count * BS_FILM_FRAMES);
    if (bs_system_limp_parts(system) > 0) {
        film->details = BS_NEW(arena, int8_t, 3 * film->figure.count * BS_FILM_FRAMES);
    }
    film->mallets = BS_NEW(arena, float, 3 * plan->mallet_count * BS_FILM_FRAMES);
    film->positions = BS_NEW(arena, Vec3, system->node_count);
    film->before = BS_NEW(arena, Vec3, system->node_count);
    return bs_arena_ok(arena, error) ? film : NULL;
}

bool bs_film_wants(const Film *film, double time)
{
    return film->count < BS_FILM_FRAMES && time >= film->due;
}

/* Each node's displacement as the camera sees it. */
static const Vec3 *deformation(Film *film, const Vec3 *beads)
{
    const BeadSystem *system = film->steady.system;
    const Vec3 *rest = film->steady.rest;
    Vec3 *field = film->positions;
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_node_is_bead(&system->nodes[i]) ? *beads++ : rest[i];
    }
    bs_steady_follow(&film->steady, field);
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_sub(bs_steady_view(&film->steady, field[i]), rest[i]);
    }
    for (size_t i = 0; i < system->node_count; i++) {
        if (system->nodes[i].kind == BS_RING) {
            field[i] = field[system->nodes[i].leader];
            field[i].x = 0.0;
        }
    }
    return field;
}

/* The mean squares of a vibration's rate and of its size are in the ratio omega^2. */
static void pace(Film *film, double time, const Vec3 *field)
{
    double size = 0.0;
    double change = 0.0;
    for (size_t i = 0; i < film->steady.system->node_count; i++) {
        const Vec3 moved = bs_sub(field[i], film->before[i]);
        size += bs_dot(field[i], field[i]);
        change += bs_dot(moved, moved);
        film->before[i] = field[i];
    }
    if (film->count > 0 && !film->plan.steady_pace) {
        const double elapsed = time - film->times[film->count - 1];
        film->size = memory * film->size + size;
        film->speed = memory * film->speed + change / (elapsed * elapsed);
        const double smooth =
            film->speed > 0.0 ? smooth_phase * sqrt(film->size / film->speed) : longest_interval;
        film->interval = fmax(film->plan.interval,
                              fmin(fmin(smooth, longest_interval), growth * film->interval));
    }
    film->due = fmax(film->due + film->interval, time);
}

void bs_film_add(Film *film, double time, const Vec3 *beads, const Vec3 *mallets)
{
    const Vec3 *field = deformation(film, beads);
    const size_t frame = film->count;
    film->times[frame] = time;
    film->steps[frame] =
        bs_figure_pack(&film->figure, field, film->shapes + 3 * film->figure.count * frame);
    if (film->details) {
        const size_t at = 3 * film->figure.count * frame;
        bs_figure_refine(&film->figure, field, film->steps[frame], film->shapes + at,
                         film->details + at);
    }
    float *stored = film->mallets + 3 * film->plan.mallet_count * frame;
    for (size_t m = 0; m < film->plan.mallet_count; m++) {
        const FilmMallet *mallet = &film->plan.mallets[m];
        const Vec3 seen = bs_steady_view(&film->steady, mallets[mallet->number]);
        for (size_t axis = 0; axis < 3; axis++) {
            *stored++ = (float)bs_component(bs_sub(seen, mallet->place), axis);
        }
    }
    pace(film, time, field);
    film->count++;
}

void bs_film_write(const Film *film, Page *page)
{
    JsonWriter *json = &page->facts;
    bs_figure_write(&film->figure, page);
    bs_json_begin_object(json, "film");
    bs_json_write_bool(json, "limp", film->details != NULL);
    bs_json_write_bool(json, "floating", film->steady.floating);
    bs_json_write_numbers(json, "times", film->times, film->count);
    bs_json_write_numbers(json, "steps", film->steps, film->count);
    bs_json_begin_array(json, "mallets");
    for (size_t m = 0; m < film->plan.mallet_count; m++) {
        bs_json_begin_object(json, NULL);
        bs_page_write_vector(json, "place",
                             bs_sub(film->plan.mallets[m].place, film->figure.origin));
        bs_page_write_vector(json, "up", film->plan.mallets[m].up);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
    bs_json_end_object(json);
    bs_page_write_array(page, "shapes", film->shapes, 3 * film->figure.count * film->count);
    bs_page_write_array(page, "details", film->details,
                        film->details ? 3 * film->figure.count * film->count : 0);
    bs_page_write_array(page, "mallets", film->mallets,
                        3 * film->plan.mallet_count * film->count * sizeof(float));
}

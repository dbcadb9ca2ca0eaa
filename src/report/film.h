/* A slow-motion film of a body, of a bounded number of frames. They are close together at first,
 * to catch the blow, and spread out as far as the motion allows. */
#ifndef BS_REPORT_FILM_H
#define BS_REPORT_FILM_H

#include "report/figure.h"
#include "report/steady.h"

enum { BS_FILM_FRAMES = 420, BS_FILM_MALLETS = 8 };

typedef struct {
    Vec3 place, up; /* where it is aimed, and the unit normal there */
    size_t number;  /* among the positions given to bs_film_add */
} FilmMallet;

typedef struct {
    double start;     /* s */
    double interval;  /* s between the first frames */
    bool steady_pace; /* whether that holds throughout */
    FilmMallet mallets[BS_FILM_MALLETS];
    size_t mallet_count;
} FilmPlan;

typedef struct {
    FilmPlan plan;
    Figure figure;
    Steady steady;
    size_t count;
    double times[BS_FILM_FRAMES];
    double steps[BS_FILM_FRAMES]; /* as from bs_figure_pack */
    int8_t *shapes, *details;     /* the second only where there are limp parts */
    float *mallets; /* for each frame and mallet, x, y and z from its place; NaN out of play */

    double due, interval;     /* s */
    double size, speed;       /* fading sums of the displacement squared, and of its rate squared */
    Vec3 *positions, *before; /* for each node: room to work, and the last frame's displacement */
} Film;

/* The film lives in `arena`, and `system` must outlive it. Returns NULL on failure. */
Film *bs_film_create(const BeadSystem *system, const Vec3 *settled, const FilmPlan *plan,
                     Arena *arena, Error *error);

/* Whether a frame should be added at this time. */
bool bs_film_wants(const Film *film, double time);

/* Positions are absolute: of the beads alone, and of every mallet, NaN while out of play. */
void bs_film_add(Film *film, double time, const Vec3 *beads, const Vec3 *mallets);

void bs_film_write(const Film *film, Page *page);

#endif

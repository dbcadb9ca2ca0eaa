/* A bar's thickness along its length, and where a mesh must break to follow it. */
#ifndef BS_INSTRUMENTS_COMMON_UNDERCUT_H
#define BS_INSTRUMENTS_COMMON_UNDERCUT_H

#include "base/table.h"

typedef struct {
    double fraction, thickness;
} Cut;

/* A line through points whose fractions rise strictly from 0 to 1. */
typedef struct {
    Cut *points;
    size_t count;
    double length; /* of the bar, m */
} SideView;

/* `undercut` lists Cuts, and the bar has `thickness` outside them. A step becomes a steep ramp with
 * the same mass. On failure the arena is marked. */
SideView bs_side_view(List undercut, double length, double thickness, Arena *arena);

double bs_side_view_thickness(SideView view, double fraction);

double bs_side_view_mean(SideView view); /* of the thickness */
bool bs_side_view_has_step(SideView view);

typedef struct {
    SideView plan; /* decides the corners and the counts, if it has as many points as the view */
    double size;   /* of the longest cell, m */
    bool clamped[2];
} Division;

/* The ends of cells along the bar, as fractions. There is one at each sharp corner, and a short
 * cell beside each step and clamp, where the stress gathers. Returns the number of cells. `breaks`
 * may be NULL, to count them only. */
double bs_side_view_divide(SideView view, const Division *division, double *breaks);

#endif

#include "instruments/common/undercut.h"

/* A step smaller than this share of the thickness is passed over. */
static const double least_step = 1e-4;
/* The shortest ramp, as a share of its height. */
static const double shortest_ramp = 0.1;
/* A corner is sharp if rounding it over a cell would change the thickness by about this share. */
static const double sharp_corner = 0.05;
/* A slope over this is a step. The cell beside it is this share of the usual length. */
static const double steep_slope = 1.5;
static const double short_cell = 0.2;

/* Of the points at one place, only the first and the last matter; at an end, only the inner one. */
static void add_point(SideView *view, Cut point)
{
    Cut *last = &view->points[view->count - 1];
    const bool further = point.fraction > last->fraction;
    const bool steps = point.fraction < 1.0 &&
                       fabs(point.thickness - last->thickness) > least_step * point.thickness;
    if (!further &&
        (point.fraction == 0.0 || (view->count > 1 && last[-1].fraction == point.fraction))) {
        *last = point;
    } else if (further || steps) {
        view->points[view->count++] = point;
    }
}

static void widen_ramps(SideView view)
{
    for (Cut *low = view.points + 1; low + 2 < view.points + view.count; low++) {
        const double wanted = shortest_ramp * fabs(low[1].thickness - low->thickness) / view.length;
        const double room =
            fmin(low->fraction - low[-1].fraction, low[2].fraction - low[1].fraction);
        const double more = fmin(0.5 * (wanted - (low[1].fraction - low->fraction)), room / 3.0);
        if (more > 0.0) {
            low->fraction -= more;
            low[1].fraction += more;
        }
    }
}

SideView bs_side_view(List undercut, double length, double thickness, Arena *arena)
{
    SideView view = {BS_NEW(arena, Cut, undercut.count + 4), 0, length};
    if (!view.points) {
        return view;
    }
    const Cut *cuts = undercut.items;
    view.points[view.count++] = (Cut){0.0, thickness};
    if (undercut.count > 0) {
        add_point(&view, (Cut){cuts[0].fraction, thickness});
        for (size_t i = 0; i < undercut.count; i++) {
            add_point(&view, cuts[i]);
        }
        add_point(&view, (Cut){cuts[undercut.count - 1].fraction, thickness});
    }
    add_point(&view, (Cut){1.0, thickness});
    widen_ramps(view);
    return view;
}

double bs_side_view_thickness(SideView view, double fraction)
{
    const Cut *low = view.points;
    while (low + 2 < view.points + view.count && low[1].fraction < fraction) {
        low++;
    }
    const double share = (fraction - low->fraction) / (low[1].fraction - low->fraction);
    return low->thickness + share * (low[1].thickness - low->thickness);
}

static double slope_after(SideView view, size_t i)
{
    const Cut *low = &view.points[i];
    return (low[1].thickness - low->thickness) / (view.length * (low[1].fraction - low->fraction));
}

double bs_side_view_mean(SideView view)
{
    double mean = 0.0;
    for (const Cut *low = view.points; low + 1 < view.points + view.count; low++) {
        mean += 0.5 * (low->thickness + low[1].thickness) * (low[1].fraction - low->fraction);
    }
    return mean;
}

bool bs_side_view_has_step(SideView view)
{
    bool found = false;
    for (size_t i = 0; i + 1 < view.count; i++) {
        found = found || fabs(slope_after(view, i)) > 4.0 * steep_slope;
    }
    return found;
}

/* The change of slope at a point; 0 at the ends. */
static double turn_at(SideView view, size_t i)
{
    return i > 0 && i + 1 < view.count ? slope_after(view, i) - slope_after(view, i - 1) : 0.0;
}

/* A point is no corner if it is one of many on a smooth curve: if a neighbour within a cell's
 * length turns the same way by about as much. */
static bool is_sharp(SideView view, size_t i, double size)
{
    const double turn = turn_at(view, i);
    for (size_t k = i - 1; k <= i + 1; k += 2) {
        const double apart = view.length * fabs(view.points[k].fraction - view.points[i].fraction);
        if (apart < size && 3.0 * turn_at(view, k) * turn > turn * turn &&
            fabs(turn) < steep_slope) {
            return false;
        }
    }
    return fabs(turn) * size > sharp_corner * view.points[i].thickness;
}

/* Divides the stretch between two corners, and returns its number of cells. */
static double divide_stretch(SideView view, const Division *division, size_t from, size_t to,
                             double *breaks)
{
    const SideView plan = division->plan;
    const double span = plan.length * (plan.points[to].fraction - plan.points[from].fraction);
    const double even = fmax(1.0, ceil(span / division->size - 0.25));
    const bool roomy = span > 2.0 * short_cell * division->size;
    const bool first = roomy && (from == 0 ? division->clamped[0]
                                           : fabs(slope_after(plan, from - 1)) > steep_slope);
    const bool last = roomy && (to + 1 == plan.count ? division->clamped[1]
                                                     : fabs(slope_after(plan, to)) > steep_slope);
    const double low = view.points[from].fraction;
    const double cell = (view.points[to].fraction - low) / (even + short_cell * (first + last));
    const double cells = even + first + last;
    for (size_t k = 1; breaks && k < (size_t)cells; k++) {
        breaks[k] = low + cell * ((double)k - (first ? 1.0 - short_cell : 0.0));
    }
    if (breaks) {
        breaks[0] = low;
        breaks[(size_t)cells] = view.points[to].fraction;
    }
    return cells;
}

double bs_side_view_divide(SideView view, const Division *division, double *breaks)
{
    Division own = *division;
    own.plan = own.plan.count == view.count ? own.plan : view;
    double total = 0.0;
    for (size_t from = 0, to = 1; to < view.count; to++) {
        if (to + 1 == view.count || is_sharp(own.plan, to, own.size)) {
            total += divide_stretch(view, &own, from, to, breaks ? breaks + (size_t)total : NULL);
            from = to;
        }
    }
    return total;
}

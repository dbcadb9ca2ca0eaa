#include "acoustics/panels/budget.h"

#include "geometry/box.h"

/* A sphere's far field is then within about 3% at the top. */
static const double sides_per_wavelength = 3.8;
static const double sides_per_part = 12.0;
static const double step_times_diameter = 1.5;
static const double least_samples = 6.0;
/* Every shape keeps a solution for each sample, and far fields grow as their number squared. */
static const double most_samples = 64.0;
/* The search for the air's resonances takes about as long for this many as all else does. */
static const double most_resonances = 40.0;

typedef struct {
    double jumps, fluxes, sites, solid_sites;
} Sizes;

/* Seconds to assemble and factor one sample. */
static double sample_cost(Sizes sizes)
{
    return 2.5e-9 * sizes.sites * sizes.sites + 2.5e-9 * sizes.sites * sizes.solid_sites +
           5e-11 * pow(sizes.jumps, 3) + 1e-11 * sizes.fluxes * pow(sizes.jumps + sizes.fluxes, 2);
}

/* A compact solid casts deep shadows and has waves that creep round it, which the short-wave
 * approximation gives badly, so it is allowed up to twice as much. */
static double allowed_cost(double effort, double solid_area, double diameter)
{
    return 0.3 * effort * (1.0 + fmin(1.0, solid_area / (M_PI * diameter * diameter)));
}

static double resolved_in_air(double spacing)
{
    return 2.0 * M_PI / (sides_per_wavelength * spacing);
}

/* The highest wavenumber, whatever the mesh. */
static double highest_for(double diameter, BoundaryReach reach)
{
    return fmin(reach.top, most_samples * sqrt(reach.effort) * step_times_diameter / diameter);
}

/* The mesh is finer than its nominal spacing on small bodies. This measures all its faces, or those
 * that move, by their longest sides, which on an even mesh are the spacing or more. */
static double actual_spacing(const PanelElements *elements, bool only_moving)
{
    double area = 0.0, sum = 0.0;
    for (size_t i = 0; i < elements->count; i++) {
        const Face *face = &elements->items[i].face;
        if (elements->items[i].moves || !only_moving) {
            area += face->area;
            sum += face->area * fmax(face->lengths[0], fmax(face->lengths[1], face->lengths[2]));
        }
    }
    return area > 0.0 ? fmin(elements->spacing, sum / area) : elements->spacing;
}

/* The air's broad poles lie about an inverse width from the real axis, so the samples of a slender
 * body may be as far apart as the delay along it allows. */
static double choose_step(const Boundary *boundary, double width)
{
    const double usual = step_times_diameter / boundary->diameter;
    return boundary->open ? fmax(usual, fmin(0.5 / width, 2.5 / boundary->diameter)) : usual;
}

/* The wavenumber under which a vessel has as many resonances as are allowed, by Weyl's law. It is
 * taken as a squat cylinder of the sheets' area, or as a tube of the boundary's size if less. */
static double highest_enclosed(double area, double diameter, double width, double effort)
{
    const double volume = fmin(0.075 * pow(area, 1.5), 0.5 * M_PI * width * width * diameter);
    double wavenumber = 0.0;
    for (int i = 0; i < 8; i++) {
        wavenumber = sqrt(most_resonances * effort /
                          (volume * wavenumber / (6.0 * M_PI * M_PI) + area / (16.0 * M_PI)));
    }
    return wavenumber;
}

void bs_panels_set_range(Boundary *boundary, const PanelElements *elements, double width,
                         BoundaryReach reach)
{
    Sizes sizes = {.jumps = (double)elements->jump_count,
                   .fluxes = (double)elements->flux_count,
                   .sites = (double)elements->site_count};
    double area = 0.0, solid_area = 0.0;
    for (size_t i = 0; i < elements->count; i++) {
        area += elements->items[i].face.area;
        if (bs_element_is_solid(&elements->items[i])) {
            sizes.solid_sites += 1.5;
            solid_area += elements->items[i].face.area;
        }
    }
    /* The margin keeps a mesh that came out a little larger than forecast from losing its top. */
    const double samples =
        1.3 * allowed_cost(reach.effort, solid_area, boundary->diameter) / sample_cost(sizes);
    boundary->step = choose_step(boundary, width);
    boundary->top = fmin(fmin(highest_for(boundary->diameter, reach),
                              resolved_in_air(actual_spacing(elements, false))),
                         fmax(samples, least_samples) * boundary->step);
    if (!boundary->open && area > solid_area) {
        boundary->top = fmin(boundary->top, highest_enclosed(area - solid_area, boundary->diameter,
                                                             width, reach.effort));
    }
    boundary->resolved = 2.0 / actual_spacing(elements, true);
    boundary->shortfall = 0.06; /* measured on a drum head, against rings */
}

typedef struct {
    Box box;
    double area, solid_area;
    double smallest; /* the longest side of the smallest part's box */
    double light_area, light_count;
} Extent;

static void add_triangle(Extent *extent, Vec3 a, Vec3 b, Vec3 c, bool solid)
{
    const double area = 0.5 * bs_length(bs_cross(bs_sub(b, a), bs_sub(c, a)));
    extent->box = bs_box_with(bs_box_with(bs_box_with(extent->box, a), b), c);
    extent->area += area;
    extent->solid_area += solid ? area : 0.0;
}

static void add_part(Extent *extent, const BeadSystem *system, const Part *part)
{
    const double area_before = extent->area;
    Box box = BS_EMPTY_BOX;
    for (size_t i = 0; i < system->panel_count; i++) {
        const size_t *corners = system->panels[i].corners;
        if (bs_part_has(part, corners[0])) {
            const Vec3 first = system->nodes[corners[0]].position;
            add_triangle(extent, first, system->nodes[corners[1]].position,
                         system->nodes[corners[2]].position, part->solid);
            box = bs_box_with(box, first);
        }
    }
    if (bs_part_is_light(system, part)) {
        extent->light_area += extent->area - area_before;
        extent->light_count += 1.0;
    }
    if (bs_box_longest_side(box) > 0.0) {
        extent->smallest = fmin(extent->smallest, bs_box_longest_side(box));
    }
}

static Extent measure(AirSurfaces surfaces)
{
    const BeadSystem *system = surfaces.system;
    Extent extent = {.box = BS_EMPTY_BOX, .smallest = HUGE_VAL};
    for (size_t i = 0; i < system->part_count; i++) {
        if (surfaces.parts[i]) {
            add_part(&extent, system, &system->parts[i]);
        }
    }
    for (size_t i = 0; i < system->wall_count; i++) {
        const Surface *surface = &system->walls[i].surface;
        for (size_t j = 0; surfaces.walls[i] && j < surface->triangle_count; j++) {
            const size_t *corners = surface->triangles[j];
            add_triangle(&extent, surface->points[corners[0]], surface->points[corners[1]],
                         surface->points[corners[2]], false);
        }
    }
    return extent;
}

/* An even mesh has a point for every two equilateral triangles, and three sides for every point. */
static Sizes forecast_sizes(const Extent *extent, double spacing)
{
    const double density = 1.0 / (0.5 * sqrt(3.0) * spacing * spacing);
    const double points = density * extent->area, solid_points = density * extent->solid_area;
    return (Sizes){points, solid_points, 3.0 * points, 3.0 * solid_points};
}

static double forecast_cost(const Extent *extent, double spacing, BoundaryReach reach)
{
    const double diameter = bs_box_longest_side(extent->box);
    const double samples = fmin(highest_for(diameter, reach), resolved_in_air(spacing)) * diameter /
                           step_times_diameter;
    return fmax(samples, least_samples) * sample_cost(forecast_sizes(extent, spacing));
}

MeshFineness bs_panels_fineness(AirSurfaces surfaces, BoundaryReach reach)
{
    const Extent extent = measure(surfaces);
    if (!(extent.area > 0.0)) {
        return (MeshFineness){resolved_in_air(reach.top), 0};
    }
    const double diameter = bs_box_longest_side(extent.box);
    const double allowed = allowed_cost(reach.effort, extent.solid_area, diameter);
    double spacing = fmin(fmin(extent.smallest, diameter) / sides_per_part,
                          resolved_in_air(highest_for(diameter, reach)));
    while (forecast_cost(&extent, spacing, reach) > allowed) {
        spacing *= 1.02;
    }
    /* Light sheets are refined beyond the forecast, as far as a drum's two heads need. */
    const double even = forecast_sizes(&extent, spacing).jumps;
    const double finer =
        fmin(extent.light_count, 2.0) * BS_LIGHT_UNKNOWNS - even * extent.light_area / extent.area;
    const double most = 1.15 * (even + fmax(finer, 0.0));
    return (MeshFineness){spacing, (size_t)fmax(most, 500.0 * pow(reach.effort, 0.25))};
}

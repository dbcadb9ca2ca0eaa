#include "geometry/import/fragments.h"

#include <string.h>

/* Where a polygon meets a plane: the parts on its two sides, and the points on it. */
typedef struct {
    Fragment sides[2];
    bool reaches[2]; /* whether a corner is clearly on that side */
    Fragment on;
} Section;

static void add_corner(Fragment *fragment, Vec3 corner)
{
    if (fragment->count < BS_COUNT_OF(fragment->corners)) {
        fragment->corners[fragment->count++] = corner;
    }
}

static Section section_of(const Fragment *polygon, Vec3 origin, Vec3 normal, double tolerance)
{
    Section section = {0};
    for (size_t c = 0; c < polygon->count; c++) {
        const Vec3 from = polygon->corners[c];
        const Vec3 to = polygon->corners[(c + 1) % polygon->count];
        const double start = bs_dot(bs_sub(from, origin), normal);
        const double end = bs_dot(bs_sub(to, origin), normal);
        const bool off = fabs(start) > tolerance;
        if (off) {
            add_corner(&section.sides[start > 0.0], from);
            section.reaches[start > 0.0] = true;
        }
        if (!off || (fabs(end) > tolerance && start * end < 0.0)) {
            const Vec3 on =
                off ? bs_add_scaled(from, start / (start - end), bs_sub(to, from)) : from;
            add_corner(&section.sides[0], on);
            add_corner(&section.sides[1], on);
            add_corner(&section.on, on);
        }
    }
    return section;
}

static void push(Fragments *fragments, const Fragment *fragment)
{
    if (fragments->count == fragments->capacity) {
        Fragment *grown = bs_arena_copy(fragments->arena, fragments->items, fragments->count,
                                        fragments->count + 16, sizeof(Fragment));
        if (!grown) {
            return;
        }
        fragments->items = grown;
        fragments->capacity = 2 * fragments->count + 16;
    }
    fragments->items[fragments->count++] = *fragment;
}

/* Cuts a polygon that has too many corners in two, and returns one half. */
static Fragment limited(Fragments *fragments, Fragment polygon)
{
    if (polygon.count > BS_FRAGMENT_CORNERS) {
        const size_t middle = polygon.count / 2;
        Fragment rest = {{polygon.corners[0]}, 1 + polygon.count - middle};
        memcpy(rest.corners + 1, polygon.corners + middle, (rest.count - 1) * sizeof(Vec3));
        push(fragments, &rest);
        polygon.count = middle + 1;
    }
    return polygon;
}

void bs_fragments_start(Fragments *fragments, Triangle whole, double tolerance)
{
    fragments->count = 0;
    fragments->origin = whole.a;
    fragments->normal = bs_triangle_normal(whole);
    fragments->tolerance = tolerance;
    push(fragments, &(Fragment){{whole.a, whole.b, whole.c}, 3});
}

void bs_fragments_cut(Fragments *fragments, Triangle blade)
{
    const double tolerance = fragments->tolerance;
    const Fragment line = section_of(&(Fragment){{blade.a, blade.b, blade.c}, 3}, fragments->origin,
                                     fragments->normal, tolerance)
                              .on;
    if (line.count != 2) {
        return;
    }
    const Vec3 start = line.corners[0];
    const Vec3 along = bs_unit(bs_sub(line.corners[1], start));
    const double length = bs_distance(line.corners[1], start);
    const Vec3 across = bs_unit(bs_cross(fragments->normal, along));
    for (size_t f = fragments->count; f-- > 0;) {
        const Section section = section_of(&fragments->items[f], start, across, tolerance);
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (size_t c = 0; c < section.on.count; c++) {
            low = fmin(low, bs_dot(bs_sub(section.on.corners[c], start), along));
            high = fmax(high, bs_dot(bs_sub(section.on.corners[c], start), along));
        }
        if (section.reaches[0] && section.reaches[1] && low < length - tolerance &&
            high > tolerance) {
            const Fragment halves[2] = {limited(fragments, section.sides[0]),
                                        limited(fragments, section.sides[1])};
            fragments->items[f] = halves[0];
            push(fragments, &halves[1]);
        }
    }
}

Vec3 bs_fragment_centre(const Fragment *fragment)
{
    Vec3 sum = {0};
    for (size_t c = 0; c < fragment->count; c++) {
        sum = bs_add(sum, fragment->corners[c]);
    }
    return bs_scale(1.0 / (double)fragment->count, sum);
}

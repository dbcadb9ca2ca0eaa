#include "instruments/common/usual_points.h"

enum { SAMPLES = 1000 };

typedef struct {
    Vec3 point, normal;
    double distance; /* from the centroid, or from what holds the body */
    double merit;
} Sample;

static Vec3 twice_area(const Surface *surface, size_t triangle)
{
    const size_t *corners = surface->triangles[triangle];
    const Vec3 first = surface->points[corners[0]];
    return bs_cross(bs_sub(surface->points[corners[1]], first),
                    bs_sub(surface->points[corners[2]], first));
}

/* Spreads the samples evenly by area, each well inside its triangle. */
static void scatter(const Surface *surface, Sample *samples)
{
    double total = 0.0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        total += bs_length(twice_area(surface, t));
    }
    double passed = 0.0;
    for (size_t t = 0, s = 0; t < surface->triangle_count; t++) {
        const Vec3 area = twice_area(surface, t);
        for (passed += bs_length(area); s < SAMPLES && ((double)s + 0.5) * total < passed * SAMPLES;
             s++) {
            const double out = sqrt(fmod(0.7548777 * (double)s, 1.0));
            const double across = fmod(0.5698403 * (double)s, 1.0);
            const double shares[3] = {1.0 - out, out * across, out * (1.0 - across)};
            samples[s] = (Sample){.normal = bs_unit(area)};
            for (size_t c = 0; c < 3; c++) {
                samples[s].point = bs_add_scaled(samples[s].point, 0.1 + 0.7 * shares[c],
                                                 surface->points[surface->triangles[t][c]]);
            }
        }
    }
}

/* Free ends and rims move in every mode, so a good point lies a share `way_out` of the way to them.
 * It faces across the line to the centroid, since a blow along that line does not bend the body,
 * and towards the microphones above. */
static void rate(Sample *samples, const Box *held, size_t held_count, double way_out)
{
    Vec3 centroid = {0};
    for (size_t s = 0; s < SAMPLES; s++) {
        centroid = bs_add_scaled(centroid, 1.0 / SAMPLES, samples[s].point);
    }
    double furthest = 0.0;
    for (Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        sample->distance = held_count > 0 ? HUGE_VAL : bs_length(bs_sub(sample->point, centroid));
        for (size_t h = 0; h < held_count; h++) {
            const Vec3 gap = bs_sub(sample->point, bs_box_nearest(held[h], sample->point));
            sample->distance = fmin(sample->distance, bs_length(gap));
        }
        furthest = fmax(furthest, sample->distance);
    }
    for (Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        const Vec3 way = bs_unit(bs_sub(sample->point, centroid));
        const double off = furthest > 0.0 ? sample->distance / furthest - way_out : 0.0;
        sample->merit = (0.2 + bs_length(bs_cross(way, sample->normal))) *
                        (1.0 + 0.3 * sample->normal.z + 0.3 * bs_dot(way, sample->normal)) *
                        (1.0 + 0.5 * fabs(way.x * way.y) + 0.5 * fabs(way.z * (way.x + way.y))) /
                        (1.0 + 100.0 * off * off);
    }
}

static Vec3 best_of(const Sample *samples)
{
    const Sample *best = samples;
    for (const Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        best = sample->merit > best->merit ? sample : best;
    }
    return best->point;
}

UsualPoints bs_usual_points(const Surface *surface, const Box *held, size_t held_count,
                            bool rim_held)
{
    Sample samples[SAMPLES] = {0};
    scatter(surface, samples);
    rate(samples, held, held_count, rim_held ? 0.35 : 0.85);
    const Vec3 stroke = best_of(samples);
    const double apart =
        0.3 * bs_box_longest_side(bs_box_round(surface->points, surface->point_count));
    for (Sample *sample = samples; sample < samples + SAMPLES; sample++) {
        sample->merit *= fmin(bs_length(bs_sub(sample->point, stroke)), apart);
    }
    return (UsualPoints){stroke, best_of(samples)};
}

#include "solver/stretch_watch.h"

#include "solver/links.h"

#include <string.h>

/* Surveys come at readings 0, 1, 2, 4 and so on after a disturbance, and then this far apart. */
enum { LONGEST_GAP = 1024 };

StretchWatch bs_stretch_watch_create(const Body *body, const Modes *modes, size_t count,
                                     const Kernels *kernels, Arena *arena)
{
    return (StretchWatch){.body = body,
                          .modes = modes,
                          .kernels = kernels,
                          .count = count,
                          .changes = BS_NEW(arena, double, 3 * count * BS_WATCHED_LINKS),
                          .displacement = BS_NEW(arena, Vec3, body->system->node_count)};
}

static void choose_links(StretchWatch *watch)
{
    const BeadSystem *system = watch->body->system;
    double stretches[BS_WATCHED_LINKS];
    watch->link_count = 0;
    for (size_t index = 0; index < bs_link_count(system); index++) {
        const Link link = bs_link(system, index);
        const double stretch =
            bs_link_stretch(system, link, bs_link_change(link, watch->displacement));
        size_t at = watch->link_count;
        for (; at > 0 && stretches[at - 1] < stretch; at--) {
            if (at < BS_WATCHED_LINKS) {
                stretches[at] = stretches[at - 1];
                watch->links[at] = watch->links[at - 1];
            }
        }
        if (at < BS_WATCHED_LINKS) {
            stretches[at] = stretch;
            watch->links[at] = index;
            watch->link_count += watch->link_count < BS_WATCHED_LINKS;
        }
    }
}

static void survey(StretchWatch *watch, const double *amplitudes)
{
    const BeadSystem *system = watch->body->system;
    const Modes *modes = watch->modes;
    memcpy(watch->displacement, watch->body->settled, system->node_count * sizeof(Vec3));
    for (size_t m = 0; m < modes->count; m++) {
        if (!modes->modes[m].rigid) {
            bs_mode_add(&modes->modes[m], system, amplitudes[m], watch->displacement);
        }
    }
    choose_links(watch);
    for (size_t w = 0; w < watch->link_count; w++) {
        const Link link = bs_link(system, watch->links[w]);
        for (size_t m = 0; m < modes->count; m++) {
            const Vec3 change =
                modes->modes[m].rigid ? (Vec3){0} : bs_link_change(link, modes->modes[m].shape);
            for (size_t axis = 0; axis < 3; axis++) {
                watch->changes[(3 * w + axis) * watch->count + m] = bs_component(change, axis);
            }
        }
    }
}

double bs_stretch_watch_read(StretchWatch *watch, const double *amplitudes, size_t *node)
{
    const BeadSystem *system = watch->body->system;
    const size_t reading = watch->readings++;
    if ((reading & (reading - 1)) == 0 || reading % LONGEST_GAP == 0) {
        survey(watch, amplitudes);
    }
    double largest = 0.0;
    *node = 0;
    for (size_t w = 0; w < watch->link_count; w++) {
        const Link link = bs_link(system, watch->links[w]);
        const double *changes = watch->changes + 3 * w * watch->count;
        const Vec3 change = {
            watch->kernels->dot(changes, amplitudes, watch->count),
            watch->kernels->dot(changes + watch->count, amplitudes, watch->count),
            watch->kernels->dot(changes + 2 * watch->count, amplitudes, watch->count)};
        const double stretch = bs_link_stretch(
            system, link, bs_add(change, bs_link_change(link, watch->body->settled)));
        if (stretch > largest) {
            largest = stretch;
            *node = link.ends[0];
        }
    }
    return largest;
}

#include "solver/air_field/short_sound.h"

#include "acoustics/optics.h"
#include "solver/continuum/mesh_basis.h"

#include <string.h>

/* Asymmetry mixes no modes whose frequencies are further apart than this factor. */
static const double mixing_reach = 1.15;

static bool hear_continuum(const BeadSystem *whole, const AirGroup *group,
                           const Microphone *microphone, const double *omegas, const bool *wanted,
                           double complex *transfers, Error *error)
{
    const SheetBasis *basis = group->plan->parts[group->part].basis;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t m = 0; m < group->count; m++) {
        if (!wanted || wanted[m]) {
            low = fmin(low, basis->omegas[m] / mixing_reach);
            high = fmax(high, basis->omegas[m] * mixing_reach);
        }
    }
    Arena scratch = {0};
    double *heard = bs_arena_copy(&scratch, basis->omegas, basis->count, 0, sizeof(double));
    double complex *all = BS_NEW(&scratch, double complex, basis->count);
    Listener listener = {
        .position = bs_frame_inside(&whole->parts[group->part].frame, microphone->position),
        .side = microphone->side,
        .omegas = omegas ? heard : NULL,
        .optics = microphone->optics};
    for (size_t m = 0; heard && m < basis->count; m++) {
        heard[m] = omegas && m < group->count ? omegas[m] : heard[m];
        listener.first += listener.first == m && basis->omegas[m] < low;
        listener.end = basis->omegas[m] <= high ? m + 1 : listener.end;
    }
    const bool ok = bs_arena_ok(&scratch, error) &&
                    (listener.end == 0 || basis->methods->radiate(basis, listener, all, error));
    if (ok) {
        memcpy(transfers, all, group->count * sizeof(*transfers));
    }
    bs_arena_free(&scratch);
    return ok;
}

/* A path as a group's modes meet it. */
typedef struct {
    size_t node;     /* in their fields */
    Vec3 weight;     /* its gain, along its normal */
    double distance; /* beyond the first path's */
    OpticsPlace place;
    OpticsWeight optics; /* in the band in hand */
} Ray;

static double distance_of(const BeadSystem *whole, const Microphone *microphone, size_t path)
{
    const size_t node = microphone->paths[path].face % whole->node_count;
    return bs_length(bs_sub(microphone->position, whole->nodes[node].position));
}

static Ray *rays_of(const BeadSystem *whole, const Subsystem *subsystem,
                    const Microphone *microphone, Arena *arena)
{
    Ray *rays = BS_NEW(arena, Ray, microphone->count);
    for (size_t k = 0; rays && k < microphone->count; k++) {
        const size_t face = microphone->paths[k].face;
        const size_t node = face % whole->node_count;
        rays[k] =
            (Ray){.node = subsystem ? subsystem->nodes[node] : node,
                  .weight = bs_scale(bs_microphone_gain(microphone, whole, face),
                                     bs_unit(bs_face_area(whole, face))),
                  .distance = distance_of(whole, microphone, k) - distance_of(whole, microphone, 0),
                  .optics = {.direct = 1.0}};
        if (microphone->optics) {
            rays[k].place = bs_optics_of_face(microphone->optics, whole, face);
        }
    }
    return rays;
}

static double complex lagging(double radians)
{
    return bs_complex((double)cosf((float)radians), -(double)sinf((float)radians));
}

static double complex sum_rays(const Ray *rays, size_t count, const Vec3 *shape, double wavenumber)
{
    double complex sum = 0.0;
    for (const Ray *ray = rays; ray < rays + count; ray++) {
        double complex optics = ray->optics.direct;
        if (ray->optics.diffracted != 0.0) {
            optics += ray->optics.diffracted * lagging(wavenumber * ray->place.detour);
        }
        sum += bs_dot(ray->weight, shape[ray->node]) * optics * lagging(wavenumber * ray->distance);
    }
    return sum;
}

bool bs_short_wave_sound(const BeadSystem *whole, const AirGroup *group,
                         const Microphone *microphone, const double *omegas, const bool *wanted,
                         double complex *transfers, Error *error)
{
    memset(transfers, 0, group->count * sizeof(*transfers));
    const bool moves =
        group->plan ? group->part == microphone->part
                    : !group->subsystem || group->subsystem->parts[microphone->part] != BS_NONE;
    const MeshBasis *mesh =
        group->plan ? bs_mesh_basis_of(group->plan->parts[group->part].basis) : NULL;
    if (moves && group->plan && !mesh) {
        return hear_continuum(whole, group, microphone, omegas, wanted, transfers, error);
    }
    if (!moves || microphone->count == 0) {
        return true;
    }
    const Mode *modes = mesh ? mesh->vectors.modes : group->modes;
    Arena scratch = {0};
    Ray *rays = rays_of(whole, mesh ? &mesh->alone : group->subsystem, microphone, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    OpticsBand band = {.optics = microphone->optics};
    for (size_t m = 0; ok && m < group->count; m++) {
        if (wanted && !wanted[m]) {
            continue;
        }
        const double k = (omegas ? omegas[m] : bs_group_omega(group, m)) / BS_SOUND_SPEED;
        if (band.optics && bs_optics_follow(&band, k)) {
            for (Ray *ray = rays; ray < rays + microphone->count; ray++) {
                ray->optics = bs_optics_weight(&band, ray->place);
            }
        }
        transfers[m] = sum_rays(rays, microphone->count, modes[m].shape, k) *
                       cexp(bs_complex(0.0, -k * distance_of(whole, microphone, 0)));
    }
    bs_arena_free(&scratch);
    return ok;
}

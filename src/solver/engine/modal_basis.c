#include "solver/engine/modal_basis.h"

#include "model/mass.h"
#include "solver/analysis/mode_owners.h"
#include "solver/analysis/residual_vectors.h"

#include <string.h>

/* Puts the modes in front of the residual vectors, which `vectors` holds. */
static bool prepend_modes(Modes *vectors, const Modes *modes, Error *error)
{
    Mode *all =
        bs_arena_copy(&vectors->arena, modes->modes, modes->count, vectors->count, sizeof(Mode));
    if (!all) {
        return BS_FAIL_MEMORY(error);
    }
    memcpy(all + modes->count, vectors->modes, vectors->count * sizeof(Mode));
    vectors->modes = all;
    vectors->count += modes->count;
    return true;
}

/* For the ports that the schedule's actions push. */
static bool find_residual_vectors(ModalBasis *basis, const Schedule *schedule, const Modes *modes,
                                  Error *error)
{
    Arena scratch = {0};
    Port *ports = BS_NEW(&scratch, Port, schedule->port_count);
    size_t count = 0;
    for (size_t a = 0; ports && a < schedule->action_count; a++) {
        const Action *action = &schedule->actions[a];
        for (size_t p = 0; p < action->port_count && !action->type->soft; p++) {
            ports[count++] = action->ports[p];
        }
    }
    const bool ok =
        bs_arena_ok(&scratch, error) &&
        bs_residual_find(basis->body, ports, count, modes, basis->factor, &basis->vectors, error);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_basis_find(ModalBasis *basis, const Body *body, const Schedule *schedule, ModeCache *cache,
                   double top_hz, Error *error)
{
    if (!cache->found) {
        bs_arena_free(&cache->modes.arena);
        cache->found = bs_modes_find(body, BS_NONE, top_hz, &cache->modes, error) &&
                       (!bs_system_is_trimmed(body->system) ||
                        bs_modes_trim(body->system, &cache->modes, 2.0 * M_PI * top_hz, error));
    }
    if (!cache->found) {
        return false;
    }
    const Modes *modes = &cache->modes;
    const Mode *lowest = bs_modes_numbered(modes, 1);
    const double omega = lowest ? lowest->omega : top_hz;
    *basis = (ModalBasis){
        .body = body,
        .mode_count = modes->count,
        .factor = bs_factor_create(body->system, &body->stiffness, BS_MANY_SOLVES, error)};
    const bool ok = basis->factor && bs_factor_shift(basis->factor, -omega * omega, NULL, error) &&
                    find_residual_vectors(basis, schedule, modes, error) &&
                    prepend_modes(&basis->vectors, modes, error);
    if (!ok) {
        bs_basis_free(basis);
    }
    return ok;
}

ModalBasis bs_basis_of_modes(const Body *body, Mode *modes, size_t count)
{
    return (ModalBasis){
        .body = body, .vectors = {.modes = modes, .count = count}, .mode_count = count};
}

void bs_basis_free(ModalBasis *basis)
{
    bs_factor_destroy(basis->factor);
    bs_arena_free(&basis->vectors.arena);
    *basis = (ModalBasis){0};
}

double bs_basis_at_port(const ModalBasis *basis, size_t m, const Port *port)
{
    return bs_port_read(port, basis->vectors.modes[m].shape);
}

double bs_basis_mobility(const ModalBasis *basis, const Port *port)
{
    double mobility = 0.0;
    for (size_t m = 0; m < basis->vectors.count; m++) {
        mobility += pow(bs_basis_at_port(basis, m, port), 2);
    }
    return mobility;
}

void bs_basis_transfer(const ModalBasis *basis, size_t m, const Probe *probe, double *taps,
                       size_t stride, Vec3 *scratch)
{
    const Body *body = basis->body;
    const Vec3 *shape = basis->vectors.modes[m].shape;
    const Microphone *microphone = &probe->microphone;
    for (size_t k = 0; k < microphone->count; k++) {
        const SoundPath *path = &microphone->paths[k];
        const double height = bs_face_height(body->system, path->face, shape);
        for (size_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
            taps[((size_t)(path->delay - microphone->first) + tap) * stride] +=
                path->taps[tap] * height;
        }
    }
    if (probe->kind == BS_PROBE_REACTION) {
        bs_stiffness_apply(body->system, &body->stiffness, shape, scratch);
        *taps -= bs_port_read(probe->port, scratch);
    } else if (probe->kind == BS_PROBE_MOTION) {
        *taps += bs_port_read(probe->port, shape);
    }
}

void bs_basis_expand(const ModalBasis *basis, size_t m, double amplitude, Vec3 *field)
{
    bs_mode_add(&basis->vectors.modes[m], basis->body->system, amplitude, field);
}

double bs_basis_project(const ModalBasis *basis, size_t m, const Vec3 *field)
{
    return bs_mass_product(basis->body->system, basis->vectors.modes[m].shape, field);
}

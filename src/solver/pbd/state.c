#include "solver/pbd/state.h"

#include "model/elements/edge.h"
#include "model/mass.h"
#include "model/rigid.h"

/* Orders the links in rounds within which no two share a bead (a greedy edge colouring), so that
 * the processor can overlap their projections. */
static void list_links(PbdState *state, Arena *arena)
{
    const ConstraintMesh *mesh = &state->pbd->mesh;
    const size_t count = mesh->link_count;
    bool *listed = BS_NEW(arena, bool, count);
    size_t *rounds = BS_NEW(arena, size_t, state->count);
    for (size_t round = 1; !arena->failed && state->link_count < count; round++) {
        for (size_t l = 0; l < count; l++) {
            const PbdLink link = mesh->links[l];
            if (!listed[l] && rounds[link.ends[0]] < round && rounds[link.ends[1]] < round) {
                listed[l] = true;
                rounds[link.ends[0]] = rounds[link.ends[1]] = round;
                state->links[state->link_count++] =
                    (DistanceConstraint){{link.ends[0], link.ends[1]},
                                         link.rest_length,
                                         link.rest_length * (1.0 + state->pbd->slack)};
                state->shortest = fmin(state->shortest, link.rest_length);
            }
        }
    }
}

PbdState bs_pbd_create(const BeadSystem *system, const Part *part, const Vec3 *displacement,
                       Arena *arena)
{
    const PbdModel *pbd = part->pbd;
    PbdState state = {.part = part,
                      .pbd = pbd,
                      .nodes = system->nodes + part->first,
                      .count = part->count,
                      .dt = 1.0 / pbd->rate,
                      .beads = BS_NEW(arena, PbdBead, part->count),
                      .links = BS_NEW(arena, DistanceConstraint, pbd->mesh.link_count),
                      .shortest = HUGE_VAL,
                      .field = BS_NEW(arena, Vec3, 2 * part->count),
                      .damping = pbd->damping};
    list_links(&state, arena);
    const Vec3 centre = bs_rigid_motions(system, part).centre;
    for (size_t i = 0; i < part->count && !arena->failed; i++) {
        const Node *node = &state.nodes[i];
        const Vec3 position = bs_add(node->position, displacement[part->first + i]);
        state.beads[i] = (PbdBead){
            .position = position,
            .accounted = position,
            .mass = bs_mass_diagonal(system, part->first + i),
            .inverse_mass =
                pbd->anchors[i] == BS_NONE ? 1.0 / bs_mass_diagonal(system, part->first + i) : 0.0,
            .anchor = pbd->anchors[i]};
        if (pbd->anchors[i] == BS_NONE) {
            state.beads[i].velocity =
                bs_add(pbd->velocity, bs_cross(pbd->spin, bs_sub(position, centre)));
        }
    }
    return state;
}

void bs_pbd_account(PbdState *state, double since)
{
    const double elapsed = since - state->accounted_time;
    state->accounted_time = since;
    for (PbdBead *bead = state->beads; bead < state->beads + state->count; bead++) {
        const Vec3 position = bs_pbd_position(bead, since);
        const Vec3 travel = bs_sub(position, bead->accounted);
        const double blown = bead->wind_power * elapsed;
        bead->accounted = position;
        state->heat += blown - bs_dot(bs_add(bead->air, bead->damping), travel);
        state->audit.work += blown + bs_dot(bead->anchor_force, travel);
        state->audit.constrained -= bs_dot(bead->constraints, travel);
    }
}

double bs_pbd_bend_hinges(const PbdState *state, double since)
{
    const ConstraintMesh *mesh = &state->pbd->mesh;
    Vec3 *forces = state->field + state->count;
    for (size_t i = 0; i < state->count; i++) {
        forces[i] = (Vec3){0};
    }
    for (size_t i = 0; i < state->count && mesh->hinge_count > 0; i++) {
        state->field[i] = bs_sub(bs_pbd_position(&state->beads[i], since), mesh->flat[i]);
    }
    double energy = 0.0;
    for (size_t h = 0; h < mesh->hinge_count; h++) {
        const Strain angle = bs_strain_dihedral(mesh->flat, mesh->hinges[h].nodes, state->field);
        const double moment = mesh->hinges[h].stiffness * angle.value;
        energy += 0.5 * moment * angle.value;
        for (size_t k = 0; k < angle.count; k++) {
            forces[angle.nodes[k]] =
                bs_add_scaled(forces[angle.nodes[k]], -moment, angle.gradient[k]);
        }
    }
    return energy;
}

double bs_pbd_potential(const PbdState *state, double since)
{
    double energy = bs_pbd_bend_hinges(state, since);
    for (size_t i = 0; i < state->count; i++) {
        const PbdBead *bead = &state->beads[i];
        energy +=
            bead->mass * BS_GRAVITY * (bs_pbd_position(bead, since).z - state->nodes[i].position.z);
    }
    return energy;
}

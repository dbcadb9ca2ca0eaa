#include "solver/spectral/state.h"

#include "model/rigid.h"
#include "solver/spectral/deflection.h"

#include <string.h>

double bs_spectral_links_energy(Spectral *self)
{
    const BeadSystem *links = &self->ports.links;
    double energy = -self->rest_energy;
    for (const Support *support = links->supports; support < links->supports + links->support_count;
         support++) {
        energy += 0.5 * support->stiffness *
                  pow(self->base.methods->position(&self->base, &support->port), 2);
    }
    for (const Contact *contact = links->contacts; contact < links->contacts + links->contact_count;
         contact++) {
        const double depth =
            self->base.methods->position(&self->base, &contact->ports[0]) - contact->gap;
        energy += bs_contact_energy(&contact->law, bs_contact_force(&contact->law, depth), depth);
    }
    return energy;
}

void bs_spectral_get_state(Engine *engine, Vec3 *displacement, Vec3 *velocity)
{
    Spectral *self = (Spectral *)engine;
    const BeadSystem *system = self->body->system;
    Vec3 *const fields[2] = {displacement, velocity};
    for (size_t f = 0; f < 2 && fields[f]; f++) {
        memset(fields[f], 0, system->node_count * sizeof(Vec3));
        for (Sheet *sheet = self->sheets; sheet < self->sheets + self->sheet_count; sheet++) {
            bs_spectral_ok(self, bs_sheet_expand(self->plan, sheet->part,
                                                 bs_sheet_amplitudes(sheet, f == 1), fields[f],
                                                 &self->error));
        }
    }
    bs_rigid_make_finite(system, displacement, velocity);
    if (self->beads.engine) {
        bs_bead_parts_get_state(&self->beads, displacement, velocity);
    }
}

/* The sheets jump by `amplitudes`, and the beads by the fields. The joints' dashpots must not take
 * the jump for a motion. */
static double jump_all(Spectral *self, const Vec3 *displacement, const Vec3 *velocity)
{
    Joints *joints = &self->joints;
    double added = -bs_spectral_links_energy(self) - bs_contacts_rebase(&self->landings);
    for (JointState *state = joints->states; state < joints->states + joints->count; state++) {
        state->position -= self->base.methods->position(&self->base, &state->support->port);
    }
    if (self->beads.engine) {
        added += bs_bead_parts_jump(&self->beads, displacement, velocity);
    }
    for (size_t s = 0; s < self->sheet_count && !self->base.fault; s++) {
        const double *own = self->amplitudes + s * self->ports.longest;
        bs_spectral_ok(self, bs_sheet_jump(&self->sheets[s], own,
                                           own + self->sheet_count * self->ports.longest, &added,
                                           &self->error));
    }
    for (JointState *state = joints->states; state < joints->states + joints->count; state++) {
        state->position += self->base.methods->position(&self->base, &state->support->port);
    }
    added += bs_sheets_air_jump(&self->air, &self->ports,
                                self->amplitudes + self->sheet_count * self->ports.longest);
    bs_contacts_rebase(&self->contacts);
    memset(self->amplitudes, 0, 2 * self->sheet_count * self->ports.longest * sizeof(double));
    return added + bs_spectral_links_energy(self) + bs_contacts_rebase(&self->landings);
}

static bool moves_part(const Vec3 *field, const Part *part)
{
    bool moves = false;
    for (size_t i = part->first; field && i < part->first + part->count; i++) {
        moves = moves || bs_length(field[i]) > 0.0;
    }
    return moves;
}

double bs_spectral_jump(Engine *engine, const Vec3 *displacement, const Vec3 *velocity)
{
    Spectral *self = (Spectral *)engine;
    const Vec3 *const fields[2] = {displacement, velocity};
    for (size_t f = 0; f < 2; f++) {
        for (size_t s = 0; s < self->sheet_count && !engine->fault; s++) {
            Sheet *sheet = &self->sheets[s];
            double *amplitudes =
                self->amplitudes + (f * self->sheet_count + s) * self->ports.longest;
            bs_spectral_ok(self, !moves_part(fields[f], sheet->planned->part) ||
                                     ((sheet->monitor ||
                                       bs_sheet_outgrow(sheet, "its motion is given bead by bead",
                                                        &self->error)) &&
                                      bs_sheet_project(self->plan, sheet->part, fields[f],
                                                       amplitudes, &self->error)));
        }
    }
    return jump_all(self, displacement, velocity);
}

double bs_spectral_deform(Engine *engine, const Deformation *deformation)
{
    Spectral *self = (Spectral *)engine;
    if (deformation->port) {
        bs_spectral_ok(
            self, bs_sheets_deflect(&self->ports, deformation, self->amplitudes, &self->error));
    }
    for (size_t s = 0; deformation->amplitudes && s < self->sheet_count; s++) {
        const SheetAmplitudes own = deformation->amplitudes[self->sheets[s].part];
        memcpy(self->amplitudes + s * self->ports.longest, own.values, own.count * sizeof(double));
    }
    return jump_all(self, deformation->field, NULL);
}

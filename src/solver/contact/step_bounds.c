#include "solver/contact/step_bounds.h"

#include "model/mass.h"

/* Radians a step that a bead may turn as it rings against one of the body's own contacts. It is
 * a margin and not a fit, and is under BS_CONTACT_PHASE because a rattle adds up many small errors.
 */
static const double rattle_phase = 0.5;
/* The speed at which those contacts are taken to close, m/s, unless a mallet is faster. */
static const double usual_closing_speed = 2.0;

void bs_bound_impact(ContactLaw law, double rest_depth, double mobility, double speed,
                     StepBounds *bounds)
{
    StepBounds own = {0};
    speed = fmax(speed, usual_closing_speed);
    bs_bound_contact(law, fmax(rest_depth, 0.0) + bs_impact_depth(law, 1.0 / mobility, speed),
                     mobility, &own);
    bounds->stiffness = fmax(bounds->stiffness, 2.0 * own.stiffness); /* with its neighbour's */
    bounds->drag = fmax(bounds->drag, 2.0 * own.drag);
    bounds->rate = fmax(bounds->rate, own.rate * BS_CONTACT_PHASE / rattle_phase);
}

double bs_lightest_bead(const BeadSystem *system, const Part *part)
{
    double mass = HUGE_VAL;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        mass = bs_node_moves(&system->nodes[i]) ? fmin(mass, bs_mass_diagonal(system, i)) : mass;
    }
    return mass;
}

void bs_bound_body_contacts(const Body *body, double speed, StepBounds *bounds)
{
    const BeadSystem *system = body->system;
    for (const Contact *contact = system->contacts;
         contact && contact < system->contacts + system->contact_count; contact++) {
        bs_bound_impact(contact->law,
                        bs_port_read(&contact->ports[0], body->settled) - contact->gap,
                        bs_port_mobility(system, &contact->ports[0]), speed, bounds);
    }
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        const ContactPair *pair = &system->contact_pairs[l];
        bs_bound_impact(pair->law, 0.0,
                        1.0 / bs_lightest_bead(system, &system->parts[pair->pbd]) +
                            1.0 / bs_lightest_bead(system, &system->parts[pair->sheet]),
                        speed, bounds);
    }
    for (size_t s = 0; s < system->support_count; s++) { /* The spectrum leaves out PBD beads. */
        const Support *support = &system->supports[s];
        for (size_t i = 0; i < support->port.count; i++) {
            if (system->nodes[support->port.nodes[i]].kind == BS_PBD) {
                const double square = support->stiffness * bs_port_mobility(system, &support->port);
                bounds->rate = fmax(bounds->rate, sqrt(square) / rattle_phase);
            }
        }
    }
}

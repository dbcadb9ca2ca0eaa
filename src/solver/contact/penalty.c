#include "solver/contact/penalty.h"

/* An open contact is looked at again after this many steps at the latest. */
static const double longest_wait = 1000.0;

void bs_penalty_read_slip(ContactState *state, ContactContext *context)
{
    const Engine *engine = context->engine;
    for (size_t a = 0; a < 2 && state->marked; a++) {
        state->slip[a] = engine->methods->position(engine, &state->ports[a + 1]) - state->marks[a];
        context->heat += 0.5 * state->friction[a] * state->slip[a];
    }
}

/* Stepping does a force's work by the trapezoidal rule, which errs where the force curves. A sheet
 * yields at once and springs back slowly, so on a basis those errors would add up. This is the
 * Euler-Maclaurin term that cancels them: a twelfth of the force's second difference. */
static double curvature_correction(const ContactState *state, double elastic, double deepening)
{
    const double tangent = bs_contact_tangent(state->law, state->elastic, state->depth);
    return state->law->series > 0.0 ? (state->elastic + tangent * deepening - elastic) / 6.0 : 0.0;
}

void bs_penalty_apply_normal(ContactState *state, ContactContext *context, double depth,
                             double speed)
{
    const double deepening = depth - state->depth;
    const double elastic = bs_contact_force(state->law, depth);
    const double lossy = bs_contact_loss(state->law, elastic, deepening, context->engine->dt);
    context->heat += 0.5 * (state->lossy + lossy) * deepening;
    const double correction = curvature_correction(state, elastic, deepening);
    state->depth = depth;
    state->elastic = elastic;
    state->lossy = lossy;
    state->force = elastic + lossy;
    if (depth > 0.0 || correction != 0.0) {
        context->engine->methods->push(context->engine, &state->ports[0],
                                       -state->force - correction);
        context->largest_force = fmax(context->largest_force, state->force);
    } else {
        const double steps = -depth / (speed * context->engine->dt) - 1.0;
        state->wait = steps > 0.0 ? (size_t)fmin(steps, longest_wait) : 0;
    }
}

/* Friction's heat is its force times the mean of the slips before and after, so it waits for the
 * second step of a contact, by which the first of those is known. */
void bs_penalty_apply_friction(ContactState *state, ContactContext *context)
{
    Engine *engine = context->engine;
    const double limit = state->law->friction * state->force;
    const bool acts = limit > 0.0 && state->marked;
    state->marked = limit > 0.0;
    double coming[2];
    for (size_t a = 0; a < 2 && state->marked; a++) {
        state->marks[a] = engine->methods->position(engine, &state->ports[a + 1]);
        coming[a] = engine->methods->free_increment(engine, &state->ports[a + 1]);
        state->friction[a] = 0.0;
    }
    if (acts) {
        double compliance[4];
        engine->beads->pair_compliance(engine, state->ports + 1, compliance);
        bs_contact_friction(compliance, coming, limit, state->friction);
        for (size_t a = 0; a < 2; a++) {
            engine->methods->push(engine, &state->ports[a + 1], -state->friction[a]);
            context->heat += 0.5 * state->friction[a] * state->slip[a];
        }
    }
}

void bs_penalty_reset(ContactState *state, double depth)
{
    *state = (ContactState){.ports = state->ports,
                            .law = state->law,
                            .depth = depth,
                            .elastic = bs_contact_force(state->law, depth)};
}

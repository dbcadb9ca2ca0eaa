#include "solver/engine/step_bounds.h"

#include "model/mallet.h"

void bs_bound_contact(ContactLaw law, double depth, double mobility, StepBounds *bounds)
{
    const double series = law.series;
    law.series = 0.0;
    const double force = bs_contact_force(&law, depth);
    const double softening = 1.0 + series * law.exponent * force / depth;
    const double push = force * mobility / sqrt(softening);
    const double stiffness = law.exponent * push / depth / sqrt(softening);
    bounds->stiffness = fmax(bounds->stiffness, stiffness);
    bounds->drag = fmax(bounds->drag, series > 0.0 ? 0.0 : push * law.loss);
    bounds->rate = fmax(bounds->rate, sqrt(stiffness) / BS_CONTACT_PHASE);
}

double bs_impact_depth(ContactLaw law, double mass, double speed)
{
    return bs_mallet_depth(
        &(Mallet){.mass = mass, .stiffness = law.stiffness, .exponent = law.exponent}, speed);
}

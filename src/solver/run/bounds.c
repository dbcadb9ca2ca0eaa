#include "solver/run/bounds.h"

#include "model/mass.h"
#include "solver/contact/step_bounds.h"

StepBounds bs_step_bounds(const Body *body, const Schedule *schedule)
{
    StepBounds bounds = {0};
    double speed = 0.0;
    for (size_t a = 0; a < schedule->action_count; a++) {
        const Action *action = &schedule->actions[a];
        if (action->type->bound_step) {
            action->type->bound_step(
                action, (PortResponse){.mobility = bs_port_mobility(body->system, action->ports)},
                &bounds);
        }
        bounds.energy = fmax(bounds.energy, action->energy);
        speed = fmax(speed, action->speed);
    }
    bs_bound_body_contacts(body, speed, &bounds);
    return bounds;
}

#include "solver/engine/probe_gain.h"

/* Pickups that symmetry keeps silent were measured to read up to 1e-10, from the errors of the mode
 * shapes; the faintest that sounds, the force across a string's end, reads 1e-3. */
static const double rounding = 1e-8;

double bs_probe_gain(const Probe *probe, double omega)
{
    const Microphone *microphone = &probe->microphone;
    const Shelf shelf = microphone->rim.corner > 0.0 ? microphone->rim : microphone->shelf;
    return probe->gain * pow(omega, probe->derivative) * hypot(omega, shelf.low * shelf.corner) /
           hypot(omega, shelf.corner) * cabs(bs_shelf_response(microphone->shade, omega));
}

/* The force on a node per metre that it moves by itself, summed over the three axes. */
static double own_stiffness(const Stiffness *stiffness, size_t node)
{
    double sum = 0.0;
    for (size_t k = stiffness->starts[node]; k < stiffness->starts[node + 1]; k++) {
        for (size_t axis = 0; axis < 3 && stiffness->columns[k] == node; axis++) {
            sum += fabs(stiffness->blocks[k].at[axis][axis]);
        }
    }
    return sum;
}

double bs_probe_rounding(const Body *body, const Probe *probe, double omega)
{
    double reach = probe->microphone.gain_sum;
    if (probe->kind == BS_PROBE_MOTION || probe->kind == BS_PROBE_REACTION) {
        const Port *port = probe->port;
        for (size_t i = 0; i < port->count; i++) {
            reach +=
                bs_length(port->weights[i]) * (probe->kind == BS_PROBE_REACTION
                                                   ? own_stiffness(&body->stiffness, port->nodes[i])
                                                   : 1.0);
        }
    }
    return rounding * reach * bs_probe_gain(probe, omega);
}

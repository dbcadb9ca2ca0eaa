#include "model/trim.h"

/* Of a decay rate to the undamped frequency. */
static const double most_damping_ratio = 0.5;

const Trim *bs_trims_find(Trims trims, size_t number)
{
    size_t low = 0;
    for (size_t high = trims.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (trims.items[middle].last < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < trims.count && trims.items[low].first <= number ? &trims.items[low] : NULL;
}

const Trim *bs_trim_in_band(const Trim *trim, double omega, double top_omega)
{
    static const Trim unheard = {.pitch = 1.0};
    return omega * bs_trim_pitch(trim) > fmax(omega, top_omega) ? &unheard : trim;
}

double bs_trim_rate(const Trim *trim, double omega)
{
    return fmin(trim->rate, most_damping_ratio * omega);
}

/* The root's decay rate follows `extra` with a slope that is close to 1. */
double bs_trim_extra_rate(const Trim *trim, const Damping *damping, double omega)
{
    enum { PASSES = 6 };
    if (!bs_trim_has_rate(trim)) {
        return 0.0;
    }
    const double rate = bs_trim_rate(trim, omega);
    double extra = rate - bs_damping_rate(damping, omega);
    for (int pass = 0; pass < PASSES; pass++) {
        extra += rate + creal(bs_damping_root(damping, omega, extra));
    }
    return extra;
}

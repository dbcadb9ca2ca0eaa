#include "instruments/common/damping_spec.h"

static const Choice none_names[] = {{"none", NULL, "No loss at all."}, {0}};

static const Param point_members[] = {
    {BS_QUANTITY(DecayPoint, hz, BS_PITCH, 0.1, 1e5), .help = "Frequency, rising along the list."},
    {BS_QUANTITY(DecayPoint, seconds, BS_SECOND, 1e-4, 1e5), .help = "Time to fall by 60 dB."},
    {0},
};

static const Param point_item = {.key = "point", .kind = BS_TUPLE, .members = point_members};

static const Param law_members[] = {
    {BS_LIST_OF(DampingLaw, t60, DecayPoint, &point_item, 1, 1000),
     .help = "Decay times, never rising with frequency."},
    {BS_QUANTITY(DampingLaw, sigma0, BS_PER_SECOND, 0, 1e5),
     .help = "Amplitude decays at sigma0 + sigma1 * omega^2 per second."},
    {BS_QUANTITY(DampingLaw, sigma1, BS_SECOND, 0, 0.01),
     .help = "Above about 1e-7 s it shortens the step."},
    {0},
};

const Param bs_damping_params[] = {
    {BS_KEY(DampingSpec, none, BS_CHOICE), .choices = none_names, .help = "No loss at all."},
    {BS_KEY(DampingSpec, law, BS_OBJECT), .members = law_members,
     .help = "Either t60, or sigma0 and sigma1."},
    {0},
};

static bool has_sigmas(const DampingLaw *law)
{
    return !isnan(law->sigma0) || !isnan(law->sigma1);
}

bool bs_damping_spec_given(const DampingSpec *spec)
{
    return spec->none != BS_UNSET || spec->law.t60.items || has_sigmas(&spec->law);
}

bool bs_damping_spec_check(const DampingSpec *spec, Error *error)
{
    const DecayPoint *points = spec->law.t60.items;
    if (points && has_sigmas(&spec->law)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.damping has both t60 and %s; expected one or the other",
                       isnan(spec->law.sigma0) ? "sigma1" : "sigma0");
    }
    for (size_t i = 1; points && i < spec->law.t60.count; i++) {
        if (points[i].hz <= points[i - 1].hz) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.damping.t60.%zu is at %g Hz; expected a frequency above the "
                           "%g Hz before it",
                           i, points[i].hz, points[i - 1].hz);
        }
        if (points[i].seconds > points[i - 1].seconds) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.damping.t60.%zu is %g s at %g Hz; expected at most the %g s "
                           "before it, since T60 never rises with frequency; instrument.trim "
                           "gives single modes their own",
                           i, points[i].seconds, points[i].hz, points[i - 1].seconds);
        }
    }
    return true;
}

Damping bs_damping_spec_resolve(const DampingSpec *spec, Warnings *warnings)
{
    const DecayPoint *points = spec->law.t60.items;
    if (!points) {
        return (Damping){.sigma0 = fmax(spec->law.sigma0, 0.0),
                         .sigma1 = fmax(spec->law.sigma1, 0.0)};
    }
    Damping damping = bs_damping_fit(points, spec->law.t60.count);
    damping.measured = true;
    for (size_t i = 0; i < spec->law.t60.count; i++) {
        const double seconds = BS_T60_NEPERS / bs_damping_rate(&damping, 2.0 * M_PI * points[i].hz);
        if (fabs(seconds / points[i].seconds - 1.0) > 0.1) {
            bs_warn(warnings,
                    "instrument.damping.t60.%zu asks for %g s at %g Hz and gets %.3g s; a smoother "
                    "curve, falling no faster than 1 / hz^2, fits better",
                    i, points[i].seconds, points[i].hz, seconds);
            break;
        }
    }
    return damping;
}

#include "model/continuum.h"

double bs_continuum_area(const Continuum *continuum)
{
    return bs_continuum_is_turned(continuum) ? bs_profile_area(continuum->profile)
                                             : continuum->length * continuum->width;
}

double bs_continuum_thickness(const Continuum *continuum)
{
    return bs_continuum_is_turned(continuum) ? bs_profile_thickness(continuum->profile)
                                             : continuum->thickness;
}

/* The root of D k^4 + T k^2 = sigma omega^2, with a share of the shear wave's k^2 added. */
double bs_continuum_wavenumber(const Continuum *continuum, double thickness, double omega)
{
    const Material *material = &continuum->material;
    const double inertia = material->density * thickness * omega * omega;
    const double tension = continuum->tension;
    const double rigidity = bs_material_rigidity(material, thickness);
    const double shear_modulus = 0.5 * material->young / (1.0 + material->poisson);
    return sqrt(2.0 * inertia / (tension + sqrt(tension * tension + 4.0 * rigidity * inertia)) +
                material->density * omega * omega / shear_modulus);
}

static double modes_on(const Continuum *continuum, double area, double thickness, double omega)
{
    return area * pow(bs_continuum_wavenumber(continuum, thickness, omega), 2) / (4.0 * M_PI);
}

/* A turned wall also has two kinds of wave along it, and a thick one has those of a solid. */
static double modes_in(const Continuum *continuum, double area, double thickness, double omega)
{
    const Material *material = &continuum->material;
    const double shear =
        omega * sqrt(2.0 * (1.0 + material->poisson) * material->density / material->young);
    const double along = area * shear * shear * (1.5 - 0.5 * material->poisson) / (4.0 * M_PI);
    const double solid = area * thickness * pow(shear, 3) / (3.0 * M_PI * M_PI);
    return modes_on(continuum, area, thickness, omega) + fmax(along, solid);
}

double bs_continuum_mode_count(const Continuum *continuum, double omega)
{
    if (!bs_continuum_is_turned(continuum)) {
        return modes_on(continuum, bs_continuum_area(continuum), continuum->thickness, omega);
    }
    double count = 0.0;
    for (size_t i = 0; i + 1 < continuum->profile.count; i++) {
        const ProfilePoint *point = &continuum->profile.points[i];
        count += modes_in(continuum, bs_profile_area((Profile){point, 2}),
                          0.5 * (point->thickness + point[1].thickness), omega);
    }
    return count;
}

/* The count grows as a power of the frequency between 1 and 3, so this iteration converges. */
double bs_continuum_omega_of(const Continuum *continuum, double count)
{
    double omega = 1e4;
    for (int pass = 0; pass < 24; pass++) {
        omega *= sqrt(count / bs_continuum_mode_count(continuum, omega));
    }
    return omega;
}

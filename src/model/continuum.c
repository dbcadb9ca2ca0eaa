#include "model/continuum.h"

double bs_continuum_area(const Continuum *continuum)
{
    if (bs_continuum_is_turned(continuum)) {
        return bs_profile_area(continuum->profile);
    }
    return (continuum->round ? 0.25 * M_PI : 1.0) * continuum->length * continuum->width;
}

double bs_continuum_thickness(const Continuum *continuum)
{
    return bs_continuum_is_turned(continuum) ? bs_profile_thickness(continuum->profile)
                                             : continuum->thickness;
}

/* The root of D k^4 + T k^2 = sigma omega^2, with a share of the shear wave's k^2 added. */
static double wavenumber_along(const Continuum *continuum, size_t axis, double thickness,
                               double omega)
{
    const Material *material = &continuum->material;
    double q[3][3];
    bs_material_plane_stress(material, q);
    const double inertia = material->density * thickness * omega * omega;
    const double tension = continuum->tension;
    const double rigidity = q[axis][axis] * pow(thickness, 3) / 12.0;
    const double shear_modulus = axis == 0 ? material->shear.y : material->shear.z;
    return sqrt(2.0 * inertia / (tension + sqrt(tension * tension + 4.0 * rigidity * inertia)) +
                material->density * omega * omega / shear_modulus);
}

double bs_continuum_wavenumber(const Continuum *continuum, double thickness, double omega)
{
    const double along_x = wavenumber_along(continuum, 0, thickness, omega);
    return bs_material_is_isotropic(&continuum->material)
               ? along_x
               : sqrt(along_x * wavenumber_along(continuum, 1, thickness, omega));
}

double bs_continuum_wavenumber_along(const Continuum *continuum, size_t axis, double omega)
{
    return wavenumber_along(continuum, axis, continuum->thickness, omega);
}

double bs_continuum_shear_importance(const Continuum *plate)
{
    double q[3][3];
    bs_material_plane_stress(&plate->material, q);
    const Vec3 shear = plate->material.shear;
    return plate->thickness / fmin(plate->length, plate->width) *
           sqrt(fmax(q[0][0] / shear.y, q[1][1] / shear.z));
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

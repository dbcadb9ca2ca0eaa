#include "model/rod_section.h"

enum { HALVINGS = 40 };

/* The shear factors are Timoshenko's of 1922, which match the long waves of 3D elasticity. Their
 * Poisson terms go as G / E, so they are left out for wood. */
static double shear_poisson(const Material *material)
{
    return bs_material_is_isotropic(material) ? material->poisson : 0.0;
}

/* `gyration` is the mean square of y, then of z, over the area. */
static RodSection with_material(RodSection section, const Material *material,
                                const double gyration[2], double shear_factor, double torsion)
{
    const double stretching = material->young * section.area;
    section.linear_density = material->density * section.area;
    section.rotary_inertia = bs_scale(section.linear_density,
                                      (Vec3){gyration[0] + gyration[1], gyration[1], gyration[0]});
    section.force_rigidity = (Vec3){stretching, shear_factor * material->shear.x * section.area,
                                    shear_factor * material->shear.y * section.area};
    section.moment_rigidity = (Vec3){torsion, stretching * gyration[1], stretching * gyration[0]};
    return section;
}

RodSection bs_rod_section_round(const Material *material, double diameter)
{
    const RodSection section = {.round = true,
                                .width = diameter,
                                .thickness = diameter,
                                .area = M_PI * diameter * diameter / 4.0};
    const double gyration[2] = {diameter * diameter / 16.0, diameter * diameter / 16.0};
    const double nu = shear_poisson(material);
    const double shear = 2.0 / (1.0 / material->shear.x + 1.0 / material->shear.y);
    return with_material(section, material, gyration,
                         6.0 * (1.0 + nu) * (1.0 + nu) / (7.0 + 12.0 * nu + 4.0 * nu * nu),
                         shear * M_PI * pow(diameter, 4) / 32.0);
}

/* Saint-Venant's series for a rectangle's torsion constant, m^4. */
static double torsion_constant(double one_side, double other_side)
{
    const double a = fmax(one_side, other_side);
    const double b = fmin(one_side, other_side);
    double sum = 0.0;
    for (int n = 1; n < 40; n += 2) {
        sum += tanh(n * M_PI * a / (2.0 * b)) / pow(n, 5);
    }
    return a * b * b * b / 3.0 * (1.0 - 192.0 * b / (pow(M_PI, 5) * a) * sum);
}

/* Scaling y by the root of Gxz and z by that of Gxy makes the problem of torsion isotropic. */
RodSection bs_rod_section_rectangular(const Material *material, double width, double thickness)
{
    const RodSection section = {.width = width, .thickness = thickness, .area = width * thickness};
    const double gyration[2] = {width * width / 12.0, thickness * thickness / 12.0};
    const double nu = shear_poisson(material);
    const double root_xy = sqrt(material->shear.x);
    const double root_xz = sqrt(material->shear.y);
    return with_material(section, material, gyration, 5.0 * (1.0 + nu) / (6.0 + 5.0 * nu),
                         torsion_constant(width * root_xz, thickness * root_xy) /
                             (root_xy * root_xz));
}

/* A kind of wave, by the terms of Dunkerley's sum 1 / omega^2 = quartic / k^4 + quadratic / k^2. */
typedef struct {
    double quartic, quadratic;
} Wave;

/* Lumping the mass adds the aliases k + 2 pi n / spacing to each term. Those sums have closed
 * forms in the phase from one section to the next. */
static double top_omega(Wave wave, double spacing, double error)
{
    double low = 0.0;
    double high = M_PI;
    double omega = 0.0;
    for (int i = 0; i < HALVINGS; i++) {
        const double phase = 0.5 * (low + high);
        const double k = phase / spacing;
        const double seen = 2.0 * sin(phase / 2.0) / spacing;
        const double exact = wave.quartic / pow(k, 4) + wave.quadratic / (k * k);
        const double lumped = wave.quartic * (2.0 + cos(phase)) / (3.0 * pow(seen, 4)) +
                              wave.quadratic / (seen * seen);
        *(sqrt(exact / lumped) > 1.0 - error ? &low : &high) = phase;
        omega = 1.0 / sqrt(lumped);
    }
    return omega;
}

double bs_rod_section_bandwidth(const RodSection *section, double spacing, double error)
{
    const double mass = section->linear_density;
    const Vec3 force = section->force_rigidity;
    const Vec3 moment = section->moment_rigidity;
    const double rotary = mass / force.x;
    const Wave waves[] = {{0.0, section->rotary_inertia.x / moment.x},
                          {mass / moment.y, mass / force.z + rotary},
                          {mass / moment.z, mass / force.y + rotary}};
    double omega = HUGE_VAL;
    for (size_t w = 0; w < BS_COUNT_OF(waves); w++) {
        omega = fmin(omega, top_omega(waves[w], spacing, error));
    }
    return omega / (2.0 * M_PI);
}

double bs_rod_section_spacing(const RodSection *section, double hz, double error)
{
    double low = 1e-9;
    double high = 1e3;
    for (int i = 0; i < HALVINGS; i++) {
        const double spacing = sqrt(low * high);
        *(bs_rod_section_bandwidth(section, spacing, error) > hz ? &low : &high) = spacing;
    }
    return low;
}

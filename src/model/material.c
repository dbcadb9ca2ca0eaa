#include "model/material.h"

#include <math.h>

/* Typical handbook figures; real samples vary by 10% or more, and loss factors by several times.
 * Name, alias, help; Young's modulus, Poisson's ratio, density, loss factor, strain limit. A
 * wood's modulus is that along the grain, and its ratio is used only if it is made isotropic. */
#define MATERIALS(X)                                                                               \
    X("steel", NULL, "Music wire, plates, glockenspiel bars.", 207e9, 0.29, 7800, 2e-4, 0.011)     \
    X("bronze", NULL, "Cymbals, gongs and bells.", 104e9, 0.34, 8700, 3e-4, 0.005)                 \
    X("brass", NULL, "Tubular bells and bowls.", 104e9, 0.34, 8500, 5e-4, 0.004)                   \
    X("aluminium", "aluminum", "Vibraphone bars.", 69e9, 0.33, 2700, 1e-4, 0.004)                  \
    X("titanium", NULL, "Light and ringing.", 114e9, 0.34, 4430, 2e-4, 0.008)                      \
    X("glass", NULL, "Goblets and bowls.", 69e9, 0.22, 2500, 1e-3, 0.001)                          \
    X("rosewood", NULL, "Marimba bars; orthotropic.", 21.3e9, 0.35, 1015, 4.5e-3, 0.007)           \
    X("padauk", NULL, "Xylophone bars; orthotropic.", 13.1e9, 0.35, 760, 4.8e-3, 0.007)            \
    X("spruce", NULL, "Soundboards; orthotropic.", 11e9, 0.37, 420, 8e-3, 0.006)                   \
    X("maple", NULL, "Blocks and shells; orthotropic.", 12.6e9, 0.4, 710, 1e-2, 0.008)             \
    X("mylar", NULL, "Drum heads.", 3.5e9, 0.38, 1390, 2e-2, 0.03)                                 \
    X("nylon", NULL, "A string at pitch.", 5e9, 0.4, 1140, 4e-2, 0.08)                             \
    X("gut", NULL, "A string at pitch.", 6e9, 0.4, 1320, 4e-2, 0.06)

#define NAME(name, alias, help, ...) {name, alias, help},
#define CONSTANTS(name, alias, help, ...) {__VA_ARGS__},

typedef struct {
    double young, poisson, density, loss_factor, strain_limit;
} Constants;

const Choice bs_material_names[] = {MATERIALS(NAME){0}};
static const Constants materials[] = {MATERIALS(CONSTANTS)};

/* What a material given by its constants alone is assumed to have. */
static const Constants unnamed = {NAN, 0.3, NAN, 5e-4, 0.02};

/* Moduli as fractions of that along the grain, and Poisson's ratios: Forest Products Laboratory,
 * Wood Handbook (FPL-GTR-282, 2021), tables 5-1 and 5-2. The wood is quarter-sawn: x is
 * longitudinal, y radial and z tangential. */
static const struct {
    const char *name;
    Orthotropy ratios;
} woods[] = {
    /* The tables have no rosewood or padauk. Black walnut and African mahogany stand in for them.
     */
    {"rosewood", {{1, 0.106, 0.056}, {0.085, 0.062, 0.021}, {0.495, 0.632, 0.718}}},
    {"padauk", {{1, 0.111, 0.050}, {0.088, 0.059, 0.021}, {0.297, 0.641, 0.604}}},
    /* Sitka spruce. */
    {"spruce", {{1, 0.078, 0.043}, {0.064, 0.061, 0.003}, {0.372, 0.467, 0.435}}},
    /* Sugar maple, with yellow birch's rolling shear modulus in place of one that is not listed. */
    {"maple", {{1, 0.132, 0.065}, {0.111, 0.063, 0.017}, {0.424, 0.476, 0.774}}},
};

#define COMPONENT(name, field, measure, least, most)                                               \
    {                                                                                              \
        .key = (name), .kind = BS_NUMBER, .offset = offsetof(Vec3, field), .unit = (measure),      \
        .min = (least), .max = (most)                                                              \
    }
#define MODULUS(name, field) COMPONENT(name, field, BS_PASCAL, 1e3, 2e12)
#define RATIO(name, field) COMPONENT(name, field, BS_PLAIN, -10, 10)

static const Param young_members[] = {MODULUS("Ex", x), MODULUS("Ey", y), MODULUS("Ez", z), {0}};
static const Param shear_members[] = {MODULUS("Gxy", x), MODULUS("Gxz", y), MODULUS("Gyz", z), {0}};
static const Param poisson_members[] = {
    RATIO("nu_xy", x), RATIO("nu_xz", y), RATIO("nu_yz", z), {0}};

/* A complete orthotropic material holds both forms, and the first is the one that is written. */
static const Param young_forms[] = {
    {.key = "orthotropic",
     .kind = BS_TUPLE,
     .offset = offsetof(Material, orthotropy.young),
     .members = young_members},
    {BS_QUANTITY(Material, young, BS_PASCAL, 1e3, 2e12)},
    {0},
};
static const Param poisson_forms[] = {
    {.key = "orthotropic",
     .kind = BS_TUPLE,
     .offset = offsetof(Material, orthotropy.poisson),
     .members = poisson_members},
    {BS_QUANTITY(Material, poisson, BS_PLAIN, -0.9, 0.5)},
    {0},
};

const Param bs_material_params[] = {
    {BS_KEY(Material, name, BS_CHOICE), .choices = bs_material_names,
     .help = "Supplies the constants left out."},
    {.key = "young",
     .kind = BS_EITHER,
     .members = young_forms,
     .unit = BS_PASCAL,
     .help = "Young's modulus. Three make the material orthotropic, with the grain along the "
             "part's x; one makes it isotropic, whatever its name."},
    {.key = "shear",
     .kind = BS_TUPLE,
     .offset = offsetof(Material, orthotropy.shear),
     .members = shear_members,
     .help = "The shear moduli of an orthotropic material."},
    {.key = "poisson",
     .kind = BS_EITHER,
     .members = poisson_forms,
     .help = "Poisson's ratio; nu_ij is -strain_j / strain_i under a stress along i."},
    {BS_QUANTITY(Material, density, BS_KILOGRAM_PER_CUBIC_METRE, 1, 1e5), .help = "Density."},
    {BS_QUANTITY(Material, loss_factor, BS_PLAIN, 0, 0.2),
     .help = "Internal friction, which sets the default damping: T60 = 2.2 / (loss_factor * hz)."},
    {BS_QUANTITY(Material, strain_limit, BS_PLAIN, 1e-6, 10),
     .help = "The stretch it can bear; a render that passes it warns."},
    {0},
};

static bool is_given(Vec3 constants)
{
    return !isnan(constants.x);
}

static Vec3 all_three(double value)
{
    return (Vec3){value, value, value};
}

/* NULL unless the name is a wood's. */
static const Orthotropy *wood_ratios(int name)
{
    for (size_t i = 0; name != BS_UNSET && i < sizeof woods / sizeof *woods; i++) {
        if (strcmp(woods[i].name, bs_material_names[name].name) == 0) {
            return &woods[i].ratios;
        }
    }
    return NULL;
}

/* Rounded, so that a resolved preset shows short numbers. */
static Vec3 moduli_from(Vec3 ratios, double young)
{
    return (Vec3){bs_round_digits(ratios.x * young, 6), bs_round_digits(ratios.y * young, 6),
                  bs_round_digits(ratios.z * young, 6)};
}

/* The ratios nu_yx, nu_zx and nu_zy, which follow from the compliance's symmetry. */
static Vec3 reciprocal_ratios(const Orthotropy *constants)
{
    const Vec3 e = constants->young;
    const Vec3 nu = constants->poisson;
    return (Vec3){nu.x * e.y / e.x, nu.y * e.z / e.x, nu.z * e.z / e.y};
}

/* The determinant of the compliance between normal stresses and strains, times Ex Ey Ez. */
static double compliance_determinant(const Orthotropy *constants)
{
    const Vec3 nu = constants->poisson;
    const Vec3 back = reciprocal_ratios(constants);
    return 1.0 - nu.x * back.x - nu.y * back.y - nu.z * back.z - 2.0 * nu.x * nu.z * back.y;
}

/* Sylvester's criterion for a positive definite compliance. */
static bool check_stability(const Orthotropy *constants, Error *error)
{
    const Vec3 nu = constants->poisson;
    if (nu.x * reciprocal_ratios(constants).x < 1.0 && compliance_determinant(constants) > 0.0) {
        return true;
    }
    const Vec3 e = constants->young;
    return BS_FAIL(error, BS_BAD_INPUT,
                   "material.poisson is [%g, %g, %g], with which some strain would release energy "
                   "(the constants are not positive definite); give smaller ratios, well under "
                   "[%.3g, %.3g, %.3g] for these moduli, in the order nu_xy, nu_xz, nu_yz",
                   nu.x, nu.y, nu.z, sqrt(e.x / e.y), sqrt(e.x / e.z), sqrt(e.y / e.z));
}

/* `wood` supplies what was left out, and may be NULL. */
static bool complete_orthotropic(Material *material, const Orthotropy *wood, Error *error)
{
    Orthotropy *constants = &material->orthotropy;
    if (!is_given(constants->poisson)) {
        constants->poisson =
            wood && isnan(material->poisson) ? wood->poisson : all_three(material->poisson);
    }
    if (wood && !is_given(constants->shear)) {
        constants->shear = moduli_from(wood->shear, constants->young.x);
    }
    if (!is_given(constants->shear) || !is_given(constants->poisson)) {
        const bool shear = !is_given(constants->shear);
        return BS_FAIL(error, BS_BAD_INPUT,
                       "material.%s is missing; with three values of young, give %s too, or the "
                       "name of a wood such as spruce",
                       shear ? "shear" : "poisson",
                       shear ? "[Gxy, Gxz, Gyz]" : "[nu_xy, nu_xz, nu_yz]");
    }
    material->young = constants->young.x;
    material->poisson = constants->poisson.x;
    material->shear = constants->shear;
    return check_stability(constants, error);
}

static bool complete_isotropic(Material *material, const Constants *known, Error *error)
{
    const Orthotropy *constants = &material->orthotropy;
    if (is_given(constants->shear) || is_given(constants->poisson)) {
        const bool shear = is_given(constants->shear);
        return BS_FAIL(error, BS_BAD_INPUT,
                       "material.%s has three values, but a material with one Young's modulus is "
                       "isotropic; give young as [Ex, Ey, Ez], or %s",
                       shear ? "shear" : "poisson", shear ? "leave shear out" : "one poisson");
    }
    bs_default(&material->young, known->young);
    bs_default(&material->poisson, known->poisson);
    material->shear = all_three(0.5 * material->young / (1.0 + material->poisson));
    return true;
}

bool bs_material_complete(Material *material, const char *usual, Error *error)
{
    Vec3 *moduli = &material->orthotropy.young;
    const bool has_young = !isnan(material->young) || is_given(*moduli);
    if (material->name == BS_UNSET && !has_young && isnan(material->density)) {
        material->name = bs_choice_index(bs_material_names, usual);
    }
    const Constants *known = material->name == BS_UNSET ? &unnamed : &materials[material->name];
    bs_default(&material->density, known->density);
    bs_default(&material->loss_factor, known->loss_factor);
    bs_default(&material->strain_limit, known->strain_limit);
    if (material->name == BS_UNSET && (!has_young || isnan(material->density))) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "material.%s is missing; give young and density, or a name such as steel",
                       has_young ? "density" : "young");
    }
    const Orthotropy *wood = wood_ratios(material->name);
    if (wood && !has_young) {
        *moduli = moduli_from(wood->young, known->young);
    }
    return is_given(*moduli) ? complete_orthotropic(material, wood, error)
                             : complete_isotropic(material, known, error);
}

Material bs_material_named(size_t index)
{
    const Vec3 none = all_three(NAN);
    Material material = {(int)index, NAN, NAN, NAN, NAN, NAN, none, {none, none, none}};
    Error ignored;
    bs_material_complete(&material, bs_material_names[index].name, &ignored);
    return material;
}

bool bs_material_is_isotropic(const Material *material)
{
    return !(material->orthotropy.young.x > 0.0);
}

static Orthotropy nine_constants(const Material *material, double most_poisson)
{
    if (!bs_material_is_isotropic(material)) {
        return material->orthotropy;
    }
    const double nu = fmin(material->poisson, most_poisson);
    return (Orthotropy){all_three(material->young), all_three(0.5 * material->young / (1.0 + nu)),
                        all_three(nu)};
}

void bs_material_elasticity(const Material *material, double c[6][6])
{
    const Orthotropy constants = nine_constants(material, 0.499);
    const Vec3 nu = constants.poisson;
    const Vec3 back = reciprocal_ratios(&constants);
    const Vec3 e = bs_scale(1.0 / compliance_determinant(&constants), constants.young);
    memset(c, 0, 6 * sizeof *c);
    c[0][0] = e.x * (1.0 - nu.z * back.z);
    c[1][1] = e.y * (1.0 - nu.y * back.y);
    c[2][2] = e.z * (1.0 - nu.x * back.x);
    c[0][1] = c[1][0] = e.y * (nu.x + nu.y * back.z);
    c[0][2] = c[2][0] = e.z * (nu.y + nu.x * nu.z);
    c[1][2] = c[2][1] = e.z * (nu.z + nu.y * back.x);
    c[3][3] = constants.shear.z;
    c[4][4] = constants.shear.y;
    c[5][5] = constants.shear.x;
}

void bs_material_plane_stress(const Material *material, double q[3][3])
{
    const Orthotropy constants = nine_constants(material, 0.5);
    const double nu = constants.poisson.x;
    const double determinant = 1.0 - nu * reciprocal_ratios(&constants).x;
    memset(q, 0, 3 * sizeof *q);
    q[0][0] = constants.young.x / determinant;
    q[1][1] = constants.young.y / determinant;
    q[0][1] = q[1][0] = nu * q[1][1];
    q[2][2] = constants.shear.x;
}

double bs_material_rigidity(const Material *material, double thickness)
{
    if (bs_material_is_isotropic(material)) {
        return material->young * pow(thickness, 3) /
               (12.0 * (1.0 - material->poisson * material->poisson));
    }
    double q[3][3];
    bs_material_plane_stress(material, q);
    return sqrt(q[0][0] * q[1][1]) * pow(thickness, 3) / 12.0;
}

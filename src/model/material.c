#include "model/material.h"

#include <math.h>

/* Typical handbook figures; real samples vary by 10% or more, and loss factors by several times.
 * Name, alias, help; Young's modulus, Poisson's ratio, density, loss factor, strain limit. */
#define MATERIALS(X)                                                                               \
    X("steel", NULL, "Music wire, plates, glockenspiel bars.", 207e9, 0.29, 7800, 2e-4, 0.011)     \
    X("bronze", NULL, "Cymbals, gongs and bells.", 104e9, 0.34, 8700, 3e-4, 0.005)                 \
    X("brass", NULL, "Tubular bells and bowls.", 104e9, 0.34, 8500, 5e-4, 0.004)                   \
    X("aluminium", "aluminum", "Vibraphone bars.", 69e9, 0.33, 2700, 1e-4, 0.004)                  \
    X("titanium", NULL, "Light and ringing.", 114e9, 0.34, 4430, 2e-4, 0.008)                      \
    X("glass", NULL, "Goblets and bowls.", 69e9, 0.22, 2500, 1e-3, 0.001)                          \
    X("rosewood", NULL, "Marimba bars; along the grain.", 21.3e9, 0.35, 1015, 4.5e-3, 0.007)       \
    X("padauk", NULL, "Xylophone bars; along the grain.", 13.1e9, 0.35, 760, 4.8e-3, 0.007)        \
    X("spruce", NULL, "Soundboards; along the grain.", 11e9, 0.37, 420, 8e-3, 0.006)               \
    X("maple", NULL, "Blocks and shells; along the grain.", 12.6e9, 0.4, 710, 1e-2, 0.008)         \
    X("mylar", NULL, "Drum heads.", 3.5e9, 0.38, 1390, 2e-2, 0.03)                                 \
    X("nylon", NULL, "A string at pitch.", 5e9, 0.4, 1140, 4e-2, 0.08)                             \
    X("gut", NULL, "A string at pitch.", 6e9, 0.4, 1320, 4e-2, 0.06)

#define NAME(name, alias, help, ...) {name, alias, help},
#define CONSTANTS(name, alias, help, ...) {BS_UNSET, __VA_ARGS__},

const Choice bs_material_names[] = {MATERIALS(NAME){0}};
static const Material materials[] = {MATERIALS(CONSTANTS)};

/* What a material given by its constants alone is assumed to have. */
static const Material unnamed = {BS_UNSET, NAN, 0.3, NAN, 5e-4, 0.02};

const Param bs_material_params[] = {
    {BS_KEY(Material, name, BS_CHOICE), .choices = bs_material_names,
     .help = "Supplies the constants left out."},
    {BS_QUANTITY(Material, young, BS_PASCAL, 1e3, 2e12), .help = "Young's modulus."},
    {BS_QUANTITY(Material, poisson, BS_PLAIN, -0.9, 0.5), .help = "Poisson's ratio."},
    {BS_QUANTITY(Material, density, BS_KILOGRAM_PER_CUBIC_METRE, 1, 1e5), .help = "Density."},
    {BS_QUANTITY(Material, loss_factor, BS_PLAIN, 0, 0.2),
     .help = "Internal friction, which sets the default damping: T60 = 2.2 / (loss_factor * hz)."},
    {BS_QUANTITY(Material, strain_limit, BS_PLAIN, 1e-6, 10),
     .help = "The stretch it can bear; a render that passes it warns."},
    {0},
};

Material bs_material_named(size_t index)
{
    Material material = materials[index];
    material.name = (int)index;
    return material;
}

bool bs_material_complete(Material *material, const char *usual, Error *error)
{
    if (material->name == BS_UNSET && isnan(material->young) && isnan(material->density)) {
        material->name = bs_choice_index(bs_material_names, usual);
    }
    const Material *known = material->name == BS_UNSET ? &unnamed : &materials[material->name];
    bs_default(&material->young, known->young);
    bs_default(&material->poisson, known->poisson);
    bs_default(&material->density, known->density);
    bs_default(&material->loss_factor, known->loss_factor);
    bs_default(&material->strain_limit, known->strain_limit);
    if (isnan(material->young) || isnan(material->density)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "material.%s is missing; give young and density, or a name such as steel",
                       isnan(material->young) ? "young" : "density");
    }
    return true;
}

double bs_material_rigidity(const Material *material, double thickness)
{
    return material->young * pow(thickness, 3) /
           (12.0 * (1.0 - material->poisson * material->poisson));
}

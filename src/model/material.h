/* Isotropic materials, and typical values for the named ones. */
#ifndef BS_MODEL_MATERIAL_H
#define BS_MODEL_MATERIAL_H

#include "base/table.h"

typedef struct {
    int name;     /* index into bs_material_names, or BS_UNSET */
    double young; /* Pa */
    double poisson;
    double density;      /* kg/m^3 */
    double loss_factor;  /* sets the default damping */
    double strain_limit; /* the stretch at which it yields or breaks */
} Material;

extern const Choice bs_material_names[];
extern const Param bs_material_params[];

/* The Param of a `material` key held in `Type`. */
#define BS_MATERIAL_PARAM(Type)                                                                    \
    {                                                                                              \
        .key = "material", .kind = BS_OBJECT, .offset = offsetof(Type, material),                  \
        .members = bs_material_params, .shorthand = "name",                                        \
        .help = "A material's name, its constants, or a name with some constants changed."         \
    }

Material bs_material_named(size_t index);

/* Fills what a preset left out from the named material, or from the one called `usual` if it gave
 * nothing at all. The error starts with the key's path from "material". */
bool bs_material_complete(Material *material, const char *usual, Error *error);

/* Plate bending stiffness D, N m. */
double bs_material_rigidity(const Material *material, double thickness);

#endif

/* Isotropic and orthotropic materials, and typical values for the named ones. An orthotropic
 * material's axes are its part's, with the grain along x. */
#ifndef BS_MODEL_MATERIAL_H
#define BS_MODEL_MATERIAL_H

#include "base/table.h"
#include "base/vec3.h"

/* The nine engineering constants. nu_ij is -strain_j / strain_i under a stress along i. */
typedef struct {
    Vec3 young;   /* Ex, Ey, Ez in Pa */
    Vec3 shear;   /* Gxy, Gxz, Gyz in Pa */
    Vec3 poisson; /* nu_xy, nu_xz, nu_yz */
} Orthotropy;

typedef struct {
    int name;              /* index into bs_material_names, or BS_UNSET */
    double young;          /* Pa, along x */
    double poisson;        /* nu_xy */
    double density;        /* kg/m^3 */
    double loss_factor;    /* sets the default damping */
    double strain_limit;   /* the stretch at which it yields or breaks */
    Vec3 shear;            /* Gxy, Gxz, Gyz in Pa, of any complete material */
    Orthotropy orthotropy; /* left out of an isotropic material */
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

/* The complete material of that name. */
Material bs_material_named(size_t index);

/* Fills what a preset left out from the named material, or from the one called `usual` if it gave
 * nothing at all, and checks the constants. The error starts with the key's path from
 * "material". */
bool bs_material_complete(Material *material, const char *usual, Error *error);

bool bs_material_is_isotropic(const Material *material);

/* Stress = c strain, in the order xx, yy, zz, yz, xz, xy, with engineering shear strains. An
 * incompressible material is given a Poisson's ratio of 0.499, so that c is finite. */
void bs_material_elasticity(const Material *material, double c[6][6]);

/* The same where there is no stress along z, in the order xx, yy, xy. */
void bs_material_plane_stress(const Material *material, double q[3][3]);

/* Plate bending stiffness D in N m. If it depends on direction, this is sqrt(Dx Dy): the isotropic
 * plate with that stiffness has about as many modes below any frequency. */
double bs_material_rigidity(const Material *material, double thickness);

#endif

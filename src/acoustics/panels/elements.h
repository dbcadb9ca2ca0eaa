/* Linear elements for mu and sigma on an air mesh, and the quadrature that integrates them: the
 * rule of the three mid-sides, which is exact for quadratics and whose points, the sites, are
 * shared between faces. sigma is continuous except at creases. Positions are taken from the centre.
 */
#ifndef BS_ACOUSTICS_PANELS_ELEMENTS_H
#define BS_ACOUSTICS_PANELS_ELEMENTS_H

#include "acoustics/air_mesh/air_mesh.h"
#include "acoustics/panels/face.h"

typedef struct {
    Face face;
    JumpTerm *terms; /* with the unknowns as they are numbered here */
    size_t term_count;
    size_t sites[3];  /* opposite each corner */
    size_t fluxes[3]; /* sigma's unknowns at the corners; BS_NONE on a sheet */
    size_t shell;     /* the first element of its connected piece of a solid; BS_NONE on a sheet */
    bool moves;
} PanelElement;

typedef struct {
    float x, y, z;
} FloatVec3;

/* An unknown's weight at a site, m^2 times what is integrated. A scalar is in x. */
typedef struct {
    uint32_t unknown, site;
    FloatVec3 value;
} SiteWeight;

/* A sparse matrix, in both orders. Each list of starts ends with the count. */
typedef struct {
    SiteWeight *by_unknown, *by_site;
    size_t *unknown_starts, *site_starts;
} SiteWeights;

/* Unknowns and sites are numbered along the longest axis, so the weights form a band. */
typedef struct {
    PanelElement *items;
    FloatVec3 *sites;
    size_t count, site_count, jump_count, flux_count;
    SiteWeights curls, normals; /* of n x grad mu and of mu n */
    SiteWeights fluxes;         /* of sigma */
    Vec3 centre;
    double spacing;
    double core; /* the distance within which the quadrature's 1 / r is brought down to 0, m */
} PanelElements;

bool bs_panel_elements_create(PanelElements *elements, const AirMesh *mesh, Arena *arena,
                              Error *error);

static inline Vec3 bs_widen(FloatVec3 a)
{
    return (Vec3){a.x, a.y, a.z};
}

static inline bool bs_element_is_solid(const PanelElement *element)
{
    return element->shell != BS_NONE;
}

static inline Vec3 bs_term_gradient(const Face *face, const JumpTerm *term)
{
    return bs_add_scaled(bs_add_scaled(bs_scale(term->values[0], face->gradients[0]),
                                       term->values[1], face->gradients[1]),
                         term->values[2], face->gradients[2]);
}

#endif

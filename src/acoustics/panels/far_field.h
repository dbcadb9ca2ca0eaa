/* Far fields, F(s) = integral of (sigma + i k mu s . n) exp(i k s . y), in directions s that
 * integrate |F|^2 over the sphere. They lie on Gauss's rings round the surfaces' longest axis, each
 * with as many as the surfaces' width needs, so a slender body has few. See boundary.h. */
#ifndef BS_ACOUSTICS_PANELS_FAR_FIELD_H
#define BS_ACOUSTICS_PANELS_FAR_FIELD_H

#include "acoustics/bem/boundary.h"
#include "acoustics/panels/elements.h"

size_t bs_panels_far_size(const PanelElements *elements, double reach);

bool bs_panels_far_fields(const PanelElements *elements, double reach, const BoundaryField *fields,
                          size_t count, double complex *amplitudes, Error *error);

#endif

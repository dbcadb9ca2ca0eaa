#include "model/contact.h"

Contact bs_contact_create(const Patch *patch, Vec3 closing, double gap, ContactLaw law,
                          Arena *arena)
{
    const Vec3 along = bs_normal_to(closing);
    return (Contact){.ports = {bs_port_along(patch, closing, arena),
                               bs_port_along(patch, along, arena),
                               bs_port_along(patch, bs_cross(closing, along), arena)},
                     .gap = gap,
                     .law = law};
}

void bs_contact_friction(const double yields[4], const double slip[2], double limit,
                         double friction[2])
{
    const double determinant = yields[0] * yields[3] - yields[1] * yields[2];
    friction[0] = (yields[3] * slip[0] - yields[1] * slip[1]) / determinant;
    friction[1] = (yields[0] * slip[1] - yields[2] * slip[0]) / determinant;
    if (hypot(friction[0], friction[1]) > limit) {
        friction[0] = limit * slip[0] / hypot(slip[0], slip[1]);
        friction[1] = limit * slip[1] / hypot(slip[0], slip[1]);
    }
}

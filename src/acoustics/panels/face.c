#include "acoustics/panels/face.h"

Face bs_face_make(Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 twice_area = bs_cross(bs_sub(b, a), bs_sub(c, a));
    Face face = {.corners = {a, b, c},
                 .normal = bs_unit(twice_area),
                 .centre = bs_scale(1.0 / 3.0, bs_add(a, bs_add(b, c))),
                 .area = 0.5 * bs_length(twice_area)};
    for (size_t i = 0; i < 3; i++) {
        const Vec3 side = bs_sub(face.corners[(i + 2) % 3], face.corners[(i + 1) % 3]);
        face.lengths[i] = bs_length(side);
        face.tangents[i] = bs_unit(side);
        face.outwards[i] = bs_cross(face.tangents[i], face.normal);
        if (face.area > 0.0) {
            face.gradients[i] = bs_scale(-0.5 * face.lengths[i] / face.area, face.outwards[i]);
        }
        face.radius = fmax(face.radius, bs_length(bs_sub(face.corners[i], face.centre)));
    }
    return face;
}

/* Van Oosterom and Strackee's formula, from the vectors to the corners and their lengths. */
static double solid_angle(const Face *face, const Vec3 to[3], const double r[3], double height)
{
    return 2.0 * atan2(2.0 * face->area * height, r[0] * r[1] * r[2] + bs_dot(to[0], to[1]) * r[2] +
                                                      bs_dot(to[1], to[2]) * r[0] +
                                                      bs_dot(to[2], to[0]) * r[1]);
}

FacePotentials bs_face_potentials(const Face *face, Vec3 point)
{
    Vec3 to[3];
    double r[3];
    for (size_t i = 0; i < 3; i++) {
        to[i] = bs_sub(face->corners[i], point);
        r[i] = bs_length(to[i]);
    }
    const double height = -bs_dot(to[0], face->normal);
    const double angle = solid_angle(face, to, r, height);

    /* The integrals of 1 / r, and of the offset from the point's foot over r and over r^3. */
    double plain = -height * angle;
    Vec3 moment = {0};
    Vec3 steep_moment = {0};
    for (size_t i = 0; i < 3; i++) {
        const size_t from = (i + 1) % 3, until = (i + 2) % 3;
        const double length = face->lengths[i], sum = r[from] + r[until];
        const double gap = sum - length > 1e-15 * sum ? sum - length : 1e-15 * sum + 1e-300;
        const double along = log((sum + length + 1e-300) / gap);
        const double across = bs_dot(to[from], face->outwards[i]);
        const double start = bs_dot(to[from], face->tangents[i]);
        const double ends = (start + length) * r[until] - start * r[from];
        plain += across * along;
        moment = bs_add_scaled(moment, 0.5 * ((across * across + height * height) * along + ends),
                               face->outwards[i]);
        steep_moment = bs_add_scaled(steep_moment, -along, face->outwards[i]);
    }

    FacePotentials potentials;
    for (size_t i = 0; i < 3; i++) {
        const Vec3 gradient = face->gradients[i];
        const double at_foot = 1.0 - bs_dot(gradient, to[i]);
        potentials.single_layer[i] = (at_foot * plain + bs_dot(gradient, moment)) * (0.25 / M_PI);
        potentials.double_layer[i] =
            (at_foot * angle + height * bs_dot(gradient, steep_moment)) * (0.25 / M_PI);
    }
    return potentials;
}

double bs_face_cast(const Face *face, Vec3 origin, Vec3 direction)
{
    const double approach = bs_dot(direction, face->normal);
    const double distance =
        approach == 0.0 ? 0.0 : bs_dot(bs_sub(face->centre, origin), face->normal) / approach;
    if (distance <= 0.0) {
        return HUGE_VAL;
    }
    const Vec3 hit = bs_add_scaled(origin, distance, direction);
    for (size_t i = 0; i < 3; i++) {
        if (1.0 + bs_dot(face->gradients[i], bs_sub(hit, face->corners[i])) < -1e-9) {
            return HUGE_VAL;
        }
    }
    return distance;
}

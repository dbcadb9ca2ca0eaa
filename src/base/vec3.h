/* Vectors in three dimensions, passed by value. */
#ifndef BS_BASE_VEC3_H
#define BS_BASE_VEC3_H

#include <math.h>
#include <stddef.h>

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 bs_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 bs_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 bs_scale(double factor, Vec3 a)
{
    return (Vec3){factor * a.x, factor * a.y, factor * a.z};
}

/* a + factor * b */
static inline Vec3 bs_add_scaled(Vec3 a, double factor, Vec3 b)
{
    return bs_add(a, bs_scale(factor, b));
}

static inline double bs_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 bs_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double bs_length(Vec3 a)
{
    return sqrt(bs_dot(a, a));
}

/* The zero vector stays zero. */
static inline Vec3 bs_unit(Vec3 a)
{
    const double length = bs_length(a);
    return length > 0.0 ? (Vec3){a.x / length, a.y / length, a.z / length} : a;
}

/* What is left of `a` without its part along a unit vector. */
static inline Vec3 bs_across(Vec3 a, Vec3 unit)
{
    return bs_add_scaled(a, -bs_dot(a, unit), unit);
}

/* `a`, shortened to `most` if it is longer. */
static inline Vec3 bs_limit(Vec3 a, double most)
{
    return bs_dot(a, a) > most * most ? bs_scale(most / bs_length(a), a) : a;
}

/* What a turn about a vector, by its length in radians, adds to `a`: Rodrigues' formula without
 * cancellation. */
static inline Vec3 bs_turn_change(Vec3 a, Vec3 turn)
{
    const Vec3 axis = bs_unit(turn);
    const Vec3 side = bs_cross(axis, a);
    const double half = sin(bs_length(turn) / 2.0);
    return bs_add_scaled(bs_scale(sin(bs_length(turn)), side), 2.0 * half * half,
                         bs_cross(axis, side));
}

/* Some unit vector at right angles to a unit vector: the one nearest to +z, or else +x. */
static inline Vec3 bs_normal_to(Vec3 unit)
{
    return bs_unit(
        bs_across(fabs(unit.z) < 0.9 ? (Vec3){0.0, 0.0, 1.0} : (Vec3){1.0, 0.0, 0.0}, unit));
}

/* Rises from 0 to 1 as x does, level at both ends and constant beyond them. */
static inline double bs_ease(double x)
{
    x = fmax(0.0, fmin(x, 1.0));
    return x * x * (3.0 - 2.0 * x);
}

/* Coordinate 0, 1 or 2. */
static inline double bs_component(Vec3 a, size_t axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/* The unit vector along coordinate 0, 1 or 2. */
static inline Vec3 bs_axis(size_t axis)
{
    return (Vec3){axis == 0, axis == 1, axis == 2};
}

#endif

/* The surfaces that the air meets, as Galerkin boundary elements for the Helmholtz equation.
 *
 * Time goes as exp(i omega t), so a delay turns a value clockwise, and k = omega / c. The unknown
 * mu is the jump in pressure across the surfaces, over the air's density and per unit of
 * acceleration. A shape of motion is a real source vector (b, sigma): b is the sheets' motion along
 * their normals, integrated against the elements, and sigma is that of the solids' faces. Then
 *
 *     N(k) mu = b + R(k) sigma,        pi = R(k)' mu + V(k) sigma
 *
 * and (mu, pi) is the shape's solution. The complex added mass between two shapes is the air's
 * density times the source of one, dotted with the solution of the other. Its real part is a mass,
 * and -omega times its imaginary part is a radiation resistance.
 *
 * N is the hypersingular operator in Maue's form, positive at low frequency. N and V are complex
 * and symmetric. All three are smooth in k and conjugate at -k, and on sheets N has no slope at
 * k = 0. N is singular only where the air itself resonates, which is at k = 0 if some of it is
 * sealed. The inside of a solid may leave damped poles, which no shape drives.
 *
 * A boundary falls into blocks that do not couple: the harmonics round an axis, or else one. */
#ifndef BS_ACOUSTICS_BEM_BOUNDARY_H
#define BS_ACOUSTICS_BEM_BOUNDARY_H

#include "base/arena.h"
#include "base/complex_number.h"
#include "base/vec3.h"

typedef struct {
    size_t size, solid_size; /* of mu and of sigma */
    /* 2 if it stands for a field that goes as cos(n theta), and for its twin as sin(n theta);
     * otherwise 1. Every integral is over the whole surface, for one of them. */
    size_t phases;
} BoundaryBlock;

/* Whole and column-major. `coupling`, R, has a row for each mu. */
typedef struct {
    float complex *hypersingular, *coupling, *single_layer;
} BlockMatrices;

/* A shape and the mu that goes with it. */
typedef struct {
    size_t block;
    double wavenumber;
    const float *source; /* NULL if no surface moves */
    const float complex *jump;
} BoundaryField;

/* The integrals of |mu|^2 and of its gradient's square over the surfaces. */
typedef struct {
    double square, slope;
} JumpIntegrals;

typedef struct Boundary Boundary;

typedef struct {
    /* Fills the matrices of each block whose `hypersingular` is not NULL. The wavenumber is 0, or
     * that of a sample; samples come in rising order, and some may be left out. */
    bool (*assemble)(Boundary *boundary, double wavenumber, const BlockMatrices *blocks,
                     Error *error);
    /* The pressure at a point, Pa per unit of acceleration, for each field and each of its phases.
     * The point may lie very near a surface. */
    bool (*receive)(const Boundary *boundary, Vec3 point, const BoundaryField *fields, size_t count,
                    double complex (*pressures)[2], Error *error);
    /* The length of a block's far fields, for wavenumbers up to `reach`. */
    size_t (*far_size)(const Boundary *boundary, size_t block, double reach);
    /* The fields' amplitudes in a set of directions that depends on `reach` alone, one field after
     * another. All are of one block. They are weighted so that the sum of their squares is minus
     * the imaginary part of the added mass, kg, and their phases are taken from `centre`. */
    bool (*far_fields)(const Boundary *boundary, double reach, const BoundaryField *fields,
                       size_t count, double complex *amplitudes, Error *error);
    JumpIntegrals (*integrate)(const Boundary *boundary, size_t block, const float complex *jump);
    /* Whether a pole's (mu, pi) is a mode of a solid's inside. NULL if there are no solids. */
    bool (*lies_in_solid)(const Boundary *boundary, const float complex *vector);
} BoundaryMethods;

struct Boundary {
    const BoundaryMethods *methods;
    Arena arena; /* holds all of it */
    const BoundaryBlock *blocks;
    size_t block_count;
    Vec3 centre;
    double diameter;
    double step;      /* rad/m; sample i is at (i + 1/2) step */
    double top;       /* the highest wavenumber in the air that it serves, rad/m */
    double resolved;  /* and the highest along a moving surface whose added mass it gives */
    double shortfall; /* the share of that mass which it lacks there; it goes as the cube */
    /* Whether a shape of shorter waves than that is still heard truly, away from the surface. */
    bool hears_short_waves;
    bool open; /* whether no surface faces another, so that the air has no resonances */
};

/* How far a boundary is to reach. Its cost sets a limit too. */
typedef struct {
    double top;    /* rad/m */
    double effort; /* 1 at normal quality; it scales the limit on cost */
} BoundaryReach;

static inline size_t bs_block_length(const BoundaryBlock *block)
{
    return block->size + block->solid_size;
}

static inline void bs_boundary_destroy(Boundary *boundary)
{
    if (boundary) {
        Arena arena = boundary->arena;
        bs_arena_free(&arena);
    }
}

#endif

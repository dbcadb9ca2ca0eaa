/* Element blocks: the finite elements of one type, and all that the solver knows about a type.
 *
 * A type is a potential energy V(u) of the displacements u of a few nodes, with its force -dV/du
 * and its tangent stiffness. Statics, modes and both forms of leapfrog need nothing else.
 * src/model/elements has the types, and docs/architecture.md the recipe for a new one. */
#ifndef BS_MODEL_ELEMENT_H
#define BS_MODEL_ELEMENT_H

#include "base/arena.h"
#include "base/vec3.h"

typedef struct BeadSystem BeadSystem;

enum { BS_MAX_ELEMENT_NODES = 12 };

/* A scalar measure of deformation, such as an elongation or an angle, with its gradient. */
typedef struct {
    double value;
    size_t count;
    size_t nodes[4];
    Vec3 gradient[4];
} Strain;

/* A stiffness matrix that is being assembled. */
typedef struct Tangent Tangent;
struct Tangent {
    /* Adds `factor` times the outer product of the two gradients. */
    void (*add)(const Tangent *tangent, const Strain *a, const Strain *b, double factor);
    /* Adds a 3 x 3 block, given by its rows, and between two different nodes its transpose too. */
    void (*add_block)(const Tangent *tangent, size_t row, size_t column, const Vec3 rows[3]);
};

/* A line between two nodes, whose stretch is reported and compared with the material's limit. */
typedef struct {
    size_t ends[2];
    double rest_length; /* m, without tension */
} Link;

/* An element is a struct that starts with `size_t nodes[arity]`. Its other members must not depend
 * on where its part is placed or how it is turned, and must hold no index.
 *
 * Fields have one vector for each node of the system. `forces` is added to, and may be NULL. Energy
 * is counted from the rest positions, less its linear term, so that tension at rest costs no
 * precision. That term is the work of `load`. Only `energy` and `tangent` are required. */
typedef struct {
    size_t size;  /* of an element, bytes */
    size_t arity; /* up to BS_MAX_ELEMENT_NODES */
    /* The time of one element's step in the vector stepper, where a spring's is 1. */
    double cost;

    /* Returns the energy, J, and adds the forces. */
    double (*energy)(const BeadSystem *system, const void *element, const Vec3 *displacement,
                     Vec3 *forces);
    /* Adds the second derivative of the energy. */
    void (*tangent)(const BeadSystem *system, const void *element, const Vec3 *displacement,
                    const Tangent *tangent);

    /* Adds the forces at rest, and returns the force, N, below which they are rounding error. */
    double (*load)(const BeadSystem *system, const void *element, Vec3 *load);

    /* Twice the energy, J, at a strain of 1, for an element that stiffens as it is strained. The
     * step plan bounds that stiffening from the sum. */
    double (*strain_capacity)(const BeadSystem *system, const void *element);

    bool slender; /* whether it is a length of a rod, which the air slips round */

    size_t link_count; /* of each element */
    Link (*link)(const void *element, size_t index);

    /* Set only by the triangles and edges of sheets, which the vector stepper lays on lattices.
     * Their `energy` is that of stretching. Bending is kept apart because it is slower, and a
     * multirate step applies its forces less often, multiplied by `gain`. */
    bool sheet;
    double (*bending)(const BeadSystem *system, const void *element, const Vec3 *displacement,
                      double gain, Vec3 *forces);
    /* Writes the nodes beyond its own that its bending moves, and returns their number. */
    size_t (*neighbours)(const BeadSystem *system, const void *element, size_t *nodes);
} ElementType;

typedef struct {
    const ElementType *type;
    size_t count;
    void *elements;
} ElementBlock;

static inline void *bs_element_at(ElementBlock block, size_t index)
{
    return (char *)block.elements + index * block.type->size;
}

/* Writes every node that an element moves, and returns their number. */
static inline size_t bs_element_nodes(const BeadSystem *system, const ElementType *type,
                                      const void *element, size_t nodes[BS_MAX_ELEMENT_NODES])
{
    for (size_t k = 0; k < type->arity; k++) {
        nodes[k] = ((const size_t *)element)[k];
    }
    return type->arity +
           (type->neighbours ? type->neighbours(system, element, nodes + type->arity) : 0);
}

#endif

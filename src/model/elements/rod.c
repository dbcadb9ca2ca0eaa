#include "model/elements/rod.h"

#include "base/lapack.h"

#include <string.h>

enum { ALL_STRAINS = 2 * BS_ROD_STRAINS };

/* The chord and the directors, or a change in them, or the energy's gradient with respect to them.
 */
typedef struct {
    Vec3 at[BS_ROD_VECTORS];
} Vectors;

/* The strains, or the stresses that do work on them. */
typedef struct {
    double at[ALL_STRAINS];
} Strains;

static Vectors vectors_of(const RodElement *rod, const Vec3 beads[BS_ROD_NODES])
{
    Vectors vectors = {0};
    Vec3 places[2];
    for (size_t end = 0; end < 2; end++) {
        const Vec3 *section = beads + end * BS_SECTION_BEADS;
        Vec3 *directors = &vectors.at[BS_ROD_A1 + 2 * end];
        places[end] = section[0];
        for (size_t c = 0; c < BS_ROD_CORNERS; c++) {
            const Vec3 quarter = bs_scale(0.25, bs_sub(section[1 + c], section[0]));
            places[end] = bs_add_scaled(places[end], rod->corner_share[end], quarter);
            directors[0] = bs_add_scaled(directors[0], bs_rod_corner_signs[c][0], quarter);
            directors[1] = bs_add_scaled(directors[1], bs_rod_corner_signs[c][1], quarter);
        }
    }
    vectors.at[BS_ROD_CHORD] = bs_sub(places[1], places[0]);
    return vectors;
}

/* The transpose of that, for one of the element's nodes. */
static Vec3 gradient_at(const RodElement *rod, const Vectors *gradient, size_t node)
{
    const size_t end = node / BS_SECTION_BEADS;
    const size_t bead = node % BS_SECTION_BEADS;
    const Vec3 along = bs_scale(end ? 1.0 : -1.0, gradient->at[BS_ROD_CHORD]);
    if (bead == 0) {
        return bs_scale(1.0 - rod->corner_share[end], along);
    }
    Vec3 sum = bs_scale(rod->corner_share[end], along);
    for (size_t d = 0; d < 2; d++) {
        sum = bs_add_scaled(sum, bs_rod_corner_signs[bead - 1][d],
                            gradient->at[BS_ROD_A1 + 2 * end + d]);
    }
    return bs_scale(0.25, sum);
}

static Vectors rest_of(const BeadSystem *system, const RodElement *rod)
{
    Vec3 beads[BS_ROD_NODES];
    for (size_t n = 0; n < BS_ROD_NODES; n++) {
        beads[n] = bs_span(system, rod->nodes[0], rod->nodes[n]);
    }
    return vectors_of(rod, beads);
}

void bs_rod_rest_vectors(const BeadSystem *system, const RodElement *rod,
                         Vec3 vectors[BS_ROD_VECTORS])
{
    memcpy(vectors, rest_of(system, rod).at, sizeof(Vectors));
}

static Vectors moved_by(Vectors vectors, double factor, const Vectors *change)
{
    for (size_t v = 0; v < BS_ROD_VECTORS; v++) {
        vectors.at[v] = bs_add_scaled(vectors.at[v], factor, change->at[v]);
    }
    return vectors;
}

/* The strains' derivative along `change`. They are quadratic, so at the middle of a change this is
 * their whole change, and it is found without cancellation. */
static Strains strain_rates(const RodElement *rod, const Vectors *state, const Vectors *change)
{
    Strains rates = {0};
    for (size_t p = 0; p < BS_COUNT_OF(bs_rod_products); p++) {
        const RodProduct term = bs_rod_products[p];
        rates.at[term.strain] += term.sign * (bs_dot(state->at[term.left], change->at[term.right]) +
                                              bs_dot(change->at[term.left], state->at[term.right]));
    }
    for (size_t c = 0; c < BS_ROD_COUPLINGS; c++) {
        rates.at[bs_rod_couplings[c][0]] -= rod->coupling[c] * rates.at[bs_rod_couplings[c][1]];
    }
    return rates;
}

static Strains stresses_of(const RodElement *rod, const Strains *strains)
{
    Strains stresses = {0};
    for (size_t i = 0; i < BS_ROD_STRAINS; i++) {
        for (size_t j = 0; j < BS_ROD_STRAINS; j++) {
            stresses.at[i] += rod->stiffness[i][j] * strains->at[j];
        }
        stresses.at[BS_ROD_STRAINS + i] =
            rod->section_stiffness[i % 3] * strains->at[BS_ROD_STRAINS + i];
    }
    return stresses;
}

/* The transpose of strain_rates. */
static Vectors gradient_of(const RodElement *rod, const Vectors *state, Strains stresses)
{
    for (size_t c = 0; c < BS_ROD_COUPLINGS; c++) {
        stresses.at[bs_rod_couplings[c][1]] -=
            rod->coupling[c] * stresses.at[bs_rod_couplings[c][0]];
    }
    Vectors gradient = {0};
    for (size_t p = 0; p < BS_COUNT_OF(bs_rod_products); p++) {
        const RodProduct term = bs_rod_products[p];
        const double stress = term.sign * stresses.at[term.strain];
        Vec3 *sums = gradient.at;
        sums[term.left] = bs_add_scaled(sums[term.left], stress, state->at[term.right]);
        sums[term.right] = bs_add_scaled(sums[term.right], stress, state->at[term.left]);
    }
    return gradient;
}

/* The energy of the springs that keep the beads in their pattern. It adds its gradient. */
static double pattern_energy(const RodElement *rod, const Vec3 beads[BS_ROD_NODES],
                             Vec3 gradient[BS_ROD_NODES])
{
    static const double weights[2][BS_SECTION_BEADS] = {{-1.0, 0.25, 0.25, 0.25, 0.25},
                                                        {0.0, 0.25, -0.25, 0.25, -0.25}};
    const double stiffnesses[2] = {rod->centre_stiffness, rod->warp_stiffness};
    double energy = 0.0;
    for (size_t first = 0; first < BS_ROD_NODES; first += BS_SECTION_BEADS) {
        for (size_t k = 0; k < 2; k++) {
            Vec3 sum = {0};
            for (size_t b = 0; b < BS_SECTION_BEADS; b++) {
                sum = bs_add_scaled(sum, weights[k][b], bs_sub(beads[first + b], beads[first]));
            }
            for (size_t b = 0; b < BS_SECTION_BEADS; b++) {
                gradient[first + b] =
                    bs_add_scaled(gradient[first + b], stiffnesses[k] * weights[k][b], sum);
            }
            energy += 0.5 * stiffnesses[k] * bs_dot(sum, sum);
        }
    }
    return energy;
}

typedef struct {
    Vec3 beads[BS_ROD_NODES]; /* their displacements */
    Vectors now;
    Strains strains, stresses;
} State;

static State state_of(const BeadSystem *system, const RodElement *rod, const Vec3 *displacement)
{
    State state;
    for (size_t n = 0; n < BS_ROD_NODES; n++) {
        state.beads[n] = displacement[rod->nodes[n]];
    }
    const Vectors rest = rest_of(system, rod);
    const Vectors change = vectors_of(rod, state.beads);
    const Vectors middle = moved_by(rest, 0.5, &change);
    state.now = moved_by(rest, 1.0, &change);
    state.strains = strain_rates(rod, &middle, &change);
    state.stresses = stresses_of(rod, &state.strains);
    return state;
}

static double energy(const BeadSystem *system, const void *element, const Vec3 *displacement,
                     Vec3 *forces)
{
    const RodElement *rod = element;
    const State state = state_of(system, rod, displacement);
    Vec3 pattern[BS_ROD_NODES] = {0};
    double stored = pattern_energy(rod, state.beads, pattern);
    for (size_t s = 0; s < ALL_STRAINS; s++) {
        stored += 0.5 * state.stresses.at[s] * state.strains.at[s];
    }
    if (forces) {
        const Vectors gradient = gradient_of(rod, &state.now, state.stresses);
        for (size_t n = 0; n < BS_ROD_NODES; n++) {
            Vec3 *force = &forces[rod->nodes[n]];
            *force = bs_sub(*force, bs_add(pattern[n], gradient_at(rod, &gradient, n)));
        }
    }
    return stored;
}

/* The row of the tangent for one node's motion along an axis: the material and geometric terms. */
static void add_row(const RodElement *rod, const State *state, size_t node, Vec3 axis,
                    const Tangent *tangent)
{
    Vec3 beads[BS_ROD_NODES] = {0};
    beads[node] = axis;
    const Vectors change = vectors_of(rod, beads);
    const Strains rates = strain_rates(rod, &state->now, &change);
    const Vectors geometric = gradient_of(rod, &change, state->stresses);
    const Vectors gradient =
        moved_by(gradient_of(rod, &state->now, stresses_of(rod, &rates)), 1.0, &geometric);
    Vec3 pattern[BS_ROD_NODES] = {0};
    pattern_energy(rod, beads, pattern);
    const Strain row = {.count = 1, .nodes = {rod->nodes[node]}, .gradient = {axis}};
    for (size_t n = 0; n < BS_ROD_NODES; n++) {
        const Strain column = {.count = 1,
                               .nodes = {rod->nodes[n]},
                               .gradient = {bs_add(pattern[n], gradient_at(rod, &gradient, n))}};
        tangent->add(tangent, &row, &column, 1.0);
    }
}

static void add_tangent(const BeadSystem *system, const void *element, const Vec3 *displacement,
                        const Tangent *tangent)
{
    const State state = state_of(system, element, displacement);
    for (size_t node = 0; node < BS_ROD_NODES; node++) {
        for (size_t axis = 0; axis < 3; axis++) {
            add_row(element, &state, node, bs_axis(axis), tangent);
        }
    }
}

/* A unit strain changes the chord's square by twice itself. */
static double strain_capacity(const BeadSystem *system, const void *element)
{
    (void)system;
    const RodElement *rod = element;
    return 4.0 * rod->stiffness[0][0] * pow(rod->link_lengths[0], 4);
}

/* The links lie along the surface, so they show bending too. Inside a sharp corner one may have
 * hardly any length, and the axis takes its place. */
static Link link(const void *element, size_t index)
{
    const RodElement *rod = element;
    const size_t bead = rod->link_lengths[1 + index] > 0.5 * rod->link_lengths[0] ? 1 + index : 0;
    return (Link){{rod->nodes[bead], rod->nodes[BS_SECTION_BEADS + bead]}, rod->link_lengths[bead]};
}

const ElementType bs_rod_element = {
    .slender = true,
    .size = sizeof(RodElement),
    .arity = BS_ROD_NODES,
    .cost = 7.0,
    .energy = energy,
    .tangent = add_tangent,
    .strain_capacity = strain_capacity,
    .link_count = BS_ROD_CORNERS,
    .link = link,
};

/* Each of a section's strains has a pattern of motion that is orthogonal, under the mass, to the
 * others and to the section's turns. The coupling leaves the rod unstrained by those patterns. */
static void uncouple_sections(const Vectors *rest, RodElement *rod)
{
    Strains rates[BS_ROD_STRAINS];
    for (size_t s = 0; s < BS_ROD_STRAINS; s++) {
        const size_t first = BS_ROD_A1 + 2 * (s / 3);
        Vectors pattern = {0};
        if (s % 3 < 2) {
            pattern.at[first + s % 3] = rest->at[first + s % 3];
        } else {
            pattern.at[first] = rest->at[first + 1];
            pattern.at[first + 1] = rest->at[first];
        }
        rates[s] = strain_rates(rod, rest, &pattern);
    }
    for (size_t c = 0; c < BS_ROD_COUPLINGS; c++) {
        const size_t *pair = bs_rod_couplings[c];
        const Strains *own = &rates[pair[1] - BS_ROD_STRAINS];
        rod->coupling[c] = own->at[pair[0]] / own->at[pair[1]];
    }
}

/* Each section has half of the piece's mass. */
static void stiffen_sections(const Vectors *rest, const RodPiece *piece, RodElement *rod)
{
    const double stiffness = 0.5 * piece->mass * piece->corner_share * pow(piece->section_omega, 2);
    const double squares[2] = {bs_dot(rest->at[BS_ROD_A1], rest->at[BS_ROD_A1]),
                               bs_dot(rest->at[BS_ROD_A2], rest->at[BS_ROD_A2])};
    rod->section_stiffness[0] = stiffness / (4.0 * squares[0]);
    rod->section_stiffness[1] = stiffness / (4.0 * squares[1]);
    rod->section_stiffness[2] = stiffness / (squares[0] + squares[1]);
    rod->centre_stiffness = stiffness * (1.0 - piece->corner_share);
    rod->warp_stiffness = stiffness;
}

/* With T the strains of the second section's shifts and turns, the stiffness is (T F T')^-1. */
static bool invert_flexibility(const Vectors *rest, const RodPiece *piece, RodElement *rod)
{
    enum { N = BS_ROD_STRAINS };
    Strains columns[N];
    for (size_t axis = 0; axis < 3; axis++) {
        const Vectors shift = {.at[BS_ROD_CHORD] = bs_axis(axis)};
        const Vectors turn = {.at[BS_ROD_B1] = bs_cross(bs_axis(axis), rest->at[BS_ROD_B1]),
                              .at[BS_ROD_B2] = bs_cross(bs_axis(axis), rest->at[BS_ROD_B2])};
        columns[axis] = strain_rates(rod, rest, &shift);
        columns[3 + axis] = strain_rates(rod, rest, &turn);
    }
    double compliance[N][N] = {{0}};
    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < N; j++) {
            rod->stiffness[i][j] = i == j;
            for (size_t a = 0; a < N; a++) {
                for (size_t b = 0; b < N; b++) {
                    compliance[i][j] +=
                        columns[a].at[i] * piece->flexibility[a][b] * columns[b].at[j];
                }
            }
        }
    }
    return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', N, N, &compliance[0][0], N,
                              &rod->stiffness[0][0], N) == 0;
}

static bool is_well_shaped(const Vectors *rest, double length)
{
    Vec3 unit[BS_ROD_VECTORS];
    for (size_t v = 0; v < BS_ROD_VECTORS; v++) {
        unit[v] = bs_unit(rest->at[v]);
    }
    const Vec3 chord = rest->at[BS_ROD_CHORD];
    return bs_dot(chord, bs_cross(unit[BS_ROD_A1], unit[BS_ROD_A2])) > 0.05 * length &&
           bs_dot(chord, bs_cross(unit[BS_ROD_B1], unit[BS_ROD_B2])) > 0.05 * length &&
           bs_dot(unit[BS_ROD_A1], unit[BS_ROD_B1]) + bs_dot(unit[BS_ROD_A2], unit[BS_ROD_B2]) >
               0.2;
}

bool bs_rod_element_set(const BeadSystem *system, const RodPiece *piece, RodElement *rod)
{
    for (size_t end = 0; end < 2; end++) {
        const bool pinned = system->nodes[rod->nodes[end * BS_SECTION_BEADS]].kind == BS_PINNED;
        rod->corner_share[end] = pinned ? 0.0 : piece->corner_share;
    }
    rod->length = piece->length;
    for (size_t b = 0; b < BS_SECTION_BEADS; b++) {
        rod->link_lengths[b] =
            bs_length(bs_span(system, rod->nodes[b], rod->nodes[BS_SECTION_BEADS + b]));
    }
    const Vectors rest = rest_of(system, rod);
    if (!is_well_shaped(&rest, piece->length)) {
        return false;
    }
    memset(rod->coupling, 0, sizeof(rod->coupling));
    uncouple_sections(&rest, rod);
    stiffen_sections(&rest, piece, rod);
    return invert_flexibility(&rest, piece, rod);
}

/* The hypersingular operator at one wavenumber. With x = k R, the kernel exp(-i x) / (4 pi R) is
 *
 *     (1 - x^2 / 2) / (4 pi R)  -  i k / (4 pi)  +  (cos x - 1 + x^2 / 2 + i (x - sin x)) / (4 pi
 * R)
 *
 * The first term is integrated once (singular_part.c). The second is constant, so it adds nothing
 * to the curls' term and an outer product to the normals'. The third is smooth (smooth_part.c). */
#include "acoustics/rings/maue.h"

/* The constant term reaches harmonic 0 by the normals' axial part, and 1 by their radial part. */
static void add_constant(const Rings *rings, float wavenumber, Quad *areas)
{
    const RingMesh *mesh = &rings->mesh;
    for (size_t p = 0; p < BS_RING_NODES * mesh->element_count; p++) {
        const RingNode *node = &rings->nodes[p];
        for (size_t k = 0; k < BS_RING_ORDER; k++) {
            areas[mesh->elements[p / BS_RING_NODES].first + k] +=
                (float)node->r * node->values[k] * (Quad){node->dr, node->dz};
        }
    }
    const Quad factor = wavenumber * wavenumber * wavenumber * (Quad){0.25F, 0.125F};
    for (size_t i = 0; i < mesh->spline_count; i++) {
        for (size_t j = 0; j < mesh->spline_count; j++) {
            rings->matrices.imaginary[i * mesh->spline_count + j] += factor * areas[i] * areas[j];
        }
    }
}

static Quad entry_of(const Quad *matrix, size_t size, const RingUnknown *u, const RingUnknown *v)
{
    Quad sum = {0};
    for (size_t a = 0; a < 2 && u->signs[a] != 0.0F; a++) {
        for (size_t b = 0; b < 2 && v->signs[b] != 0.0F; b++) {
            const size_t i = u->splines[a];
            const size_t j = v->splines[b];
            sum += u->signs[a] * v->signs[b] * (matrix[i * size + j] + matrix[j * size + i]);
        }
    }
    return sum;
}

static void write_blocks(const Rings *rings, size_t quad, const BlockMatrices *blocks)
{
    const RingMesh *mesh = &rings->mesh;
    const size_t size = mesh->spline_count;
    const Quad *real = rings->matrices.real + quad * size * size;
    const Quad *imaginary = rings->matrices.imaginary + quad * size * size;
    const Quad round = (float)M_PI * (Quad){quad == 0 ? 2.0F : 1.0F, 1.0F, 1.0F, 1.0F};
    for (size_t u = 0; u < mesh->unknown_count; u++) {
        for (size_t v = 0; v <= u; v++) {
            const RingUnknown *unknowns = mesh->unknowns;
            const Quad real_part = round * entry_of(real, size, &unknowns[u], &unknowns[v]);
            const Quad imaginary_part =
                round * entry_of(imaginary, size, &unknowns[u], &unknowns[v]);
            for (size_t n = BS_QUAD * quad; n < BS_QUAD * (quad + 1) && n < rings->base.block_count;
                 n++) {
                const size_t rows = rings->base.blocks[n].size;
                if (blocks[n].hypersingular && u < rows) {
                    blocks[n].hypersingular[u * rows + v] = blocks[n].hypersingular[v * rows + u] =
                        (float complex)bs_complex((double)real_part[n % BS_QUAD],
                                                  (double)imaginary_part[n % BS_QUAD]);
                }
            }
        }
    }
}

/* With its transpose and its integral round the axis, each entry counts 4 pi times. */
static void add_vents(const Rings *rings, Quad *matrix)
{
    for (const RingVent *vent = rings->vents; vent < rings->vents + rings->vent_count; vent++) {
        for (size_t i = 0; i < BS_RING_ORDER; i++) {
            Quad *row = matrix + (vent->first + i) * rings->mesh.spline_count + vent->first;
            for (size_t j = 0; j < BS_RING_ORDER; j++) {
                row[j][0] +=
                    (float)(vent->radius / (2.0 * M_PI) * vent->values[i] * vent->values[j]);
            }
        }
    }
}

/* The first call integrates only the harmonics that it needs, since tuning asks for no more. */
static bool prepare(Rings *rings, size_t quads, Error *error)
{
    RingMatrices *matrices = &rings->matrices;
    if (quads <= matrices->quads) {
        return true;
    }
    const size_t held = matrices->quads == 0 ? quads : bs_quads_for(rings->base.block_count);
    const size_t count = held * rings->mesh.spline_count * rings->mesh.spline_count;
    Quad *room = BS_NEW(&rings->base.arena, Quad, 5 * count);
    if (!bs_arena_ok(&rings->base.arena, error)) {
        return false;
    }
    *matrices = (RingMatrices){.powers = {room, room + count, room + 2 * count},
                               .real = room + 3 * count,
                               .imaginary = room + 4 * count};
    const bool ok = bs_maue_singular(rings, matrices->powers, held, error);
    add_vents(rings, matrices->powers[0]);
    matrices->quads = ok ? held : 0;
    return ok;
}

static void start_from_singular(const Rings *rings, double wavenumber, size_t first, size_t end)
{
    const RingMatrices *matrices = &rings->matrices;
    const size_t entries = rings->mesh.spline_count * rings->mesh.spline_count;
    const float square = (float)wavenumber * (float)wavenumber;
    for (size_t i = first * entries; i < end * entries; i++) {
        matrices->real[i] = matrices->powers[0][i] +
                            square * (matrices->powers[1][i] + square * matrices->powers[2][i]);
        matrices->imaginary[i] = (Quad){0};
    }
}

bool bs_rings_assemble(Boundary *boundary, double wavenumber, const BlockMatrices *blocks,
                       Error *error)
{
    Rings *rings = (Rings *)boundary;
    size_t first = 0;
    size_t end = 0;
    for (size_t n = 0; n < boundary->block_count; n++) {
        if (blocks[n].hypersingular) {
            first = end == 0 ? n / BS_QUAD : first;
            end = n / BS_QUAD + 1;
        }
    }
    if (end == 0 || !prepare(rings, end, error)) {
        return end == 0;
    }
    start_from_singular(rings, wavenumber, first, end);
    Arena scratch = {0};
    Quad *areas = BS_NEW(&scratch, Quad, rings->mesh.spline_count);
    const bool ok = bs_arena_ok(&scratch, error) &&
                    (wavenumber == 0.0 || bs_maue_smooth(rings, wavenumber, first, end, error));
    if (ok) {
        add_constant(rings, (float)wavenumber, areas);
    }
    for (size_t quad = first; ok && quad < end; quad++) {
        write_blocks(rings, quad, blocks);
    }
    bs_arena_free(&scratch);
    return ok;
}

#include "acoustics/air_mesh/tidy.h"

/* A face with a lower mean ratio has no usable normal. */
static const double least_quality = 1e-5;

/* A ledge narrower than this many sizes has no effect that the mesh could resolve. */
static const double least_ledge = 0.05;

static bool repeats_earlier_face(const BranchedMesh *mesh, size_t face)
{
    const size_t *vertices = mesh->faces[face].vertices;
    BS_EACH_CORNER (corner, mesh, vertices[0]) {
        if (corner / 3 < face && bs_corner_touches(mesh, corner, vertices[1]) &&
            bs_corner_touches(mesh, corner, vertices[2])) {
            return true;
        }
    }
    return false;
}

/* Collapses a face's shortest side if that is next to nothing, and otherwise splits its longest at
 * the opposite corner. Either leaves the surface sealed. */
static void remove_flat_face(BranchedMesh *mesh, size_t face)
{
    size_t vertices[3], shortest = 0, longest = 0;
    double lengths[3];
    for (size_t c = 0; c < 3; c++) {
        vertices[c] = mesh->faces[face].vertices[c];
        lengths[c] =
            bs_length(bs_branched_span(mesh, vertices[c], bs_corner_vertex(mesh, 3 * face + c, 1)));
        shortest = lengths[c] < lengths[shortest] ? c : shortest;
        longest = lengths[c] > lengths[longest] ? c : longest;
    }
    if (lengths[shortest] <= 0.01 * lengths[longest]) {
        bs_branched_merge(mesh, vertices[shortest], vertices[(shortest + 1) % 3]);
    } else {
        bs_branched_split_edge(mesh, vertices[longest], vertices[(longest + 1) % 3],
                               vertices[(longest + 2) % 3]);
    }
}

/* Mending one face can spoil its neighbour, so the last sweep only removes them. */
void bs_tidy_degenerate(BranchedMesh *mesh)
{
    enum { SWEEPS = 4 };
    bool changed = true;
    for (int sweep = 0; sweep <= SWEEPS && changed; sweep++) {
        changed = false;
        for (size_t f = 0, end = mesh->face_count; f < end; f++) {
            if (mesh->faces[f].body == BS_NONE) {
                continue;
            }
            const bool flat =
                !(bs_triangle_quality(bs_corner_triangle(mesh, 3 * f)) > least_quality);
            if (flat && sweep < SWEEPS) {
                remove_flat_face(mesh, f);
                changed = true;
            } else if (flat || repeats_earlier_face(mesh, f)) {
                bs_branched_remove_face(mesh, f);
            }
        }
    }
    bs_branched_compact(mesh);
}

static bool is_on_seam(const BranchedMesh *mesh, size_t vertex)
{
    BS_EACH_CORNER (corner, mesh, vertex) {
        if (bs_corner_body(mesh, corner) != bs_corner_body(mesh, mesh->vertices[vertex].corner)) {
            return true;
        }
    }
    return false;
}

static bool is_ledge(const BranchedMesh *mesh, const SizeField *field, size_t face)
{
    bool on_seam = false, on_rim = false;
    double longest = 0.0;
    for (size_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        const size_t a = bs_corner_vertex(mesh, corner, 0), b = bs_corner_vertex(mesh, corner, 1);
        on_seam = on_seam || is_on_seam(mesh, a);
        on_rim = on_rim || bs_branched_edge_faces(mesh, a, b, BS_NONE) == 1;
        longest = fmax(longest, bs_length(bs_branched_span(mesh, a, b)));
    }
    const Triangle t = bs_corner_triangle(mesh, 3 * face);
    return on_seam && on_rim &&
           2.0 * bs_length(bs_triangle_area(t)) <
               least_ledge * longest * bs_size_at(field, t.a, mesh->faces[face].body);
}

/* Only a face with a free edge goes, and such a face seals nothing. */
bool bs_tidy_ledges(BranchedMesh *mesh, const SizeField *field)
{
    const size_t count = mesh->face_count;
    for (size_t before = 0; before != mesh->face_count; bs_branched_compact(mesh)) {
        before = mesh->face_count;
        for (size_t f = 0; f < before; f++) {
            if (is_ledge(mesh, field, f)) {
                bs_branched_remove_face(mesh, f);
            }
        }
    }
    return mesh->face_count < count;
}

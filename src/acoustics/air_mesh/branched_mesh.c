#include "acoustics/air_mesh/branched_mesh.h"

/* The array, or a longer copy if it is full. NULL if memory ran out. */
static void *with_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (arena->failed || count < *capacity) {
        return arena->failed ? NULL : items;
    }
    *capacity = 2 * count + 1024;
    return bs_arena_copy(arena, items, count, *capacity - count, size);
}

size_t bs_branched_add_vertex(BranchedMesh *mesh, Vec3 position)
{
    BranchedVertex *vertices = with_room(mesh->arena, mesh->vertices, mesh->vertex_count,
                                         &mesh->vertex_capacity, sizeof(BranchedVertex));
    if (!vertices) {
        return BS_NONE;
    }
    mesh->vertices = vertices;
    vertices[mesh->vertex_count] = (BranchedVertex){position, BS_NONE};
    return mesh->vertex_count++;
}

static void link_corner(BranchedMesh *mesh, size_t corner, size_t vertex)
{
    BranchedFace *face = &mesh->faces[corner / 3];
    face->vertices[corner % 3] = vertex;
    face->next[corner % 3] = mesh->vertices[vertex].corner;
    mesh->vertices[vertex].corner = corner;
}

static void unlink_corner(BranchedMesh *mesh, size_t corner)
{
    size_t *link = &mesh->vertices[bs_corner_vertex(mesh, corner, 0)].corner;
    while (*link != corner) {
        link = &mesh->faces[*link / 3].next[*link % 3];
    }
    *link = mesh->faces[corner / 3].next[corner % 3];
}

size_t bs_branched_add_face(BranchedMesh *mesh, size_t a, size_t b, size_t c, size_t body)
{
    BranchedFace *faces = with_room(mesh->arena, mesh->faces, mesh->face_count,
                                    &mesh->face_capacity, sizeof(BranchedFace));
    if (!faces) {
        return BS_NONE;
    }
    mesh->faces = faces;
    const size_t face = mesh->face_count++;
    faces[face] = (BranchedFace){.body = body, .sibling = BS_NONE};
    link_corner(mesh, 3 * face, a);
    link_corner(mesh, 3 * face + 1, b);
    link_corner(mesh, 3 * face + 2, c);
    return face;
}

void bs_branched_add_surface(BranchedMesh *mesh, const Surface *surface, size_t body)
{
    const size_t first = mesh->vertex_count;
    for (size_t p = 0; p < surface->point_count; p++) {
        bs_branched_add_vertex(mesh, surface->points[p]);
    }
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const size_t *corners = surface->triangles[t];
        bs_branched_add_face(mesh, first + corners[0], first + corners[1], first + corners[2],
                             body);
    }
}

void bs_branched_remove_face(BranchedMesh *mesh, size_t face)
{
    for (size_t c = 0; c < 3; c++) {
        unlink_corner(mesh, 3 * face + c);
    }
    mesh->faces[face].body = BS_NONE;
}

void bs_branched_set_corner(BranchedMesh *mesh, size_t corner, size_t vertex)
{
    unlink_corner(mesh, corner);
    link_corner(mesh, corner, vertex);
}

size_t bs_branched_edge_faces(const BranchedMesh *mesh, size_t a, size_t b, size_t body)
{
    size_t count = 0;
    BS_EACH_CORNER (corner, mesh, a) {
        count += bs_corner_touches(mesh, corner, b) &&
                 (body == BS_NONE || bs_corner_body(mesh, corner) == body);
    }
    return count;
}

bool bs_branched_is_border(const BranchedMesh *mesh, size_t a, size_t b)
{
    size_t counts[2] = {0}, bodies[2] = {0};
    BS_EACH_CORNER (corner, mesh, a) {
        for (size_t side = 0; side < 2; side++) {
            if (bs_corner_vertex(mesh, corner, side + 1) == b) {
                counts[side]++;
                bodies[side] = bs_corner_body(mesh, corner);
            }
        }
    }
    return counts[0] != 1 || counts[1] != 1 || bodies[0] != bodies[1];
}

/* The first of one vertex's corners whose face has another. */
static size_t corner_on_edge(const BranchedMesh *mesh, size_t a, size_t b)
{
    BS_EACH_CORNER (corner, mesh, a) {
        if (bs_corner_touches(mesh, corner, b)) {
            return corner;
        }
    }
    return BS_NONE;
}

size_t bs_branched_borders(const BranchedMesh *mesh, size_t vertex, size_t ends[2])
{
    size_t count = 0;
    BS_EACH_CORNER (corner, mesh, vertex) {
        for (size_t steps = 1; steps < 3; steps++) {
            const size_t end = bs_corner_vertex(mesh, corner, steps);
            if (corner_on_edge(mesh, vertex, end) == corner &&
                bs_branched_is_border(mesh, vertex, end)) {
                if (count < 2) {
                    ends[count] = end;
                }
                count++;
            }
        }
    }
    return count;
}

/* Adds a copy of a corner's face, with another vertex at that corner. */
static bool add_sibling(BranchedMesh *mesh, size_t corner, size_t vertex)
{
    const size_t added =
        bs_branched_add_face(mesh, vertex, bs_corner_vertex(mesh, corner, 1),
                             bs_corner_vertex(mesh, corner, 2), bs_corner_body(mesh, corner));
    if (added != BS_NONE) {
        mesh->faces[added].sibling = mesh->faces[corner / 3].sibling;
        mesh->faces[corner / 3].sibling = added;
    }
    return added != BS_NONE;
}

/* A face whose third corner is the vertex would be left with no area, so it goes. */
void bs_branched_split_edge(BranchedMesh *mesh, size_t a, size_t b, size_t vertex)
{
    for (size_t corner = corner_on_edge(mesh, a, b); corner != BS_NONE;
         corner = corner_on_edge(mesh, a, b)) {
        const size_t steps = bs_corner_vertex(mesh, corner, 1) == b ? 1 : 2;
        if (bs_corner_touches(mesh, corner, vertex)) {
            bs_branched_remove_face(mesh, corner / 3);
        } else if (add_sibling(mesh, corner, vertex)) {
            bs_branched_set_corner(mesh, corner - corner % 3 + (corner + steps) % 3, vertex);
        } else {
            return;
        }
    }
}

void bs_branched_split_face(BranchedMesh *mesh, size_t face, size_t vertex)
{
    if (add_sibling(mesh, 3 * face, vertex) && add_sibling(mesh, 3 * face + 1, vertex)) {
        bs_branched_set_corner(mesh, 3 * face + 2, vertex);
    }
}

void bs_branched_merge(BranchedMesh *mesh, size_t from, size_t to)
{
    while (from != to && mesh->vertices[from].corner != BS_NONE) {
        const size_t corner = mesh->vertices[from].corner;
        if (bs_corner_touches(mesh, corner, to)) {
            bs_branched_remove_face(mesh, corner / 3);
        } else {
            bs_branched_set_corner(mesh, corner, to);
        }
    }
}

void bs_branched_compact(BranchedMesh *mesh)
{
    size_t count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        if (mesh->vertices[v].corner != BS_NONE) {
            BS_EACH_CORNER (corner, mesh, v) {
                mesh->faces[corner / 3].vertices[corner % 3] = count;
            }
            mesh->vertices[count++] = (BranchedVertex){mesh->vertices[v].position, BS_NONE};
        }
    }
    mesh->vertex_count = count;
    count = 0;
    for (size_t f = 0; f < mesh->face_count; f++) {
        const BranchedFace face = mesh->faces[f];
        if (face.body != BS_NONE) {
            mesh->faces[count] = (BranchedFace){.body = face.body, .sibling = BS_NONE};
            for (size_t c = 0; c < 3; c++) {
                link_corner(mesh, 3 * count + c, face.vertices[c]);
            }
            count++;
        }
    }
    mesh->face_count = count;
}

Surface bs_branched_surface(const BranchedMesh *mesh, Arena *arena)
{
    const Surface surface = {BS_NEW(arena, Vec3, mesh->vertex_count),
                             bs_arena_take(arena, mesh->face_count, sizeof(size_t[3])),
                             mesh->vertex_count, mesh->face_count};
    if (arena->failed) {
        return (Surface){0};
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        surface.points[v] = mesh->vertices[v].position;
    }
    for (size_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        surface.triangles[corner / 3][corner % 3] = bs_corner_vertex(mesh, corner, 0);
    }
    return surface;
}

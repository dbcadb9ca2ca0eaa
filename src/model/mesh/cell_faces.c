#include "model/mesh/cell_faces.h"

#include <stdlib.h>

const size_t bs_cell_between[4][4] = {{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}};

CellSide bs_cell_side(const Tetrahedra *mesh, size_t side)
{
    static const size_t opposite[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const size_t *points = mesh->cells[side / 4];
    const size_t *corners = opposite[side % 4];
    CellSide own = {.cell = side / 4};
    for (size_t c = 0; c < 3; c++) {
        own.corners[c] = points[corners[c]];
        own.middles[c] = points[bs_cell_between[corners[c]][corners[(c + 1) % 3]]];
        own.inner[c] = points[bs_cell_between[corners[c]][side % 4]];
    }
    return own;
}

/* The least and the greatest of a face's middles, which no other face has both of. */
typedef struct {
    size_t low, high, side;
} Key;

static int compare_keys(const void *left, const void *right)
{
    const Key *a = left;
    const Key *b = right;
    if (a->low != b->low) {
        return a->low < b->low ? -1 : 1;
    }
    if (a->high != b->high) {
        return a->high < b->high ? -1 : 1;
    }
    return (a->side > b->side) - (a->side < b->side);
}

List bs_cell_faces(const Tetrahedra *mesh, Arena *arena)
{
    const size_t count = 4 * mesh->cell_count;
    Key *keys = BS_NEW(arena, Key, count);
    CellFace *faces = BS_NEW(arena, CellFace, count);
    if (!keys || !faces) {
        return (List){0};
    }
    for (size_t s = 0; s < count; s++) {
        const CellSide side = bs_cell_side(mesh, s);
        keys[s] = (Key){BS_NONE, 0, s};
        for (size_t c = 0; c < 3; c++) {
            keys[s].low = side.middles[c] < keys[s].low ? side.middles[c] : keys[s].low;
            keys[s].high = side.middles[c] > keys[s].high ? side.middles[c] : keys[s].high;
        }
    }
    qsort(keys, count, sizeof(*keys), compare_keys);
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        if (k > 0 && keys[k].low == keys[k - 1].low && keys[k].high == keys[k - 1].high) {
            faces[found - 1].sides[1] = keys[k].side;
        } else {
            faces[found++] = (CellFace){{keys[k].side, BS_NONE}};
        }
    }
    return (List){faces, found};
}

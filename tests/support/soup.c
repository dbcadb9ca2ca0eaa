#include "tests/support/soup.h"

#include <check.h>
#include <string.h>

Surface soup_create(Arena *arena)
{
    return (Surface){.points = BS_NEW(arena, Vec3, (size_t)3 * SOUP_CAPACITY),
                     .triangles = bs_arena_take(arena, SOUP_CAPACITY, sizeof(size_t[3]))};
}

void soup_add(Surface *soup, Vec3 a, Vec3 b, Vec3 c)
{
    if (soup->point_count == (size_t)3 * SOUP_CAPACITY) {
        ck_abort_msg("the soup is full");
    }
    const Vec3 corners[3] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        soup->triangles[soup->triangle_count][i] = soup->point_count;
        soup->points[soup->point_count++] = corners[i];
    }
    soup->triangle_count++;
}

void soup_add_patch(Surface *soup, Vec3 corner, Vec3 u, Vec3 v, size_t n)
{
    u = bs_scale(1.0 / (double)n, u);
    v = bs_scale(1.0 / (double)n, v);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            const Vec3 start = bs_add_scaled(bs_add_scaled(corner, (double)i, u), (double)j, v);
            const Vec3 end = bs_add(start, bs_add(u, v));
            soup_add(soup, start, bs_add(start, u), end);
            soup_add(soup, start, end, bs_add(start, v));
        }
    }
}

void soup_add_box(Surface *soup, Box box, size_t n)
{
    const Vec3 span = bs_sub(box.high, box.low);
    const Vec3 sides[3] = {{span.x, 0, 0}, {0, span.y, 0}, {0, 0, span.z}};
    for (size_t axis = 0; axis < 3; axis++) {
        const Vec3 u = sides[(axis + 1) % 3];
        const Vec3 v = sides[(axis + 2) % 3];
        soup_add_patch(soup, box.low, v, u, n);
        soup_add_patch(soup, bs_add(box.low, sides[axis]), u, v, n);
    }
}

void soup_remove(Surface *soup, size_t triangle)
{
    memmove(soup->triangles[triangle], soup->triangles[--soup->triangle_count], sizeof(size_t[3]));
}

const char *soup_write(Scratch *scratch, const char *name, const Surface *soup)
{
    const char *path = scratch_path(scratch, name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (const Vec3 *p = soup->points; p < soup->points + soup->point_count; p++) {
        fprintf(file, "v %.9g %.9g %.9g\n", p->x, p->y, p->z);
    }
    for (size_t t = 0; t < soup->triangle_count; t++) {
        const size_t *corners = soup->triangles[t];
        fprintf(file, "f %zu %zu %zu\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

/* Loose triangles, as a mesh file holds them, for the tests of importing. */
#ifndef BS_TESTS_SUPPORT_SOUP_H
#define BS_TESTS_SUPPORT_SOUP_H

#include "geometry/box.h"
#include "geometry/surface.h"
#include "tests/support/scratch.h"

enum { SOUP_CAPACITY = 20000 };

/* Room for SOUP_CAPACITY triangles, and none yet. */
Surface soup_create(Arena *arena);

void soup_add(Surface *soup, Vec3 a, Vec3 b, Vec3 c);

/* A parallelogram that faces along u x v, in 2 n^2 triangles. */
void soup_add_patch(Surface *soup, Vec3 corner, Vec3 u, Vec3 v, size_t n);

/* Six such patches that face outwards. The top is the last. */
void soup_add_box(Surface *soup, Box box, size_t n);

/* Puts the last triangle in its place. */
void soup_remove(Surface *soup, size_t triangle);

/* Writes an OBJ file, and returns its path. */
const char *soup_write(Scratch *scratch, const char *name, const Surface *soup);

#endif

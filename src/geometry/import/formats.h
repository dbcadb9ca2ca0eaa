/* Tells OBJ, STL and PLY apart by their contents, and rewrites a file as people save it into the
 * plain form that Assimp reads correctly. */
#ifndef BS_GEOMETRY_IMPORT_FORMATS_H
#define BS_GEOMETRY_IMPORT_FORMATS_H

#include "base/error.h"

#include <stdio.h>

enum { BS_MAX_MESH_TRIANGLES = 1000000, BS_MAX_MESH_BYTES = 256 << 20 };

/* Writes the plain form to `out`, and returns its usual extension, or NULL if the file is none of
 * them, is cut short or has too many faces. `bytes` has a zero after its `size`. */
const char *bs_mesh_format_rewrite(const char *bytes, size_t size, FILE *out, Error *error);

/* Fails if there are too many. */
bool bs_mesh_check_triangles(size_t count, Error *error);

#endif

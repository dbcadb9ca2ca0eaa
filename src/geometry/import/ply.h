/* Checks a PLY file for what Assimp does not: it makes up the end of a file that is cut short,
 * misreads one that has other elements before its faces, and drops a first data byte of 10. */
#ifndef BS_GEOMETRY_IMPORT_PLY_H
#define BS_GEOMETRY_IMPORT_PLY_H

#include "base/error.h"

#include <stdio.h>

/* Writes the file's vertices and faces to `out`, as a PLY file that is free of those troubles.
 * `bytes` has a zero after its `size`. Fails if it states more than `most_faces`. */
bool bs_ply_trim(const char *bytes, size_t size, size_t most_faces, FILE *out, Error *error);

#endif

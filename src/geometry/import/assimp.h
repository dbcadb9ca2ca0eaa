/* The only user of Assimp, the Open Asset Import Library. It is loaded when it is called, so that
 * runs without a mesh do not pay for it. It can crash on a damaged file and frees nothing here,
 * so call it in a child process. */
#ifndef BS_GEOMETRY_IMPORT_ASSIMP_H
#define BS_GEOMETRY_IMPORT_ASSIMP_H

#include "base/arena.h"
#include "geometry/surface.h"

/* Reads the faces of all of a file's objects as triangles, in `arena`. They need not share points.
 * `format` is the extension that such a file has. */
bool bs_assimp_read(const char *bytes, size_t size, const char *format, Surface *surface,
                    Arena *arena, Error *error);

#endif

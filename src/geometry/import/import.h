/* From an OBJ, STL or PLY file to a mended surface. */
#ifndef BS_GEOMETRY_IMPORT_IMPORT_H
#define BS_GEOMETRY_IMPORT_IMPORT_H

#include "geometry/import/mending.h"

/* Reads the file and applies bs_surface_mend, in a child process. The surface is in the file's own
 * coordinates and lives in `arena`. A message leaves the path for the caller to add. */
bool bs_surface_import(const char *path, bool solid, Surface *surface, MendReport *report,
                       Arena *arena, Error *error);

#endif

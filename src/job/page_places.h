/* The `at` of each vertex that a page draws. A click on the body shows a place between them. */
#ifndef BS_JOB_PAGE_PLACES_H
#define BS_JOB_PAGE_PLACES_H

#include "job/scene.h"
#include "report/page/display_mesh.h"

/* Writes the array that assets/places.js reads. */
bool bs_page_places_write(const Scene *scene, const DisplayMesh *mesh, Page *page, Error *error);

#endif

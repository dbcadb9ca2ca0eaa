/* What a page draws besides the body: obstacles, joints, and the gestures that last. */
#ifndef BS_REPORT_PROPS_H
#define BS_REPORT_PROPS_H

#include "report/figure.h"
#include "solver/score.h"

enum { BS_PAGE_PROPS = 400 }; /* of each of the three sorts */

/* Writes the list "props" among the page's facts. */
void bs_props_write(const Figure *figure, const BeadSystem *system, const Score *score, Page *page);

#endif

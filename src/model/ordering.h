/* One order for the lists of a system whose order has no meaning. Forces are summed in the order of
 * these lists, so without it the way that a preset is written would change the last bits. */
#ifndef BS_MODEL_ORDERING_H
#define BS_MODEL_ORDERING_H

#include "model/system.h"

/* Sorts the local supports, the contacts and the landings by what they hold. The whole-body
 * supports come first, in the order that they had. */
void bs_system_sort(BeadSystem *system);

/* Puts each spring's lesser end first, and sorts them by what they hold. */
void bs_springs_sort(Spring *springs, size_t count);

/* As for qsort: by nodes, and then by shares. */
int bs_patch_compare(const Patch *a, const Patch *b);

#endif

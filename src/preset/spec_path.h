/* Finds the numbers in a spec by their paths, which are written as for --set. */
#ifndef BS_PRESET_SPEC_PATH_H
#define BS_PRESET_SPEC_PATH_H

#include "base/param.h"

typedef struct {
    double *value;
    const Param *param;
    const char *path; /* in full, from the root */
    size_t item;      /* its index in the innermost list that it lies in, or 0 */
    size_t items;     /* that list's length, or 0 if there is none */
} SpecNumber;

/* A list of SpecNumber: all that are given at or under `path`, in the tables' order. A step of `*`
 * stands for every item of a list, and a tuple's members go by index or by name. The list is empty
 * if the path leads to none. On failure the arena is marked. */
List bs_spec_numbers(const Param *root, void *spec, const char *path, Arena *arena);

#endif

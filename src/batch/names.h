/* The names of a batch's files. On failure the arena is marked. */
#ifndef BS_BATCH_NAMES_H
#define BS_BATCH_NAMES_H

#include "batch/plan.h"

/* The folder, within a batch's, of its receipts and of audio that is put aside. */
#define BS_STORE ".beadsynth"

/* Users' text as part of a name that every file system, shell and SFZ player takes as it is. */
const char *bs_name_part(const char *text, Arena *arena);

/* A preset's file name without its folder and extension. */
const char *bs_name_stem(const Source *source, Arena *arena);

/* Adds "~2" and so on to names that are taken, in any letter case. */
void bs_names_part(const char **names, size_t count, Arena *arena);

const char *bs_batch_path(const Batch *batch, const char *name, Arena *arena);
const char *bs_receipt_path(const Batch *batch, const Item *item, Arena *arena);

#endif

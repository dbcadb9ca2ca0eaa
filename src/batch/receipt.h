/* What an item was made from and what came of it, kept beside the output so that another run need
 * not repeat it. A receipt that is missing or cannot be read only means that the item is redone. */
#ifndef BS_BATCH_RECEIPT_H
#define BS_BATCH_RECEIPT_H

#include "job/render.h"

typedef struct {
    const char *name; /* within the batch's folder */
    const char *hash;
} FileMark;

typedef struct {
    const char *inputs;  /* NULL if there is no receipt */
    size_t status;       /* a Status */
    const char *message; /* the error, or the warnings */
    size_t seed;
    Figures figures;
    double wall_seconds;
    List channels; /* of text: their names */
    List made;     /* of FileMark */

    /* For audio that is put aside until a shared gain is known. */
    double peak;          /* in the pickups' SI units */
    const char *delivery; /* a fingerprint of the gain and the format that it was written with */
    List delivered;       /* of FileMark */
} Receipt;

/* Zeroed if it cannot be read. */
Receipt bs_receipt_read(const char *path, Arena *arena);
bool bs_receipt_write(const char *path, const Receipt *receipt, Error *error);

/* Adds a file that has been written. On failure the arena is marked. */
void bs_marks_add(List *marks, const char *folder, const char *name, Arena *arena);

/* Whether all the files are still as they were. */
bool bs_marks_hold(List marks, const char *folder);

/* The fingerprint of a file in a folder; empty if it cannot be read. */
enum { BS_HASH_TEXT_SIZE = 17 };
const char *bs_file_hash(const char *folder, const char *name, char text[BS_HASH_TEXT_SIZE]);

#endif

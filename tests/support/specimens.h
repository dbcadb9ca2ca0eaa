/* Small bodies that between them have every kind of element, rim and numbering. Their beads are
 * about 10 mm apart, and nothing plays them. */
#ifndef BS_TESTS_SUPPORT_SPECIMENS_H
#define BS_TESTS_SUPPORT_SPECIMENS_H

#include "tests/support/rendering.h"

typedef enum {
    FIXED_STRING,
    SLIDING_STRING,
    SPRING_TANGLE,
    SHEET_ON_SPRINGS,
    BENT_STRIP,
    ROD_LOOP,
    WOODEN_BLOCK,

    FIRST_SHEET, /* From here on, sheets alone. */
    ROUND_MEMBRANE = FIRST_SHEET,
    OBLONG_MEMBRANE,
    FIRST_PLATE, /* From here on, with hinges. */
    PINNED_PLATE = FIRST_PLATE,
    CLAMPED_PLATE,
    CLAMPED_DOME,
    CLAMPED_ANNULUS,
    MOUNTED_BAR,

    FIRST_FLOATING, /* From here on, held by nothing but the soft support. */
    ONE_TRIANGLE = FIRST_FLOATING,
    IRREGULAR_SHEET,
    FREE_DISC,
    FREE_DOME,
    CREASED_CAN,
    OPEN_TUBE,
    CLOSED_SPHERE,

    SPECIMENS,
} Specimen;

Scene *specimen_create(int specimen);

/* Beads in a line between two anchors, on taut springs with dashpots. */
Scene *specimen_chain(size_t beads);

/* A bumpy sheet of uneven triangles in a shuffled order. With `rewound`, every third triangle lists
 * its corners the other way round. */
Scene *specimen_irregular(bool rewound);

/* A sphere's "'profile': [...]", which the caller frees. */
char *sphere_profile(double radius, double thickness);

#endif

/* What limp parts add to the ledger, besides energy and heat. */
#ifndef BS_SOLVER_LIMP_AUDIT_H
#define BS_SOLVER_LIMP_AUDIT_H

#include <stdbool.h>

/* The limits that keep a chain or a cloth in one piece. */
typedef enum { BS_HURRIED, BS_SPUN, BS_CUT, BS_CAPPED, BS_LIMP_LIMITS } LimpLimit;

/* Their values, apart from the cap: reaches and radians a second that an anchor's motion is felt
 * at, and the reaches and metres that a cut exceeds. */
enum { BS_FELT_REACHES = 30, BS_FELT_RADIANS = 30, BS_CUT_REACHES = 4, BS_CUT_METRES = 2 };

typedef struct {
    double work;        /* J so far from anchors and wind */
    double constrained; /* J so far that links and obstacles have taken */
    bool acted[BS_LIMP_LIMITS];
    bool restless; /* some part has moved in the last half second, or has more to do */
} LimpAudit;

#endif

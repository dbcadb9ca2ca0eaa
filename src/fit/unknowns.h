/* The unknowns of a fit, each of which moves some of a preset's numbers. They are 0 at the start,
 * and are scaled so that their prior distribution is the standard normal. A number is
 *
 *     centre + (start - centre + sum of shift x) exp(sum of growth x) */
#ifndef BS_FIT_UNKNOWNS_H
#define BS_FIT_UNKNOWNS_H

#include "instruments/common/freedom.h"
#include "preset/spec_path.h"

enum { BS_MOST_UNKNOWNS = 96 };

typedef struct VariedNumber {
    SpecNumber number;
    double start, centre;
    double growths[BS_MOST_UNKNOWNS], shifts[BS_MOST_UNKNOWNS];
    struct VariedNumber *next;
} VariedNumber;

/* Starts as {0}. A failure marks its arena. */
typedef struct {
    Arena arena;
    size_t count; /* over BS_MOST_UNKNOWNS if too many were added */
    double x[BS_MOST_UNKNOWNS];
    VariedNumber *numbers;
} Unknowns;

/* Each of these takes a list of SpecNumber, and adds nothing for an empty one. */

/* As many as the freedom's series needs. Its paths are not read. */
void bs_unknowns_add_factors(Unknowns *unknowns, List numbers, const Freedom *freedom);

/* One for each number, which is added to it. */
void bs_unknowns_add_shifts(Unknowns *unknowns, List numbers, double spread);

/* Whether they move a number; and has them leave it alone from now on. */
bool bs_unknowns_have(const Unknowns *unknowns, const double *value);
void bs_unknowns_drop(Unknowns *unknowns, const double *value);

/* Writes the numbers for `x`, within their ranges and to so many digits. */
void bs_unknowns_write(const Unknowns *unknowns, const double *x, int digits);

/* The same, to the digits that a preset keeps. */
void bs_unknowns_apply(const Unknowns *unknowns, const double *x);

/* The same at their present values, for the numbers that one of them multiplies. */
void bs_unknowns_apply_one(const Unknowns *unknowns, size_t unknown);

#endif

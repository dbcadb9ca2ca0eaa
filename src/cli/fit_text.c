#include "cli/fit_text.h"

#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A list with more numbers that changed is summed up in one line. */
enum { MOST_LISTED = 3 };

static void print_cell(double value, int digits, bool sign)
{
    if (!isfinite(value)) {
        printf(" %7s", "-");
    } else {
        printf(sign ? " %+7.*f" : " %7.*f", digits, value);
    }
}

static void print_seconds(double seconds)
{
    print_cell(seconds, seconds < 1.0 ? 3 : seconds < 10.0 ? 2 : 1, false);
}

/* The recorded level and decay, and the errors of each render. */
static void print_row(const Measurement stages[BS_FIT_STAGES], bool pitched)
{
    printf("%9.*f", pitched ? 2 : 0, stages[BS_RECORDED].hz);
    print_cell(stages[BS_RECORDED].db, 1, false);
    print_seconds(stages[BS_RECORDED].t60);
    for (FitStage stage = BS_BEFORE; pitched && stage < BS_FIT_STAGES; stage++) {
        print_cell(bs_fit_cents(stages, stage), 1, true);
    }
    for (FitStage stage = BS_BEFORE; stage < BS_FIT_STAGES; stage++) {
        print_cell(stages[stage].db - stages[BS_RECORDED].db, 1, true);
    }
    print_seconds(stages[BS_BEFORE].t60);
    print_seconds(stages[BS_AFTER].t60);
}

static void print_heading(const char *kind, bool pitched)
{
    const char *const stages = "  before physics   after";
    printf("\n%-27s%s%-24s%s\n", kind, pitched ? "error, cents            " : "", "error, dB",
           "T60, s");
    printf("%9s %7s %7s%s%s  before   after%s\n", "Hz", "dB", "T60, s", pitched ? stages : "",
           stages, pitched ? "  mode" : "");
}

static void print_partials(const FitResult *result)
{
    print_heading("recorded partial", true);
    for (size_t p = 0; p < result->partial_count; p++) {
        const FittedPartial *partial = &result->partials[p];
        print_row(partial->stages, true);
        if (partial->mode == BS_NONE) {
            printf("  %s\n", partial->paired ? "air" : "none");
        } else {
            printf("  %s%s%zu\n", partial->part ? partial->part : "", partial->part ? " " : "",
                   partial->mode);
        }
    }
}

static void print_bands(const FitResult *result)
{
    print_heading("recorded octave band", false);
    for (size_t b = 0; b < BS_BAND_COUNT; b++) {
        print_row(result->bands[b], false);
        printf("\n");
    }
}

/* The length of a path without the indices that it ends in. */
static size_t list_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && (isdigit((unsigned char)path[length - 1]) || path[length - 1] == '.')) {
        length--;
    }
    /* A key such as t60 ends in digits of its own. */
    return length + strcspn(path + length, ".");
}

/* How many changes from this one lie in one list. */
static size_t run_length(const FitResult *result, size_t first)
{
    const char *path = result->changes[first].path;
    const size_t length = list_length(path);
    size_t end = first + 1;
    while (end < result->change_count && list_length(result->changes[end].path) == length &&
           strncmp(result->changes[end].path, path, length) == 0) {
        end++;
    }
    return end - first;
}

/* A length's change is taken beside that of the size. */
static double own_change(const FitResult *result, const FitChange *change)
{
    return fabs(change->to / change->from / (change->unit == BS_METRE ? result->size : 1.0) - 1.0);
}

static void print_run(const FitResult *result, const FitChange *run, size_t count)
{
    const bool damping = strstr(run->path, ".damping.") != NULL;
    double most = 0.0;
    for (size_t k = 0; k < count; k++) {
        most = run[k].from == 0.0 ? most : fmax(most, own_change(result, &run[k]));
    }
    if (damping) {
        printf("  %.*s is a new curve\n", (int)list_length(run->path), run->path);
    } else if (count > MOST_LISTED && most > 5e-4) {
        printf("  %.*s in %zu numbers, by up to %.1f%% beside the size\n",
               (int)list_length(run->path), run->path, count, 100.0 * most);
    }
    for (const FitChange *change = run; !damping && count <= MOST_LISTED && change < run + count;
         change++) {
        const char *unit = bs_units_symbol(change->unit);
        if (isnan(change->from)) {
            printf("  %s is new, at %.4g%s%s\n", change->path, change->to, *unit ? " " : "", unit);
        } else if (change->unit != BS_METRE || !(own_change(result, change) < 1e-4)) {
            printf("  %s from %.4g to %.4g%s%s\n", change->path, change->from, change->to,
                   *unit ? " " : "", unit);
        }
    }
}

static void print_changes(const FitResult *result)
{
    printf("\nchanged\n");
    if (!isnan(result->start_note)) {
        printf("  the note to %.6g Hz, from which the rest is counted\n", result->start_note);
    }
    if (result->size != 1.0) {
        printf("  the size, and so every length, by a factor of %.4f\n", result->size);
    }
    for (size_t first = 0, count = 0; first < result->change_count; first += count) {
        count = run_length(result, first);
        print_run(result, result->changes + first, count);
    }
}

static void print_misfits(const FitResult *result)
{
    static const char *const names[BS_FIT_STAGES] = {NULL, "before", "with the physics fitted",
                                                     "as written"};
    printf("\n%-25s %7s %7s %7s %7s\n", "root mean square error", "cents", "worst", "dB", "T60, %");
    for (FitStage stage = BS_BEFORE; stage < BS_FIT_STAGES; stage++) {
        const Misfit *misfit = &result->misfits[stage];
        printf("  %-23s", names[stage]);
        print_cell(misfit->cents, 1, false);
        print_cell(misfit->worst_cents, 1, false);
        print_cell(misfit->db, 1, false);
        print_cell(100.0 * (misfit->decay - 1.0), 0, false);
        printf("\n");
    }
}

void bs_fit_print(const FitResult *result, const char *path)
{
    printf("%s: a stroke at %.3f s, of which %.2f s were used\n", result->recording, result->onset,
           result->seconds);
    if (result->by_bands) {
        printf("Its modes are too dense to pair, so its octave bands were fitted.\n");
        print_bands(result);
    } else {
        printf("%.0f%% of the power of its partials is paired with modes of %s.\n",
               100.0 * result->paired_share, result->start);
        print_partials(result);
    }
    print_changes(result);
    print_misfits(result);
    printf("\nwrote %s, with %zu trim%s\n", path, result->trim_count,
           result->trim_count == 1 ? "" : "s");
}

/* The compare command. */
#include "report/compare.h"
#include "base/folder.h"
#include "base/json_writer.h"
#include "cli/compare_folders.h"

#include <math.h>
#include <string.h>

static const double usual_tolerance = 1e-6;
static const double envelope_tolerance = 0.02;

static void print_partings(const Comparison *comparison, const char *const paths[2])
{
    if (comparison->values_differ) {
        const Difference *first = &comparison->first;
        const TraceColumn *column = &bs_trace_columns[first->column];
        printf("They first part at %.9g s, in %s:\n", first->time, column->name);
        for (size_t trace = 0; trace < 2; trace++) {
            printf("  %23.17g %1s in %s\n", first->values[trace], column->unit, paths[trace]);
        }
    }
    if (comparison->times_differ) {
        const Difference *first = &comparison->first_time;
        printf("Their times differ: row %zu is at %.10g s in %s but %.10g s in %s.\n"
               "Only the rows before it are compared.\n",
               first->row, first->values[0], paths[0], first->values[1], paths[1]);
    }
    if (comparison->rows[0] != comparison->rows[1]) {
        printf("Their lengths differ: %zu rows to %.9g s in %s, %zu rows to %.9g s in %s.\n",
               comparison->rows[0], comparison->end_time[0], paths[0], comparison->rows[1],
               comparison->end_time[1], paths[1]);
    }
}

static void print_columns(const Comparison *comparison)
{
    printf("\n%-14s %18s %10s %12s\n", "column", "largest difference", "of peak", "at");
    for (size_t index = 0; index < BS_TRACE_COLUMNS; index++) {
        const ColumnComparison *summary = &comparison->columns[index];
        const TraceColumn *column = &bs_trace_columns[index];
        const double size = bs_difference_size(&summary->largest);
        if (summary->compared && size == 0.0) {
            printf("%-14s %16s\n", column->name, "none");
        } else if (summary->compared) {
            printf("%-14s %16.3g %1s %10.2g %10.6g s%s\n", column->name, size, column->unit,
                   bs_difference_share(comparison, &summary->largest), summary->largest.time,
                   summary->differs ? "  differs" : "");
        }
    }
}

static void print_text(const Comparison *comparison, const char *const paths[2],
                       Tolerance tolerance)
{
    const char *subject = tolerance.envelope ? "envelopes" : "traces";
    if (comparison->same) {
        printf("The %s are the same within %g, over %zu rows.\n", subject, tolerance.fraction,
               comparison->rows[0]);
    } else {
        printf("The %s differ (tolerance %g).\n", subject, tolerance.fraction);
    }
    print_partings(comparison, paths);
    for (size_t i = 0; i < comparison->skipped_count; i++) {
        const SkippedColumn *column = &comparison->skipped[i];
        if (column->present[0] && column->present[1]) {
            printf("Not compared: %s, which is no column of a trace.\n", column->name);
        } else {
            printf("Not compared: %s, which only %s has.\n", column->name,
                   paths[column->present[1]]);
        }
    }
    print_columns(comparison);
}

static void write_difference(JsonWriter *json, const char *key, bool exists,
                             const Difference *difference)
{
    if (!exists) {
        bs_json_write_null(json, key);
        return;
    }
    bs_json_begin_object(json, key);
    bs_json_write_count(json, "row", difference->row);
    bs_json_write_number(json, "time", difference->time);
    bs_json_write_string(json, "column", bs_trace_columns[difference->column].name);
    bs_json_write_number(json, "a", difference->values[0]);
    bs_json_write_number(json, "b", difference->values[1]);
    bs_json_end_object(json);
}

static void write_columns(JsonWriter *json, const Comparison *comparison)
{
    bs_json_begin_object(json, "columns");
    for (size_t index = 0; index < BS_TRACE_COLUMNS; index++) {
        const ColumnComparison *summary = &comparison->columns[index];
        if (!summary->compared) {
            continue;
        }
        const double size = bs_difference_size(&summary->largest);
        bs_json_begin_object(json, bs_trace_columns[index].name);
        bs_json_write_bool(json, "differs", summary->differs);
        bs_json_write_number(json, "largest_difference", size);
        bs_json_write_number(json, "relative", bs_difference_share(comparison, &summary->largest));
        bs_json_write_number(json, "time", size > 0.0 ? summary->largest.time : NAN);
        bs_json_end_object(json);
    }
    bs_json_end_object(json);
}

static void write_skipped(JsonWriter *json, const Comparison *comparison)
{
    bs_json_begin_array(json, "not_compared");
    for (size_t i = 0; i < comparison->skipped_count; i++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_string(json, "column", comparison->skipped[i].name);
        bs_json_write_bool(json, "in_a", comparison->skipped[i].present[0]);
        bs_json_write_bool(json, "in_b", comparison->skipped[i].present[1]);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

static void print_json(const Comparison *comparison, Tolerance tolerance)
{
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    bs_json_write_bool(&json, "same", comparison->same);
    bs_json_write_number(&json, "tolerance", tolerance.fraction);
    bs_json_write_bool(&json, "envelope", tolerance.envelope);
    bs_json_write_count(&json, "rows_a", comparison->rows[0]);
    bs_json_write_count(&json, "rows_b", comparison->rows[1]);
    write_difference(&json, "first_difference", comparison->values_differ, &comparison->first);
    write_difference(&json, "time_mismatch", comparison->times_differ, &comparison->first_time);
    write_columns(&json, comparison);
    write_skipped(&json, comparison);
    bs_json_end_object(&json);
}

static Status run_compare(const Arguments *arguments, Error *error)
{
    const char *const *paths = arguments->operands;
    const bool envelope = bs_option_given(arguments, "--envelope");
    Tolerance tolerance = {envelope ? envelope_tolerance : usual_tolerance, envelope};
    if (!bs_option_number(arguments, "--tolerance", 0.0, 1.0, &tolerance.fraction, error)) {
        return error->status;
    }
    if (bs_is_folder(paths[0]) || bs_is_folder(paths[1])) {
        return bs_cli_compare_folders(arguments, tolerance, error);
    }
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0) {
        bs_error_set(error, BS_BAD_INPUT, "only one of the traces can be standard input");
        return error->status;
    }
    Comparison *comparison = bs_comparison_create(paths[0], paths[1], tolerance, error);
    if (!comparison) {
        return error->status;
    }
    if (arguments->json) {
        print_json(comparison, tolerance);
    } else {
        print_text(comparison, paths, tolerance);
    }
    const Status status = comparison->same ? BS_OK : BS_DIFFERENT;
    bs_comparison_destroy(comparison);
    return status;
}

static const Option compare_options[] = {
    {.name = "--tolerance",
     .value = "FRACTION",
     .help = "How far values may differ, as a fraction of the peak energy for columns in joules, "
             "and otherwise of the column's own peak (1e-6, or 0.02 for envelopes)."},
    {.name = "--envelope",
     .help = "Compare 25 ms at a time, for chaotic sounds made by different versions or machines."},
    {0},
};

const Command bs_compare_command = {
    .name = "compare",
    .operands = "A.csv B.csv",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Tell whether two energy traces, or two batches, are the same.",
    .details = "Shows where they first part and the largest difference in each column. Exits with "
               "0 if they are the same and 1 if they differ. A trace that a spreadsheet has saved "
               "is fine, and - is standard input. Given two folders, it lists the traces and audio "
               "files that have moved or are missing.",
    .options = compare_options,
    .run = run_compare,
};

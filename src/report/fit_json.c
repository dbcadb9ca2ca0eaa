#include "report/fit_json.h"

#include "base/units.h"

static const char *const stage_keys[BS_FIT_STAGES] = {"recorded", "before", "physics", "after"};

static void write_stages(JsonWriter *json, const Measurement stages[BS_FIT_STAGES], bool pitched)
{
    for (FitStage stage = 0; stage < BS_FIT_STAGES; stage++) {
        bs_json_begin_object(json, stage_keys[stage]);
        if (pitched) {
            bs_json_write_number(json, "hz", stages[stage].hz);
        }
        if (pitched && stage != BS_RECORDED) {
            bs_json_write_number(json, "cents", bs_fit_cents(stages, stage));
        }
        bs_json_write_number(json, "db", stages[stage].db);
        bs_json_write_number(json, "t60", stages[stage].t60);
        bs_json_end_object(json);
    }
}

static void write_partials(JsonWriter *json, const FitResult *result)
{
    bs_json_begin_array(json, "partials");
    for (size_t p = 0; p < result->partial_count; p++) {
        const FittedPartial *partial = &result->partials[p];
        bs_json_begin_object(json, NULL);
        bs_json_write_bool(json, "paired", partial->paired);
        bs_json_write_string(json, "part", partial->part);
        bs_json_write_number(json, "mode", partial->mode == BS_NONE ? NAN : (double)partial->mode);
        write_stages(json, partial->stages, true);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

static void write_bands(JsonWriter *json, const FitResult *result)
{
    bs_json_begin_array(json, "bands");
    for (size_t b = 0; b < BS_BAND_COUNT; b++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "hz", result->bands[b][BS_RECORDED].hz);
        write_stages(json, result->bands[b], false);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

static void write_misfits(JsonWriter *json, const FitResult *result)
{
    bs_json_begin_object(json, "errors");
    for (FitStage stage = BS_BEFORE; stage < BS_FIT_STAGES; stage++) {
        const Misfit *misfit = &result->misfits[stage];
        bs_json_begin_object(json, stage_keys[stage]);
        bs_json_write_number(json, "cents", misfit->cents);
        bs_json_write_number(json, "worst_cents", misfit->worst_cents);
        bs_json_write_number(json, "db", misfit->db);
        bs_json_write_number(json, "t60_ratio", misfit->decay);
        bs_json_end_object(json);
    }
    bs_json_end_object(json);
}

static void write_changes(JsonWriter *json, const FitResult *result)
{
    bs_json_begin_array(json, "changes");
    for (const FitChange *change = result->changes; change < result->changes + result->change_count;
         change++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_string(json, "path", change->path);
        bs_json_write_number(json, "from", change->from);
        bs_json_write_number(json, "to", change->to);
        bs_json_write_string(json, "unit", bs_units_symbol(change->unit));
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

void bs_fit_write_json(JsonWriter *json, const FitResult *result)
{
    bs_json_write_string(json, "start", result->start);
    bs_json_write_string(json, "recording", result->recording);
    bs_json_write_number(json, "onset", result->onset);
    bs_json_write_number(json, "analyzed", result->seconds);
    bs_json_write_string(json, "method", result->by_bands ? "bands" : "partials");
    bs_json_write_bool(json, "near", result->near);
    bs_json_write_string(json, "suggestion", result->suggestion);
    bs_json_write_number(json, "paired_share", result->paired_share);
    bs_json_write_number(json, "start_note", result->start_note);
    bs_json_write_number(json, "note", result->note);
    bs_json_write_number(json, "size", result->size);
    bs_json_write_count(json, "trims", result->trim_count);
    write_misfits(json, result);
    write_partials(json, result);
    write_bands(json, result);
    write_changes(json, result);
}

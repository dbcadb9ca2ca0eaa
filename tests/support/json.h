/* Looks into the JSON that the program printed. What is missing fails the test. */
#ifndef BS_TESTS_SUPPORT_JSON_H
#define BS_TESTS_SUPPORT_JSON_H

#include "tests/support/program.h"

#include <cJSON.h>
#include <check.h>
#include <stdlib.h>
#include <string.h>

/* The output of a run that succeeded, for cJSON_Delete. */
static inline cJSON *json_of(Outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "exit status %d: %.2000s", outcome.status, outcome.err);
    cJSON *json = cJSON_ParseWithOpts(outcome.out, NULL, true);
    ck_assert_msg(cJSON_IsObject(json), "not one JSON object: %.2000s", outcome.out);
    return json;
}

/* `path` is such as "partials.0.hz". */
static inline const cJSON *json_at(const cJSON *json, const char *path)
{
    for (const char *rest = path; *rest;) {
        char step[64];
        const size_t length = strcspn(rest, ".");
        snprintf(step, sizeof step, "%.*s", (int)length, rest);
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, step);
        ck_assert_msg(json != NULL, "%s is missing", path);
        rest += length + (rest[length] != '\0');
    }
    return json;
}

static inline double json_number(const cJSON *json, const char *path)
{
    ck_assert_msg(cJSON_IsNumber(json_at(json, path)), "%s is no number", path);
    return cJSON_GetNumberValue(json_at(json, path));
}

static inline const char *json_text(const cJSON *json, const char *path)
{
    ck_assert_msg(cJSON_IsString(json_at(json, path)), "%s is no string", path);
    return cJSON_GetStringValue(json_at(json, path));
}

#endif

#include "report/page/fit_page.h"

#include "report/fit_json.h"
#include "report/page/preview.h"

#include <string.h>

static const char *without_folder(const char *path)
{
    const char *folder_end = strrchr(path, '/');
    return folder_end ? folder_end + 1 : path;
}

/* A page may be passed on, so it names the inputs without their folders. */
static void write_facts(JsonWriter *json, const FitResult *result)
{
    FitResult shown = *result;
    shown.start = without_folder(result->start);
    shown.recording = without_folder(result->recording);
    bs_fit_write_json(json, &shown);
    bs_json_write_count(json, "channels", result->recorded.channels);
    bs_json_write_warnings(json, &result->warnings);
}

bool bs_fit_page_write(const FitResult *result, FILE *stream, Error *error)
{
    Page page;
    if (!bs_page_begin(&page, stream, "fit.html", error)) {
        return false;
    }
    const Sound *recorded = &result->recorded;
    const Sound *fitted = &result->fitted;
    const double seconds =
        fmin((double)recorded->length / recorded->rate, (double)fitted->length / fitted->rate);
    write_facts(&page.facts, result);
    const bool ok = bs_preview_write_sound(recorded, "recorded", seconds, &page, error) &&
                    bs_preview_write_sound(fitted, "fitted", seconds, &page, error);
    return bs_page_end(&page, error) && ok;
}

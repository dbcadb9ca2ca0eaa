#include "model/material.h"
#include "tests/support/json.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static const cJSON *named(const cJSON *json, const char *list, const char *name)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_at(json, list)) {
        if (strcmp(json_text(item, "name"), name) == 0) {
            return item;
        }
    }
    ck_abort_msg("%s is not among the %s", name, list);
    return NULL;
}

START_TEST(lists_everything_within_80_columns)
{
    Scratch scratch = scratch_create();
    const Outcome all = RUN(&scratch, "list");
    ck_assert_int_eq(all.status, 0);
    assert_fits_80_columns(all.out);
    ASSERT_CONTAINS(all.out, "\n  gong ");
    ASSERT_CONTAINS(all.out, "\n  membrane ");
    ASSERT_CONTAINS(all.out, "2.07e11 Pa");
    ASSERT_CONTAINS(all.out, "A timpani stick.");
    ASSERT_CONTAINS(all.out, "typical values");
    const Outcome mallets = RUN(&scratch, "list", "Mallets");
    ASSERT_CONTAINS(mallets.out, "0.028 kg");
    ck_assert_ptr_null(strstr(mallets.out, "Materials"));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(json_holds_the_values_in_si)
{
    Scratch scratch = scratch_create();
    cJSON *json = json_of(RUN(&scratch, "list", "--json"));
    ck_assert_str_eq(json_text(named(json, "presets", "gong"), "type"), "shell");
    const cJSON *preset = NULL;
    cJSON_ArrayForEach (preset, json_at(json, "presets")) {
        ck_assert_str_ne(json_text(preset, "description"), "");
    }
    for (size_t i = 0; bs_material_names[i].name; i++) {
        const cJSON *material = named(json, "materials", bs_material_names[i].name);
        ck_assert_double_eq(json_number(material, "young"), bs_material_named(i).young);
        ck_assert_double_eq(json_number(material, "density"), bs_material_named(i).density);
    }
    ck_assert_double_eq(json_number(named(json, "mallets", "felt"), "exponent"), 2.54);
    ASSERT_CONTAINS(json_text(named(json, "instruments", "bar"), "description"), "undercut");
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_unknown_list_exits_2)
{
    Scratch scratch = scratch_create();
    const Outcome near = RUN(&scratch, "list", "material");
    ck_assert_int_eq(near.status, 2);
    ck_assert_str_eq(near.err, "beadsynth: cannot list material; did you mean materials?\n");
    ASSERT_CONTAINS(RUN(&scratch, "list", "zzz").err, "expected presets, instruments");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lists_everything_within_80_columns);
    tcase_add_test(tests, json_holds_the_values_in_si);
    tcase_add_test(tests, an_unknown_list_exits_2);
}

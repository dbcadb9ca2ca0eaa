#include "preset/set.h"

#include "base/decoding.h"
#include "base/spelling.h"
#include "preset/fault.h"
#include "preset/form.h"
#include "preset/lead_path.h"
#include "preset/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 32 };

typedef struct {
    const char *steps[MOST_STEPS + 1]; /* the path's keys and indices, then NULL */
    const char *value;
    bool removes;
    Error *error;
} Edit;

/* Where one step of the path leads. */
typedef struct {
    cJSON *container;
    cJSON *value;       /* what is there now, or NULL */
    const Param *param; /* NULL for a key that the tables lack, which can only be removed */
    Place place;
} Slot;

static bool edit_within(const Edit *edit, const char *const *step, const Place *place,
                        cJSON *container, const Param *param);

static bool parse_index(const char *step, size_t *index)
{
    const char *digits = bs_spelling_skip_spaces(step);
    char *end = NULL;
    *index = strtoul(digits, &end, 10);
    return isdigit((unsigned char)*digits) && !*bs_spelling_skip_spaces(end);
}

static bool is_array(const Param *param)
{
    return param->kind == BS_TUPLE || param->kind == BS_LIST;
}

/* The first member named `key` in any variant, since a later --set may change the type. */
static const Param *member_of_any_variant(const Param *tagged, const char *key)
{
    static const Param type = {.key = BS_TYPE_KEY, .kind = BS_TEXT};
    const Param *member = bs_spelling_matches(key, BS_TYPE_KEY) ? &type : NULL;
    for (const Param *const *variant = tagged->variants; *variant && !member; variant++) {
        member = bs_table_member(*variant, key);
    }
    return member;
}

static bool find_key(const Edit *edit, const char *key, const Param *param, Slot *slot)
{
    const Param *tagged = param->kind == BS_TAGGED ? param : NULL;
    const Param *object = tagged ? bs_json_variant(slot->container, tagged) : param;
    slot->param = object ? bs_table_member(object, key) : NULL;
    if (!slot->param && tagged) {
        slot->param = member_of_any_variant(tagged, key);
    }
    slot->place.key = slot->param ? slot->param->key : key;
    slot->value = bs_json_find(slot->container, slot->place.key);
    if (slot->param || (slot->value && edit->removes)) {
        return true;
    }
    return bs_fault_unknown_key(&slot->place, object ? object : tagged->variants[0], tagged,
                                edit->error);
}

static bool find_item(const Edit *edit, const char *step, const Param *param, Slot *slot)
{
    const size_t count = (size_t)cJSON_GetArraySize(slot->container);
    const bool tuple = param->kind == BS_TUPLE;
    size_t limit = count + 1;
    if (tuple && limit > bs_table_member_count(param)) {
        limit = bs_table_member_count(param);
    }
    size_t index = 0;
    if (!parse_index(step, &index) || index >= limit) {
        Phrase message = {0};
        bs_fault_add_path(&message, slot->place.parent);
        bs_phrase_add(&message, " has %zu item%s; expected the index %s%zu, not ", count,
                      count == 1 ? "" : "s", limit > 1 ? "0 to " : "", limit - 1);
        bs_phrase_add_excerpt(&message, step);
        return BS_FAIL(edit->error, BS_BAD_INPUT, "%s", message.text);
    }
    slot->place.index = index;
    slot->param = tuple ? &param->members[index] : param->item;
    slot->value = cJSON_GetArrayItem(slot->container, (int)index);
    return true;
}

/* Puts `value` in the slot, taking it over. NULL means that memory ran out in making it. */
static bool store(const Edit *edit, const Slot *slot, cJSON *value)
{
    if (value && slot->place.key &&
        cJSON_AddItemToObject(slot->container, slot->place.key, value)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(slot->container, slot->value));
        return true;
    }
    if (value && !slot->place.key &&
        (slot->value ? cJSON_ReplaceItemViaPointer(slot->container, slot->value, value)
                     : cJSON_AddItemToArray(slot->container, value))) {
        return true;
    }
    cJSON_Delete(value);
    return BS_FAIL_MEMORY(edit->error);
}

static bool assign(const Edit *edit, const Slot *slot)
{
    const char first = *bs_spelling_skip_spaces(edit->value);
    const bool text = slot->param->kind == BS_TEXT && !slot->param->verbatim;
    cJSON *value = NULL;
    if (text && first != '"') {
        value = cJSON_CreateString(edit->value); /* even 808 or [draft] */
    } else if (first != '[' && first != '{') {
        value = bs_json_parse_or_quote(edit->value);
    } else {
        /* A value that opens with a bracket is meant as JSON, so report its errors. */
        value = bs_json_parse(edit->value, edit->error);
        if (!value) {
            bs_error_prefix(edit->error, "value:");
            return false;
        }
    }
    if (value) {
        bs_json_mark_set(value);
    }
    return store(edit, slot, value);
}

static bool remove_value(const Edit *edit, const Slot *slot)
{
    if (!slot->value && !slot->place.key) {
        Phrase path = {0};
        bs_fault_add_path(&path, &slot->place);
        return BS_FAIL(edit->error, BS_BAD_INPUT, "%s is missing; expected an item to remove",
                       path.text);
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(slot->container, slot->value));
    return true;
}

static bool can_enter(const Param *param, const char *step)
{
    size_t index = 0;
    return parse_index(step, &index) ? is_array(param)
                                     : param->kind == BS_OBJECT || param->kind == BS_TAGGED;
}

/* The array or object that `step` enters when `param` holds `value`, or NULL. */
static const Param *entered_by(const char *step, const Param *param, const cJSON *value)
{
    if (param->kind != BS_EITHER) {
        return is_array(param) || param->kind == BS_OBJECT || param->kind == BS_TAGGED ? param
                                                                                       : NULL;
    }
    const Param *held = value ? bs_json_alternative(value, param) : NULL;
    if (held && can_enter(held, step)) {
        return held;
    }
    BS_FOR_MEMBERS (alternative, param) {
        if (can_enter(alternative, step)) {
            return alternative;
        }
    }
    return NULL;
}

static bool fail_to_enter(const Edit *edit, const char *step, const Slot *slot)
{
    Phrase message = {0};
    bs_fault_add_path(&message, &slot->place);
    bs_phrase_add(&message, " has no part named ");
    bs_phrase_add_excerpt(&message, step);
    if (slot->param) {
        bs_phrase_add(&message, "; expected ");
        bs_form_add_expected(&message, slot->param);
    }
    return BS_FAIL(edit->error, BS_BAD_INPUT, "%s", message.text);
}

/* Replaces the slot's value, a shorthand for `object`, with the object that it stands for. */
static bool spell_out(const Edit *edit, Slot *slot, const Param *object)
{
    cJSON *whole = cJSON_CreateObject();
    cJSON *part = cJSON_Duplicate(slot->value, true);
    if (!cJSON_AddItemToObject(whole, object->shorthand, part)) {
        cJSON_Delete(whole);
        cJSON_Delete(part);
        return BS_FAIL_MEMORY(edit->error);
    }
    if (!store(edit, slot, whole)) {
        return false;
    }
    slot->value = whole;
    return true;
}

/* Applies the edit to a new, empty array or object, and stores that in the slot. For a removal, it
 * only checks the path. */
static bool edit_afresh(const Edit *edit, const char *const *step, const Slot *slot,
                        const Param *param)
{
    cJSON *fresh = is_array(param) ? cJSON_CreateArray() : cJSON_CreateObject();
    if (!fresh) {
        return BS_FAIL_MEMORY(edit->error);
    }
    const bool ok = edit_within(edit, step, &slot->place, fresh, param);
    if (!ok || edit->removes) {
        cJSON_Delete(fresh);
        return ok;
    }
    bs_json_mark_set(fresh);
    return store(edit, slot, fresh);
}

/* Writes out the default of a value that was left out, so that the parts not edited keep it. */
static bool start_from_fallback(const Edit *edit, Slot *slot)
{
    if (!bs_json_is_left_out(slot->value) || !slot->param->fallback ||
        slot->param->kind == BS_TAGGED) {
        return true;
    }
    cJSON *fallback = bs_json_parse_or_quote(slot->param->fallback);
    if (!store(edit, slot, fallback)) {
        return false;
    }
    slot->value = fallback;
    return true;
}

/* Carries on with `step` inside the slot's value. */
static bool descend(const Edit *edit, const char *const *step, Slot *slot)
{
    if (slot->param && !start_from_fallback(edit, slot)) {
        return false;
    }
    const Param *param = slot->param ? entered_by(*step, slot->param, slot->value) : NULL;
    if (!param) {
        return fail_to_enter(edit, *step, slot);
    }
    if (bs_json_is_left_out(slot->value) ||
        (param != slot->param && param != bs_json_alternative(slot->value, slot->param))) {
        return edit_afresh(edit, step, slot, param);
    }
    if (!bs_json_fits(slot->value, param)) {
        /* Replacing it would silently drop what the file says. */
        slot->place.value = slot->value;
        return bs_fault_value(&slot->place, param, NULL, edit->error);
    }
    if (param->shorthand && !cJSON_IsObject(slot->value) && !spell_out(edit, slot, param)) {
        return false;
    }
    return edit_within(edit, step, &slot->place, slot->value, param);
}

static bool edit_within(const Edit *edit, const char *const *step, const Place *place,
                        cJSON *container, const Param *param)
{
    Slot slot = {.container = container, .place = {.parent = place}};
    if (!(is_array(param) ? find_item(edit, *step, param, &slot)
                          : find_key(edit, *step, param, &slot))) {
        return false;
    }
    if (step[1]) {
        return descend(edit, step + 1, &slot);
    }
    return edit->removes ? remove_value(edit, &slot) : assign(edit, &slot);
}

/* Cuts `text` into the edit's steps and value. play[0].speed is taken as play.0.speed. */
static bool split(char *text, Edit *edit)
{
    static const char separators[] = ".[]";
    char *equals = strchr(text, '=');
    size_t count = 0;
    if (equals) {
        *equals = '\0';
        edit->value = equals + 1;
        edit->removes = bs_spelling_matches(edit->value, "null");
        char *rest = NULL;
        for (char *step = strtok_r(text, separators, &rest); step && count < MOST_STEPS;
             step = strtok_r(NULL, separators, &rest)) {
            edit->steps[count++] = step;
        }
    }
    return count > 0 ||
           BS_FAIL(edit->error, BS_BAD_INPUT, "expected path=value, such as play.0.speed=5");
}

bool bs_set_apply(cJSON *document, const Param *root, const char *assignment, Error *error)
{
    Arena scratch = {0};
    const char *whole = bs_lead_path(assignment, bs_lead_index(document), &scratch);
    char *text = bs_arena_ok(&scratch, error)
                     ? bs_decode(whole, strlen(whole), BS_REQUIRE_UTF8, error)
                     : NULL;
    bs_arena_free(&scratch);
    Edit edit = {.error = error};
    const Place top = {0};
    const bool ok =
        text && split(text, &edit) && edit_within(&edit, edit.steps, &top, document, root);
    free(text);
    if (!ok) {
        Phrase excerpt = {0};
        bs_phrase_add_excerpt(&excerpt, assignment);
        bs_error_prefix(error, "--set %s: ", excerpt.text);
    }
    return ok;
}

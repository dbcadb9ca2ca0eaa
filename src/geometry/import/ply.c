#include "geometry/import/ply.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENTS = 16, MAX_PROPERTIES = 96, MAX_WORDS = 5, LINE_SIZE = 256 };

typedef struct {
    size_t count_size; /* 0 unless it is a list */
    size_t value_size;
} Property;

typedef struct {
    char name[32];
    size_t count, property_count;
    Property properties[MAX_PROPERTIES];
    const char *lines, *lines_end; /* in the header */
} Element;

typedef struct {
    const char *at, *end;
    char format[32];
    Element elements[MAX_ELEMENTS];
    size_t element_count;
} Ply;

/* 0 if there is no such type. */
static size_t size_of_type(const char *name)
{
    static const char *const types[][6] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32", "float", "float32"},
                                           {"double", "float64"}};
    for (size_t row = 0; row < BS_COUNT_OF(types); row++) {
        for (size_t i = 0; i < BS_COUNT_OF(types[row]) && types[row][i]; i++) {
            if (strcmp(name, types[row][i]) == 0) {
                return (size_t)1 << row;
            }
        }
    }
    return 0;
}

static bool add_property(Element *element, char *const *words)
{
    const bool list = strcmp(words[1], "list") == 0;
    const Property property = {list ? size_of_type(words[2]) : 0,
                               size_of_type(words[list ? 3 : 1])};
    if (element->property_count == MAX_PROPERTIES || property.value_size == 0 ||
        (list && property.count_size == 0)) {
        return false;
    }
    element->properties[element->property_count++] = property;
    return true;
}

/* `ply->at` is already past the line. Any line that PLY does not define is a comment. */
static bool read_line(Ply *ply, const char *start, char *const *words)
{
    if (strcmp(words[0], "format") == 0) {
        snprintf(ply->format, sizeof(ply->format), "%s", words[1]);
    } else if (strcmp(words[0], "element") == 0) {
        if (ply->element_count == MAX_ELEMENTS) {
            return false;
        }
        Element *element = &ply->elements[ply->element_count++];
        *element =
            (Element){.count = strtoul(words[2], NULL, 10), .lines = start, .lines_end = ply->at};
        snprintf(element->name, sizeof(element->name), "%s", words[1]);
    } else if (strcmp(words[0], "property") == 0) {
        if (ply->element_count == 0) {
            return false;
        }
        ply->elements[ply->element_count - 1].lines_end = ply->at;
        return add_property(&ply->elements[ply->element_count - 1], words);
    }
    return true;
}

static bool read_header(Ply *ply, Error *error)
{
    for (size_t number = 1;; number++) {
        const char *start = ply->at;
        const char *stop = strchr(start, '\n');
        if (!stop) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "the PLY header has no end_header; export the file again");
        }
        ply->at = stop + 1;
        char line[LINE_SIZE];
        snprintf(line, sizeof(line), "%.*s", (int)(stop - start), start);
        char *words[MAX_WORDS];
        char *rest = NULL;
        for (size_t w = 0; w < MAX_WORDS; w++) {
            words[w] = strtok_r(w == 0 ? line : NULL, " \t\r", &rest);
            words[w] = words[w] ? words[w] : "";
        }
        if (strcmp(words[0], "end_header") == 0) {
            return true;
        }
        if (!read_line(ply, start, words)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "line %zu of the PLY header, \"%s %s %s\", cannot be read; export the "
                           "file again, with only vertices and faces",
                           number, words[0], words[1], words[2]);
        }
    }
}

/* Passes one value, and gives it as a whole number, which is of use only for a list's length. */
static bool pass_value(Ply *ply, size_t size, size_t *number)
{
    if (strcmp(ply->format, "ascii") == 0) {
        ply->at += strspn(ply->at, " \t\r\n");
        *number = strtoul(ply->at, NULL, 10);
        size = strcspn(ply->at, " \t\r\n");
    } else if (size <= (size_t)(ply->end - ply->at)) {
        const bool big = strcmp(ply->format, "binary_big_endian") == 0;
        *number = 0;
        for (size_t i = 0; i < size; i++) {
            *number = *number << 8 | (unsigned char)ply->at[big ? i : size - 1 - i];
        }
    } else {
        size = 0;
    }
    ply->at += size;
    return size > 0;
}

static bool pass_element(Ply *ply, const Element *element, Error *error)
{
    for (size_t i = 0; element->property_count > 0 && i < element->count; i++) {
        bool ok = true;
        for (size_t p = 0; ok && p < element->property_count; p++) {
            const Property property = element->properties[p];
            size_t values = 1;
            ok = property.count_size == 0 || pass_value(ply, property.count_size, &values);
            for (size_t ignored = 0; ok && values > 0; values--) {
                ok = pass_value(ply, property.value_size, &ignored);
            }
        }
        if (!ok) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "the file ends in %s %zu of %zu; download or export it again",
                           element->name, i + 1, element->count);
        }
    }
    return true;
}

static bool is_kept(const Element *element)
{
    return strcmp(element->name, "vertex") == 0 || strcmp(element->name, "face") == 0;
}

static bool write_header(const Ply *ply, size_t most_faces, FILE *out, Error *error)
{
    fprintf(out, "ply\nformat %s 1.0\n", ply->format);
    size_t faces = 0;
    for (const Element *element = ply->elements; element < ply->elements + ply->element_count;
         element++) {
        if (is_kept(element)) {
            fwrite(element->lines, 1, (size_t)(element->lines_end - element->lines), out);
        }
        faces = strcmp(element->name, "face") == 0 ? element->count : faces;
    }
    /* Assimp skips a line feed after the first character that ends this line. */
    fputs("end_header\r\n", out);
    return (faces > 0 && faces <= most_faces) ||
           BS_FAIL(error, BS_BAD_INPUT, "the file has %zu faces; expected 1 to %zu, so %s", faces,
                   most_faces,
                   faces > 0 ? "simplify it (in Blender: Decimate)"
                             : "make a surface from its points and export that");
}

bool bs_ply_trim(const char *bytes, size_t size, size_t most_faces, FILE *out, Error *error)
{
    Ply ply = {.at = bytes, .end = bytes + size};
    if (!read_header(&ply, error) || !write_header(&ply, most_faces, out, error)) {
        return false;
    }
    const bool text = strcmp(ply.format, "ascii") == 0;
    for (const Element *element = ply.elements; element < ply.elements + ply.element_count;
         element++) {
        const char *start = ply.at += text ? strspn(ply.at, " \t\r\n") : 0;
        if (!pass_element(&ply, element, error)) {
            return false;
        }
        if (is_kept(element)) {
            fwrite(start, 1, (size_t)(ply.at - start), out);
            fputs(text ? "\n" : "", out);
        }
    }
    return true;
}

#include "geometry/import/formats.h"

#include "base/decoding.h"
#include "geometry/import/ply.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { STL_TITLE_BYTES = 80, STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50 };

static const char blanks[] = " \t\r\n";

bool bs_mesh_check_triangles(size_t count, Error *error)
{
    return count <= BS_MAX_MESH_TRIANGLES ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "the file has %zu faces; expected at most %d, so simplify it (in Blender: "
                   "Decimate)",
                   count, BS_MAX_MESH_TRIANGLES);
}

static bool starts_with_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && strchr(blanks, text[length]);
}

static bool refuse_format(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT,
                   "this is not a whole OBJ, STL or PLY file with faces; export one of those");
}

static size_t stated_facets(const char *bytes)
{
    size_t count = 0;
    for (size_t i = STL_HEADER_BYTES; i-- > STL_TITLE_BYTES;) {
        count = count << 8 | (unsigned char)bytes[i];
    }
    return count;
}

/* The title is dropped, since one that starts with "solid" looks like text. Some programs leave
 * the count 0, and some pad the file. */
static bool rewrite_binary_stl(const char *bytes, size_t size, FILE *out, Error *error)
{
    const size_t held = (size - STL_HEADER_BYTES) / STL_FACET_BYTES;
    const size_t count = stated_facets(bytes) > 0 ? stated_facets(bytes) : held;
    if (count == 0) {
        return refuse_format(error);
    }
    if (count > held) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "as a binary STL file this states %zu triangles and holds %zu; download it "
                       "again, or export OBJ, STL or PLY",
                       count, held);
    }
    if (!bs_mesh_check_triangles(count, error)) {
        return false;
    }
    for (size_t i = 0; i < STL_HEADER_BYTES; i++) {
        fputc(i < STL_TITLE_BYTES ? 0 : (uint8_t)(count >> 8 * (i - STL_TITLE_BYTES)), out);
    }
    fwrite(bytes + STL_HEADER_BYTES, STL_FACET_BYTES, count, out);
    return true;
}

/* The next line that is not blank, without its indentation; or NULL. */
static char *next_line(char **text)
{
    char *line = *text + strspn(*text, blanks);
    *text = line + strcspn(line, "\r\n");
    if (**text) {
        *(*text)++ = '\0';
    }
    return *line ? line : NULL;
}

/* All the solids become one with no name, so that no name is taken for a keyword. */
static bool rewrite_text_stl(char *text, FILE *out, Error *error)
{
    size_t facets = 0;
    bool ended = false;
    fputs("solid\n", out);
    for (char *line = next_line(&text); line; line = next_line(&text)) {
        for (char *letter = line; *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        if (starts_with_word(line, "facet")) {
            facets++;
            ended = false;
            fputs("facet normal 0 0 0\n", out);
        } else if (starts_with_word(line, "vertex")) {
            fprintf(out, "%s\n", line);
        }
        ended = ended || strncmp(line, "endsolid", strlen("endsolid")) == 0 ||
                strncmp(line, "end solid", strlen("end solid")) == 0;
    }
    fputs("endsolid\n", out);
    return (facets > 0 || refuse_format(error)) && bs_mesh_check_triangles(facets, error) &&
           (ended || BS_FAIL(error, BS_BAD_INPUT,
                             "the file ends in facet %zu, with no endsolid; download or export it "
                             "again",
                             facets));
}

/* Assimp skips, without a word, a vertex that has a number it does not expect, such as ".5", or
 * more than six of them. Every later face then joins the wrong vertices. */
static bool write_vertex(char *words, size_t number, FILE *out, Error *error)
{
    char *rest = NULL;
    fputc('v', out);
    for (size_t axis = 0; axis < 3; axis++) {
        const char *word = strtok_r(axis == 0 ? words : NULL, blanks, &rest);
        const char *digits = word ? word + (*word == '-' || *word == '+') : "";
        if (!isdigit((unsigned char)digits[*digits == '.']) ||
            digits[strspn(digits, "0123456789.,eE+-")]) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "vertex %zu has the coordinate \"%.40s\"; expected three finite numbers",
                           number, word ? word : "");
        }
        fputs(*word == '-' ? " -0" : " 0", out);
        fputs(digits, out);
    }
    fputc('\n', out);
    return true;
}

/* Drops the numbers of normals and texture coordinates. */
static void write_face(char *words, FILE *out)
{
    char *rest = NULL;
    fputc('f', out);
    for (const char *word = strtok_r(words, blanks, &rest); word;
         word = strtok_r(NULL, blanks, &rest)) {
        fputc(' ', out);
        fwrite(word, 1, strcspn(word, "/"), out);
    }
    fputc('\n', out);
}

/* A backslash continues a vertex or a face on the next line. Elsewhere it may end a path. */
static void join_lines(char *text)
{
    for (char *line = text; *line; line += strspn(line, blanks)) {
        const bool joins = starts_with_word(line, "f") || starts_with_word(line, "v");
        line += strcspn(line, "\r\n");
        while (joins && line[-1] == '\\') {
            memset(line - 1, ' ', 1 + strspn(line, "\r\n"));
            line += strcspn(line, "\r\n");
        }
    }
}

/* Only vertices and faces are kept, so no material file is looked for. */
static bool rewrite_obj(char *text, FILE *out, Error *error)
{
    size_t vertices = 0;
    size_t faces = 0;
    join_lines(text);
    for (char *line = next_line(&text); line; line = next_line(&text)) {
        line[strcspn(line, "#")] = '\0';
        if (starts_with_word(line, "f")) {
            faces++;
            write_face(line + 1, out);
        } else if (starts_with_word(line, "v") && !write_vertex(line + 1, ++vertices, out, error)) {
            return false;
        }
    }
    return (faces > 0 || refuse_format(error)) && bs_mesh_check_triangles(faces, error);
}

static const char *rewrite_text(char *text, FILE *out, Error *error)
{
    text += strspn(text, blanks);
    if (starts_with_word(text, "ply")) {
        for (char *c = strchr(text, '\r'); c; c = strchr(c + 1, '\r')) {
            *c = c[1] == '\n' ? ' ' : '\n';
        }
        return bs_ply_trim(text, strlen(text), BS_MAX_MESH_TRIANGLES, out, error) ? "ply" : NULL;
    }
    if (strncasecmp(text, "solid", strlen("solid")) == 0) {
        return rewrite_text_stl(text, out, error) ? "stl" : NULL;
    }
    return rewrite_obj(text, out, error) ? "obj" : NULL;
}

/* The count in a binary STL file's header has a zero byte, and text has none there unless a
 * byte-order mark declares wide characters. */
static bool is_binary_stl(const char *bytes, size_t size)
{
    if (size < STL_HEADER_BYTES) {
        return false;
    }
    const bool wide = memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0;
    return size == STL_HEADER_BYTES + STL_FACET_BYTES * stated_facets(bytes) ||
           (!wide && bytes[STL_HEADER_BYTES - 1] == 0);
}

const char *bs_mesh_format_rewrite(const char *bytes, size_t size, FILE *out, Error *error)
{
    if (starts_with_word(bytes, "ply") && strstr(bytes, "format binary")) {
        return bs_ply_trim(bytes, size, BS_MAX_MESH_TRIANGLES, out, error) ? "ply" : NULL;
    }
    if (is_binary_stl(bytes, size)) {
        return rewrite_binary_stl(bytes, size, out, error) ? "stl" : NULL;
    }
    char *text = bs_decode(bytes, size, BS_KEEP_BYTES, error);
    if (!text && error->status == BS_BAD_INPUT) {
        refuse_format(error);
    }
    const char *format = text ? rewrite_text(text, out, error) : NULL;
    free(text);
    return format;
}

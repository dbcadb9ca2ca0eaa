#include "cli/analysis_text.h"

#include "base/note.h"

#include <math.h>
#include <stdio.h>

static const char not_told[] = "\nA dash marks what is absent or cannot be told.";

/* One right-aligned cell, or a dash. */
static void print_cell(int width, int decimals, bool with_sign, double value)
{
    const double unit = pow(10.0, decimals);
    const double shown = round(value * unit) / unit + 0.0; /* Adding zero turns -0 into 0. */
    if (!isfinite(value)) {
        printf("%*s", width, "-");
    } else {
        printf(with_sign ? "%+*.*f" : "%*.*f", width, decimals, shown);
    }
}

static void print_t60(double t60)
{
    print_cell(8, t60 < 1.0 ? 3 : (t60 < 10.0 ? 2 : 1), false, t60);
}

static void print_file(const char *label, const Analysis *analysis)
{
    printf("%s%s\n  %.4g s at %.0f Hz", label, analysis->path, analysis->duration, analysis->rate);
    if (analysis->silent) {
        puts(", silent");
    } else {
        printf(", with its onset at %.3f s\n", analysis->onset);
    }
    for (size_t c = 0; c < analysis->channels; c++) {
        const ChannelLevels *levels = &analysis->levels[c];
        if (levels->peak > 0.0) {
            printf("  channel %zu: peak %.1f dBFS, DC %.2g\n", c + 1, 20.0 * log10(levels->peak),
                   levels->dc);
        } else {
            printf("  channel %zu: all zeros\n", c + 1);
        }
    }
}

static void print_span(const Brightness *span)
{
    printf("%*s", 13 - printf("  %g to %g", span->start, span->end), "");
}

static void print_partials(Partials partials)
{
    puts("\nPartials, in dB against the strongest over the first half second:");
    puts(partials.count > 0 ? "         Hz  note  cents      dB  T60, s" : "  none stands out");
    for (const Partial *partial = partials.items; partial < partials.items + partials.count;
         partial++) {
        char note[8];
        double cents = 0.0;
        bs_note_nearest(partial->hz, note, &cents);
        printf("%11.2f  %-4s", partial->hz, note);
        print_cell(7, 1, true, cents);
        print_cell(8, 1, false, partial->db);
        print_t60(partial->t60);
        putchar('\n');
    }
}

void bs_analysis_print(const Analysis *analysis)
{
    print_file("", analysis);
    if (analysis->silent) {
        return;
    }
    print_partials(analysis->partials);
    puts("\nOctave bands, in dB against the whole over the first half second:\n"
         "         Hz      dB  T60, s");
    for (const Band *band = analysis->bands; band < analysis->bands + BS_BAND_COUNT; band++) {
        printf("%11.0f", band->hz);
        print_cell(8, 1, false, band->db);
        print_t60(band->t60);
        putchar('\n');
    }
    puts("\nBrightness (spectral centroid), and level against the loudest span:\n"
         "  seconds          Hz      dB");
    for (size_t i = 0; i < BS_SPAN_COUNT; i++) {
        print_span(&analysis->brightness[i]);
        print_cell(8, 0, false, analysis->brightness[i].hz);
        print_cell(8, 1, false, analysis->brightness[i].db);
        putchar('\n');
    }
    puts(not_told);
}

static void print_levels(double a, double b)
{
    print_cell(8, 1, false, a);
    print_cell(7, 1, false, b);
    print_cell(7, 1, true, b - a);
}

static void print_decays(double a, double b)
{
    print_t60(a);
    print_t60(b);
    print_cell(7, 2, false, b / a);
}

static void print_pairs(PartialPairs pairs)
{
    static const Partial absent = {NAN, NAN, NAN, NAN};
    puts("\nPartials, in dB against each file's strongest over the first half second:");
    puts(pairs.count > 0
             ? "  note      Hz A      Hz B  cents    dB A   dB B    B-A   T60 A   T60 B    B/A"
             : "  none stands out");
    for (const PartialPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        const Partial *a = pair->a ? pair->a : &absent;
        const Partial *b = pair->b ? pair->b : &absent;
        char note[8];
        double cents = 0.0;
        bs_note_nearest(pair->a ? a->hz : b->hz, note, &cents);
        printf("  %-4s", note);
        print_cell(10, 2, false, a->hz);
        print_cell(10, 2, false, b->hz);
        print_cell(7, 1, true, pair->cents);
        print_levels(a->db, b->db);
        print_decays(a->t60, b->t60);
        putchar('\n');
    }
}

void bs_analysis_print_both(const Analysis *a, const Analysis *b, PartialPairs pairs)
{
    print_file("A: ", a);
    print_file("B: ", b);
    print_pairs(pairs);
    puts("\nOctave bands, in dB against each file's whole over the first half second:\n"
         "         Hz    dB A   dB B    B-A   T60 A   T60 B    B/A");
    for (size_t i = 0; i < BS_BAND_COUNT; i++) {
        printf("%11.0f", a->bands[i].hz);
        print_levels(a->bands[i].db, b->bands[i].db);
        print_decays(a->bands[i].t60, b->bands[i].t60);
        putchar('\n');
    }
    puts("\nBrightness (spectral centroid), and level against each file's loudest span:\n"
         "  seconds        Hz A    Hz B    B/A    dB A   dB B    B-A");
    for (size_t i = 0; i < BS_SPAN_COUNT; i++) {
        print_span(&a->brightness[i]);
        print_cell(8, 0, false, a->brightness[i].hz);
        print_cell(8, 0, false, b->brightness[i].hz);
        print_cell(7, 2, false, b->brightness[i].hz / a->brightness[i].hz);
        print_levels(a->brightness[i].db, b->brightness[i].db);
        putchar('\n');
    }
    puts(not_told);
}

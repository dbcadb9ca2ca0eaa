#include "batch/sfz.h"

#include "batch/making.h"

/* How long a damper takes, s. */
static const double release_seconds = 0.3;

/* Neighbouring keys that play one sample at one detuning. */
typedef struct {
    unsigned low, high;
    long cents;
} Zone;

/* What a player must add to the semitones that it shifts a sample by. */
static long detuning(const Keyboard *keyboard, unsigned sampled, unsigned key)
{
    const double *hz = keyboard->scale.hz;
    return keyboard->retuned
               ? lround(1200.0 * log2(hz[key] / hz[sampled]) - 100.0 * ((double)key - sampled))
               : 0;
}

static void write_regions(const Batch *batch, const Keyboard *keyboard, size_t index, Zone zone,
                          FILE *out)
{
    const Item *item = &batch->items[index];
    const size_t layer = index / keyboard->round_robins % keyboard->layers;
    const List audio = bs_item_audio(batch, item);
    for (size_t f = 0; f < audio.count; f++) {
        fprintf(out, "<region> lokey=%u hikey=%u pitch_keycenter=%u tune=%ld", zone.low, zone.high,
                item->key, zone.cents % 100);
        if (zone.cents / 100 != 0) {
            fprintf(out, " transpose=%ld", zone.cents / 100);
        }
        fprintf(out, " lovel=%u hivel=%u amp_velcurve_%u=1 seq_length=%zu seq_position=%u",
                bs_layer_top(keyboard, layer) + 1, item->velocity, item->velocity,
                keyboard->round_robins, item->round_robin);
        if (audio.count > 1) {
            fprintf(out, " pan=%.0f", 200.0 * (double)f / (double)(audio.count - 1) - 100.0);
        }
        /* A player that ignores one_shot must still let the sample ring out. */
        fprintf(out, " loop_mode=%s ampeg_release=%.3g sample=%s\n",
                keyboard->damped ? "no_loop" : "one_shot",
                keyboard->damped ? release_seconds : fmin(item->receipt.figures.duration, 100.0),
                ((const FileMark *)audio.items)[f].name);
    }
}

/* Each key plays the nearest sample, or the higher of two, which sounds better shifted down. */
bool bs_sfz_write(const char *path, const Batch *batch, const Keyboard *keyboard, Error *error)
{
    OutFile *file = bs_outfile_create(path, error);
    if (!file) {
        return false;
    }
    FILE *out = bs_outfile_stream(file);
    fputs("// Made by beadsynth.\n", out);
    const size_t each = keyboard->layers * keyboard->round_robins;
    unsigned key = keyboard->low;
    for (size_t first = 0; first < batch->count; first += each) {
        const unsigned sampled = batch->items[first].key;
        const unsigned last = first + each < batch->count
                                  ? (sampled + batch->items[first + each].key - 1) / 2
                                  : keyboard->high;
        while (key <= last) {
            Zone zone = {key, key, detuning(keyboard, sampled, key)};
            while (++key <= last && detuning(keyboard, sampled, key) == zone.cents) {
                zone.high = key;
            }
            fputs("\n<group>\n", out);
            for (size_t index = first; index < first + each; index++) {
                write_regions(batch, keyboard, index, zone, out);
            }
        }
    }
    return bs_outfile_close(file, true, error);
}

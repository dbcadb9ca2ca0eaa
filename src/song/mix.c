#include "song/mix.h"

#include "audio/take_file.h"

static bool fetch(void *item, size_t size, FILE *voice, Error *error)
{
    return fread(item, size, 1, voice) == 1 ||
           BS_FAIL(error, BS_CANNOT_WRITE, "a temporary file cannot be read back");
}

static bool reserve_rows(Mix *mix, size_t count, Error *error)
{
    if (count <= mix->row_count) {
        return true;
    }
    TraceRow *rows = reallocarray(mix->rows, count, sizeof(TraceRow));
    if (!rows) {
        return BS_FAIL_MEMORY(error);
    }
    memset(rows + mix->row_count, 0, (count - mix->row_count) * sizeof(TraceRow));
    mix->rows = rows;
    mix->row_count = count;
    return true;
}

/* What a phrase starts with is work done on the song, and what it ends with is dropped. */
static bool add_rows(Mix *mix, const PhraseHeader *header, FILE *voice, Error *error)
{
    if (!reserve_rows(mix, header->first_row + header->row_count + 1, error)) {
        return false;
    }
    TraceRow *sum = mix->rows + header->first_row;
    TraceRow last = {0};
    for (size_t r = 0; r < header->row_count; r++, sum++) {
        TraceRow row;
        if (!fetch(&row, sizeof(row), voice, error)) {
            return false;
        }
        sum->energy += row.energy;
        sum->dissipated += row.dissipated - last.dissipated;
        sum->work += row.work - last.work + (r == 0 && header->first_row > 0 ? row.energy : 0.0);
        sum->balance += row.balance - last.balance;
        sum->dropped += row.dropped - last.dropped;
        sum->constrained += row.constrained - last.constrained;
        sum->max_stretch = fmax(sum->max_stretch, row.max_stretch);
        sum->contact_force = fmax(sum->contact_force, row.contact_force);
        last = row;
    }
    sum->dissipated += last.energy;
    sum->dropped += last.energy;
    return true;
}

static bool add_audio(Mix *mix, const Take *part, size_t first, double pan, Error *error)
{
    const bool placed = !isnan(pan) && part->channels <= 2;
    const size_t channels = placed ? 2 : part->channels;
    mix->take = mix->take ? mix->take : bs_take_silence(channels, part->sample_rate, 0, error);
    if (!mix->take || (first + part->frames > mix->take->frames &&
                       !bs_take_resize(mix->take, first + part->frames, error))) {
        return false;
    }
    if (mix->take->channels != channels || mix->take->sample_rate != part->sample_rate) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "by_note changes the sample rate or the number of pickups; expected the "
                       "same for every note of a song");
    }
    for (size_t c = 0; c < channels; c++) {
        const double gain = placed ? M_SQRT2 * cos(M_PI_4 * (1.0 + (c == 0 ? pan : -pan))) : 1.0;
        const float *from = part->samples + c % part->channels;
        float *to = mix->take->samples + first * channels + c;
        for (size_t frame = 0; frame < part->frames; frame++) {
            to[frame * channels] += (float)(gain * from[frame * part->channels]);
        }
    }
    return true;
}

bool bs_mix_add(Mix *mix, FILE *voice, double pan, VoiceReport *report, Error *error)
{
    PhraseHeader header;
    while (fetch(&header, sizeof(header), voice, error)) {
        if (header.row_count == 0) {
            return fetch(report, sizeof(*report), voice, error);
        }
        Take *part = add_rows(mix, &header, voice, error) ? bs_take_load(voice, error) : NULL;
        const bool ok = part && add_audio(mix, part, header.first_frame, pan, error);
        bs_take_destroy(part);
        if (!ok) {
            break;
        }
    }
    return false;
}

bool bs_mix_finish(Mix *mix, double duration, Figures *figures, Error *error)
{
    Take *take = mix->take;
    if (!isnan(duration) &&
        !bs_take_resize(take, (size_t)round(duration * take->sample_rate), error)) {
        return false;
    }
    const size_t count = take->frames * BS_ROW_RATE / take->sample_rate + 1;
    if (!reserve_rows(mix, count, error)) {
        return false;
    }
    mix->row_count = count;
    *figures = (Figures){.duration = (double)take->frames / take->sample_rate};
    double worst = 0.0;
    for (TraceRow *row = mix->rows; row < mix->rows + count; row++) {
        row->time = (double)(row - mix->rows) / BS_ROW_RATE;
        if (row > mix->rows) {
            row->dissipated += row[-1].dissipated;
            row->work += row[-1].work;
            row->balance += row[-1].balance;
            row->dropped += row[-1].dropped;
            row->constrained += row[-1].constrained;
        }
        figures->peak_energy = fmax(figures->peak_energy, fabs(row->energy));
        figures->max_stretch = fmax(figures->max_stretch, row->max_stretch);
        worst = fmax(worst, fabs(row->balance));
    }
    figures->balance_error = figures->peak_energy > 0.0 ? worst / figures->peak_energy : 0.0;
    return true;
}

void bs_mix_free(Mix *mix)
{
    bs_take_destroy(mix->take);
    free(mix->rows);
    *mix = (Mix){0};
}

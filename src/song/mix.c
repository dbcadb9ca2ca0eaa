#include "song/mix.h"

#include "audio/buffer_file.h"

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
    TraceRow *rows = bs_resize_array(mix->rows, count, sizeof(TraceRow));
    if (!rows) {
        return BS_FAIL_MEMORY(error);
    }
    memset(rows + mix->row_count, 0, (count - mix->row_count) * sizeof(TraceRow));
    mix->rows = rows;
    mix->row_count = count;
    return true;
}

/* Adds a phrase's trace. Its initial energy counts as work done on the song, and its final energy
 * as dropped. */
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
        sum->radiated += row.radiated - last.radiated;
        sum->max_stretch = fmax(sum->max_stretch, row.max_stretch);
        sum->contact_force = fmax(sum->contact_force, row.contact_force);
        last = row;
    }
    sum->dissipated += last.energy;
    sum->dropped += last.energy;
    return true;
}

/* Constant-power panning, with a gain of 1 in the middle. A channel's pan moves its keys' own
 * positions towards one side, and narrows their spread as it nears that side. */
static void pan_gains(double pan, double place, double gains[2])
{
    const double position = pan + (1.0 - fabs(pan)) * place;
    gains[0] = M_SQRT2 * cos(M_PI_4 * (1.0 + position));
    gains[1] = M_SQRT2 * cos(M_PI_4 * (1.0 - position));
}

static bool add_audio(Mix *mix, const AudioBuffer *part, size_t first, const ChannelGroup *group,
                      double place, Error *error)
{
    const bool placed = !isnan(place) && part->channels <= 2;
    const size_t channels = placed ? 2 : part->channels;
    mix->audio = mix->audio ? mix->audio : bs_audio_silence(channels, part->sample_rate, 0, error);
    if (!mix->audio || (first + part->frames > mix->audio->frames &&
                        !bs_audio_resize(mix->audio, first + part->frames, error))) {
        return false;
    }
    if (mix->audio->channels != channels || mix->audio->sample_rate != part->sample_rate) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "by_note changes the sample rate or the number of pickups; expected the "
                       "same for every note of a song");
    }
    double pan = NAN;
    double sides[2] = {1.0, 1.0};
    for (size_t frame = 0; frame < part->frames; frame++) {
        const double time = (double)(first + frame) / part->sample_rate;
        const double gain = bs_curve_at(&group->gain, time);
        const double new_pan = bs_curve_at(&group->pan, time);
        if (placed && new_pan != pan) {
            pan = new_pan;
            pan_gains(pan, place, sides);
        }
        const float *from = part->samples + frame * part->channels;
        float *to = mix->audio->samples + (first + frame) * channels;
        for (size_t c = 0; c < channels; c++) {
            to[c] += (float)(gain * sides[c % 2] * from[c < part->channels ? c : 0]);
        }
    }
    return true;
}

bool bs_mix_read_report(FILE *voice, VoiceReport *report, Error *error)
{
    fseek(voice, -(long)sizeof(*report), SEEK_END);
    return fetch(report, sizeof(*report), voice, error);
}

bool bs_mix_add(Mix *mix, FILE *voice, const ChannelGroup *groups, double place, Error *error)
{
    fseek(voice, 0, SEEK_SET);
    PhraseHeader header;
    while (fetch(&header, sizeof(header), voice, error)) {
        if (header.row_count == 0) {
            return true;
        }
        AudioBuffer *part =
            add_rows(mix, &header, voice, error) ? bs_audio_load(voice, error) : NULL;
        const bool ok =
            part && add_audio(mix, part, header.first_frame, &groups[header.group], place, error);
        bs_audio_destroy(part);
        if (!ok) {
            break;
        }
    }
    return false;
}

bool bs_mix_finish(Mix *mix, double duration, Figures *figures, Error *error)
{
    AudioBuffer *audio = mix->audio;
    if (!isnan(duration) &&
        !bs_audio_resize(audio, (size_t)round(duration * audio->sample_rate), error)) {
        return false;
    }
    const size_t count = audio->frames * BS_ROW_RATE / audio->sample_rate + 1;
    if (!reserve_rows(mix, count, error)) {
        return false;
    }
    mix->row_count = count;
    *figures = (Figures){.duration = (double)audio->frames / audio->sample_rate};
    double worst = 0.0;
    for (TraceRow *row = mix->rows; row < mix->rows + count; row++) {
        row->time = (double)(row - mix->rows) / BS_ROW_RATE;
        if (row > mix->rows) {
            row->dissipated += row[-1].dissipated;
            row->work += row[-1].work;
            row->balance += row[-1].balance;
            row->dropped += row[-1].dropped;
            row->constrained += row[-1].constrained;
            row->radiated += row[-1].radiated;
        }
        figures->peak_energy = fmax(figures->peak_energy, fabs(row->energy));
        figures->radiated = row->radiated;
        figures->max_stretch = fmax(figures->max_stretch, row->max_stretch);
        worst = fmax(worst, fabs(row->balance));
    }
    figures->balance_error = figures->peak_energy > 0.0 ? worst / figures->peak_energy : 0.0;
    return true;
}

void bs_mix_free(Mix *mix)
{
    bs_audio_destroy(mix->audio);
    free(mix->rows);
    *mix = (Mix){0};
}

#include "batch/batch.h"

#include "base/folder.h"
#include "base/hash.h"
#include "base/runner.h"
#include "base/version.h"
#include "batch/making.h"
#include "batch/names.h"
#include "preset/write.h"

#include <inttypes.h>
#include <unistd.h>

/* Items to work on, in tasks: task t has those from starts[t] up to starts[t + 1]. */
typedef struct {
    Batch *batch;
    Item **items;
    size_t *starts;
    size_t count, task_count;
} Queue;

static void fail_item(Batch *batch, Item *item, const Error *failure)
{
    item->receipt.status = failure->status;
    item->receipt.message = bs_arena_print(&batch->arena, "%s", failure->message);
}

static void describe_programme(const Programme *programme, FILE *out)
{
    fprintf(out, "%d\n", programme->timed);
    for (const SongNote *note = programme->song.notes;
         note < programme->song.notes + programme->song.count; note++) {
        fprintf(out, "%a %a %a %d %d\n", note->start, note->end, programme->scale.hz[note->key],
                note->velocity, note->channel);
    }
}

/* The preset counts as it was understood, so its comments and layout do not. */
static void describe(const Batch *batch, const Item *item, Preset preset, FILE *out)
{
    const Mastering *mastering = &batch->options.mastering;
    preset.description = NULL;
    bs_document_write(out, &bs_preset_param, &preset);
    fprintf(out, BS_VERSION " %a %u %u %u %d %d%d%d%d\n", item->source.note, item->key,
            item->velocity, item->round_robin, batch->options.kernels != NULL, batch->traces,
            batch->frames, batch->pages, batch->samples);
    for (size_t e = 0; e < preset.play.count; e++) {
        const char *file = ((const EventSpec *)((const Tagged *)preset.play.items)[e].spec)->file;
        char hash[BS_HASH_TEXT_SIZE];
        fputs(file ? bs_file_hash("", file, hash) : "", out);
    }
    if (!batch->shared_gain) {
        fprintf(out, "%s %d %d %a %a\n", batch->extension, (int)mastering->bits,
                mastering->fixed_gain, mastering->gain_db, mastering->peak_db);
    }
    if (batch->programme) {
        describe_programme(batch->programme, out);
    }
}

static bool fingerprint(Batch *batch, Item *item, Error *error)
{
    Arena scratch = {0};
    Preset preset;
    bool ok = bs_source_read(&item->source, &preset, &scratch, error);
    char *text = NULL;
    size_t size = 0;
    FILE *out = ok ? open_memstream(&text, &size) : NULL;
    if (out) {
        describe(batch, item, preset, out);
    }
    ok = ok && ((out && fclose(out) == 0) || BS_FAIL_MEMORY(error));
    if (ok) {
        item->inputs =
            bs_arena_print(&batch->arena, "%016" PRIx64, bs_hash(BS_HASH_START, text, size));
        item->receipt.seed = preset.render.seed;
    }
    free(text);
    bs_arena_free(&scratch);
    return ok;
}

/* False, leaving the item as it was, unless it has a receipt for its present inputs. */
static bool fetch_receipt(Batch *batch, Item *item)
{
    const Receipt receipt =
        bs_receipt_read(bs_receipt_path(batch, item, &batch->arena), &batch->arena);
    const bool current =
        receipt.inputs && item->inputs && strcmp(receipt.inputs, item->inputs) == 0;
    item->receipt = current ? receipt : item->receipt;
    return current;
}

/* Shards take whole groups in turn, if there are enough to go round. */
static void survey(Batch *batch)
{
    const size_t shards = batch->shard_count > 0 ? batch->shard_count : 1;
    const bool by_group = batch->items[batch->count - 1].group + 1 >= shards;
    for (size_t i = 0; i < batch->count; i++) {
        Item *item = &batch->items[i];
        item->is_ours = (by_group ? item->group : i) % shards == batch->shard;
        item->receipt.seed = BS_NONE;
        Error failure;
        if (item->refusal || !fingerprint(batch, item, &failure)) {
            fail_item(batch, item, item->refusal ? item->refusal : &failure);
        } else if (item->is_ours) {
            item->was_ready = fetch_receipt(batch, item) && item->receipt.status == BS_OK &&
                              bs_marks_hold(item->receipt.made, batch->folder);
        }
    }
}

static void divide(Queue *queue, bool by_group)
{
    queue->task_count = 0;
    for (size_t i = 0; i < queue->count; i++) {
        if (i == 0 || !by_group || queue->items[i]->group != queue->items[i - 1]->group) {
            queue->starts[queue->task_count++] = i;
        }
    }
    queue->starts[queue->task_count] = queue->count;
}

static bool render_task(void *context, size_t task, Observer observer, Error *error)
{
    const Queue *queue = context;
    return bs_items_render(queue->batch, queue->items + queue->starts[task],
                           queue->starts[task + 1] - queue->starts[task], observer, error);
}

static bool collect_renders(void *context, size_t task, const Error *failure, Error *error)
{
    const Queue *queue = context;
    const Error lost = {BS_CANNOT_WRITE,
                        "its receipt was lost; is another batch writing the same names?", false};
    for (size_t i = queue->starts[task]; i < queue->starts[task + 1]; i++) {
        if (!fetch_receipt(queue->batch, queue->items[i])) {
            fail_item(queue->batch, queue->items[i], failure ? failure : &lost);
        }
    }
    return bs_arena_ok(&queue->batch->arena, error);
}

static bool render_all(Queue *queue, Observer observer, Error *error)
{
    Batch *batch = queue->batch;
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        if (item->is_ours && item->inputs && !item->was_ready) {
            unlink(bs_receipt_path(batch, item, &batch->arena));
            item->receipt = (Receipt){.seed = item->receipt.seed};
            queue->items[queue->count++] = item;
        }
    }
    divide(queue, true);
    divide(queue, queue->task_count >= batch->jobs);
    if (!batch->options.threads && (batch->jobs == 1 || queue->task_count > 1)) {
        batch->options.threads = 1;
    }
    return bs_runner_run(&(Crew){batch->jobs, observer},
                         &(Tasks){queue->task_count, queue, render_task, collect_renders}, error);
}

/* From whatever any shard has finished, so that running a shard again undoes no gathering. */
static void choose_gain(Batch *batch)
{
    double peak = 0.0;
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        if ((item->is_ours || fetch_receipt(batch, item)) && item->receipt.status == BS_OK) {
            peak = fmax(peak, item->receipt.peak);
        }
    }
    const Mastering *mastering = &batch->options.mastering;
    batch->gain_db = mastering->fixed_gain ? mastering->gain_db
                     : peak > 1e-20        ? mastering->peak_db - 20.0 * log10(peak)
                                           : 0.0;
}

static bool deliver_task(void *context, size_t task, Observer observer, Error *error)
{
    (void)observer;
    const Queue *queue = context;
    return bs_item_deliver(queue->batch, queue->items[task], error);
}

static bool collect_delivery(void *context, size_t task, const Error *failure, Error *error)
{
    const Queue *queue = context;
    if (failure) {
        fail_item(queue->batch, queue->items[task], failure);
    }
    return failure || collect_renders(context, task, NULL, error);
}

static bool deliver_all(Queue *queue, Observer observer, Error *error)
{
    Batch *batch = queue->batch;
    choose_gain(batch);
    const char *delivery = bs_batch_delivery(batch, &batch->arena);
    queue->count = 0;
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        const Receipt *receipt = &item->receipt;
        if (item->is_ours && receipt->status == BS_OK &&
            !(receipt->delivery && strcmp(receipt->delivery, delivery) == 0 &&
              bs_marks_hold(receipt->delivered, batch->folder))) {
            queue->items[queue->count++] = item;
        }
    }
    divide(queue, false);
    return bs_runner_run(&(Crew){batch->jobs, observer},
                         &(Tasks){queue->count, queue, deliver_task, collect_delivery}, error);
}

bool bs_batch_run(Batch *batch, Observer observer, Error *error)
{
    Queue queue = {.batch = batch,
                   .items = BS_NEW(&batch->arena, Item *, batch->count),
                   .starts = BS_NEW(&batch->arena, size_t, batch->count + 1)};
    survey(batch);
    const bool ok = bs_arena_ok(&batch->arena, error) && bs_folder_make(batch->folder, error) &&
                    bs_folder_make(bs_batch_path(batch, BS_STORE, &batch->arena), error) &&
                    render_all(&queue, observer, error) &&
                    (!batch->shared_gain || deliver_all(&queue, observer, error));
    if (!ok && error->status == BS_INTERRUPTED) {
        bs_error_set(error, BS_INTERRUPTED, "interrupted; the same command carries on from here");
    }
    return ok && bs_arena_ok(&batch->arena, error);
}

#include "audio/formats/ogg_pages.h"

#include <ogg/ogg.h>

enum { BLOCK_BYTES = 1 << 16 };

/* Finds the next page whose checksum is right. False at the end of the file. */
static bool next_page(ogg_sync_state *sync, FileView *file, ogg_page *page)
{
    while (true) {
        const long found = ogg_sync_pageseek(sync, page);
        if (found > 0) {
            return true;
        }
        if (found == 0) {
            char *block = ogg_sync_buffer(sync, BLOCK_BYTES);
            const int64_t size = block ? bs_view_read(file, block, BLOCK_BYTES) : 0;
            if (size <= 0) {
                return false;
            }
            ogg_sync_wrote(sync, (long)size);
        }
    }
}

static bool check_pages(ogg_sync_state *sync, FileView *file, Error *error)
{
    ogg_page page;
    int stream = 0;
    long pages = 0;
    bool ended = false;
    while (next_page(sync, file, &page)) {
        if (ended && ogg_page_bos(&page)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "it chains several Ogg streams, and only one could be read; convert it "
                           "to WAV");
        }
        stream = pages == 0 ? ogg_page_serialno(&page) : stream;
        if (!ended && ogg_page_serialno(&page) == stream) {
            if (ogg_page_pageno(&page) != pages) {
                return BS_FAIL(error, BS_BAD_INPUT,
                               "it is damaged: Ogg page %ld is missing or corrupt", pages);
            }
            pages++;
            ended = ogg_page_eos(&page);
        }
    }
    if (ogg_sync_check(sync) != 0) {
        return BS_FAIL_MEMORY(error);
    }
    return ended || BS_FAIL(error, BS_BAD_INPUT,
                            "it is cut short or damaged: its last Ogg page is missing or corrupt");
}

bool bs_ogg_check(FileView file, Error *error)
{
    if (!bs_view_has(file, file.position, "OggS")) {
        return true;
    }
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    const bool ok = check_pages(&sync, &file, error);
    ogg_sync_clear(&sync);
    return ok;
}

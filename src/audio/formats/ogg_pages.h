/* Checks the pages of an Ogg file. libsndfile passes over those that are damaged or missing. */
#ifndef BS_AUDIO_FORMATS_OGG_PAGES_H
#define BS_AUDIO_FORMATS_OGG_PAGES_H

#include "audio/formats/file_view.h"
#include "base/error.h"

/* Fails unless every page of the first stream is there with the right checksum, up to the one that
 * is marked as its last, and no other stream is chained after it. A file that has no Ogg page
 * at the view's position passes. */
bool bs_ogg_check(FileView file, Error *error);

#endif

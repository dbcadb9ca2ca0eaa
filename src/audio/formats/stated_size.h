/* Checks a file against the size of audio that its header states. libsndfile shortens that to what
 * is there, without an error. */
#ifndef BS_AUDIO_FORMATS_STATED_SIZE_H
#define BS_AUDIO_FORMATS_STATED_SIZE_H

#include "audio/formats/file_view.h"
#include "base/error.h"

/* Fails if a WAV, RF64, Wave64, AIFF, 8SVX, CAF, AU or NIST SPHERE file, which starts at the view's
 * position, ends before its audio does. Any other file passes, as does one that states no size. */
bool bs_stated_size_check(FileView file, Error *error);

#endif

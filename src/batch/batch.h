/* Brings a batch's folder up to date. */
#ifndef BS_BATCH_BATCH_H
#define BS_BATCH_BATCH_H

#include "batch/plan.h"

/* Does what is unfinished of this shard, and leaves each of its items with a receipt. An item that
 * fails stops no other, and does not make this fail. */
bool bs_batch_run(Batch *batch, Observer observer, Error *error);

#endif

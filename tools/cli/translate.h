/* What a worker does differently for `burin translate`. */
#ifndef BURIN_CLI_TRANSLATE_H
#define BURIN_CLI_TRANSLATE_H

#include "worker.h"

/* Takes the place of the passes, and leaves the text in the worker. */
burin_status translate_module(worker *self, const burin_observer *observer);

/* Writes the text, and the reflection if that is asked for. Complains and returns false on failure.
 */
bool deliver_translation(const worker *self, const char *path, output text);

/* Changes the keys that --shader-model and --read-only stand for. False if a value is wrong. */
bool set_dxil_keys(const request *asked, burin_target *target);

#endif

/* A loader above the layer, and below it a driver that decorations the code it is given. */
#ifndef BURIN_TESTS_LAYER_MOCK_H
#define BURIN_TESTS_LAYER_MOCK_H

#include "harness.h"
#include "shader_object.h"

typedef struct mock {
    const module *original, *optimised;
    char seen[16];     /* A letter for each shader that was taken: Original, oPtimised or ?. */
    int live_objects;  /* Modules and shaders. */
    int shaders_taken; /* How many optimised ones it takes before it refuses; all if negative. */
    bool has_extensions;
} mock;

extern mock driver;
extern VkDevice device;

void open_layer(void);
void close_layer(void);

PFN_vkVoidFunction find_call(const char *name);
#define CALL(name) ((PFN_##name)find_call(#name))

#endif

/* What the code of an entry point does with each global variable, through all its calls. */
#ifndef BURIN_ANALYSIS_RESOURCE_USES_H
#define BURIN_ANALYSIS_RESOURCE_USES_H

#include "ir/module.h"

/* Of a buffer or an image, these speak of its contents, not of its handle. */
enum burin_resource_use {
    BURIN_USE_NAMED = 1 << 0, /* Vulkan's static use. Every other implies it. */
    BURIN_USE_READ = 1 << 1,
    BURIN_USE_WRITTEN = 1 << 2,
    BURIN_USE_ATOMIC = 1 << 3,
    BURIN_USE_SAMPLED = 1 << 4,  /* As the texture or the sampler of a sample or gather, */
    BURIN_USE_COMPARED = 1 << 5, /* without and with a depth reference. */
};

typedef struct burin_variable_use {
    burin_ref var;
    unsigned uses;
} burin_variable_use;

typedef BURIN_VECTOR(burin_variable_use) burin_variable_uses;

/* In the scratch arena, and stale once the module changes. */
typedef struct burin_resource_uses {
    burin_module *m;
    uint8_t *by_ref; /* What all functions together do with a variable, pointer or handle. */
    BURIN_VECTOR(burin_variable_uses) functions; /* The variables and functions that each names. */
    uint32_t *slots;                             /* By ref, for the analysis itself. */
} burin_resource_uses;

/* False when out of memory. Keeps each function's number in its mark, which must stay there. */
bool burin_find_resource_uses(burin_module *m, burin_resource_uses *found);

/* Replaces the contents of `list` by the variables that the entry point uses, each once. */
void burin_list_entry_uses(const burin_resource_uses *found, burin_ref entry,
                           burin_variable_uses *list);

#endif

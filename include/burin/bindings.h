/* A binding map moves a shader's resources to other sets and bindings. See docs/bindings.md.
 *
 * One map may serve many shaders: a move that matches nothing does nothing. A map may be shared
 * between threads once it is set. */
#ifndef BURIN_BINDINGS_H
#define BURIN_BINDINGS_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burin_binding_map burin_binding_map;

/* What a move applies to. Moving a half of a combined image sampler splits it. */
typedef enum burin_resource_part {
    BURIN_PART_WHOLE = 0,
    BURIN_PART_TEXTURE = 1, /* A sampled image, alone or as a half. */
    BURIN_PART_SAMPLER = 2  /* A sampler, likewise. */
} burin_resource_part;

/* All are off by default. */
typedef enum burin_binding_switch {
    BURIN_BINDINGS_SPLIT_SAMPLERS = 0,   /* No sampler shares a binding with a texture. */
    BURIN_BINDINGS_RESOLVE_CONFLICTS = 1 /* No binding has descriptors of two types. */
} burin_binding_switch;

/* As a destination: the binding after the last that any stage has in the set. */
#define BURIN_NEXT_BINDING UINT32_MAX

/* Creates a map that moves nothing. The allocator is copied, and NULL means malloc. Returns NULL
 * when out of memory. */
BURIN_API burin_binding_map *burin_binding_map_create(const burin_allocator *allocator);

/* Frees a map. Does nothing for NULL. */
BURIN_API void burin_binding_map_destroy(burin_binding_map *map);

/* The next three functions add a move to the map. Where several moves match a resource, one by name
 * wins over one by binding, which wins over one by set; after that, a move of a half wins over a
 * move of the whole. A second move of the same thing gives BURIN_ERROR_INVALID_ARGUMENT. */

/* Moves the resource called `name` to `to_set` and `to_binding`. The name is copied. */
BURIN_API burin_status burin_binding_map_move_name(burin_binding_map *map, const char *name,
                                                   burin_resource_part part, uint32_t to_set,
                                                   uint32_t to_binding);

/* Moves the resources at `set` and `binding` to `to_set` and `to_binding`. */
BURIN_API burin_status burin_binding_map_move(burin_binding_map *map, uint32_t set,
                                              uint32_t binding, burin_resource_part part,
                                              uint32_t to_set, uint32_t to_binding);

/* Moves every resource of `set` to `to_set`, and adds `offset` to its binding. */
BURIN_API burin_status burin_binding_map_move_set(burin_binding_map *map, uint32_t set,
                                                  burin_resource_part part, uint32_t to_set,
                                                  uint32_t offset);

/* Turns the push constants into a uniform buffer with the same bytes, at `to_set` and `to_binding`.
 */
BURIN_API burin_status burin_binding_map_move_push_constants(burin_binding_map *map,
                                                             uint32_t to_set, uint32_t to_binding);

/* Turns one of the map's switches on or off. */
BURIN_API burin_status burin_binding_map_set(burin_binding_map *map, burin_binding_switch which,
                                             bool on);

/* Sets the binding map. Calls that take these options then apply it, and burin_link() gives all its
 * stages one mapping. They return BURIN_ERROR_INVALID_ARGUMENT if two resources land on one
 * binding. The map is not copied, so it must stay valid while the options are used. NULL removes
 * it. */
BURIN_API burin_status burin_options_set_binding_map(burin_options *options,
                                                     const burin_binding_map *map);

#ifdef __cplusplus
}
#endif

#endif

/* The reference interpreter. It runs a chain of stages on given or invented (pseudo-random) inputs,
 * and produces a trace of all that they write. */
#ifndef BURIN_INTERP_INTERP_H
#define BURIN_INTERP_INTERP_H

#include "analysis/descriptors.h"
#include "interp/shadow_memory.h"
#include "ir/attachments.h"
#include "ir/entry_points.h"
#include "target/state.h"

enum { BURIN_MAX_STAGES = 5, BURIN_MAX_SUBGROUP_SIZE = 64, BURIN_MAX_PLANES = 3 };

typedef struct burin_entry_shader {
    const burin_module *m;
    burin_ref entry; /* An entry_point. */
    /* How its resources were moved, or NULL. Each is then run as the one that it came from. */
    const burin_binding_plan *plan;
} burin_entry_shader;

/* Four words to a texel, in rows; then slices, layers or faces. Each level follows the last. */
typedef struct burin_plane {
    const uint32_t *texels; /* NULL for invented ones. */
    uint32_t size[3];
} burin_plane;

typedef enum burin_color_model { BURIN_RGB, BURIN_BT601, BURIN_BT709 } burin_color_model;

typedef struct burin_image {
    /* Of several, the first holds Y and the rest Cb and Cr, which may be smaller. */
    burin_plane planes[BURIN_MAX_PLANES];
    uint32_t levels, samples;
    burin_color_model model; /* Of narrow range, unless RGB. */
} burin_image;

typedef enum burin_wrap { BURIN_REPEAT, BURIN_MIRROR, BURIN_CLAMP, BURIN_BORDER } burin_wrap;

typedef struct burin_sampler {
    bool linear;
    burin_wrap wrap;
    unsigned passes; /* The burin_orders of reference to texel for which a comparison gives 1. */
} burin_sampler;

/* A descriptor, the push constants, or memory that has only a device address. */
typedef struct burin_resource {
    burin_space space;
    const uint8_t *bytes;
    uint64_t size;
    uint64_t address; /* On the device, or 0. */
    burin_image image;
    burin_sampler sampler;
} burin_resource;

typedef struct burin_specialization {
    uint32_t id;
    uint64_t bits;
} burin_specialization;

enum { BURIN_JOINED_SET = UINT16_MAX };

enum { BURIN_FORMATTED_LOCATIONS = 32 };

/* The pipeline state that lowering has built into a module. All zeros means none. */
typedef struct burin_assumed {
    uint32_t steps; /* Of burin_step_done. */
    uint32_t samples;
    uint32_t vertex_formats[BURIN_FORMATTED_LOCATIONS], color_formats[BURIN_FORMATTED_LOCATIONS];
    burin_attachment attachments[BURIN_FORMATTED_LOCATIONS]; /* Those in tile memory. */
    uint64_t raw_formats; /* A bit for each ImageFormat that a shader converts itself. */
    bool has_raw_attributes, has_coverage_alpha;
    bool has_attachments; /* It has the format of some colour, or one in tile memory. */
} burin_assumed;

typedef struct burin_buffer_end {
    burin_space space;
    uint64_t size;
} burin_buffer_end;

typedef struct burin_emulated_image {
    burin_space space;
    uint32_t format;
} burin_emulated_image;

/* The inputs of a run: resources, constants, and the size of the draw or dispatch. */
typedef struct burin_inputs {
    burin_arena *arena; /* Holds what grows here, and traces. Its report takes any failure. */
    BURIN_VECTOR(burin_resource) resources;
    BURIN_VECTOR(burin_specialization) constants;
    burin_shadow_memory given; /* The first stage's inputs, and all that has been invented. */

    /* If set, an input that was not given is generated from the seed when it is first read, to suit
     * the type that it is read as, and is then the same in every later run. Invented buffers are
     * unbounded. */
    bool invents;
    bool invents_specials; /* Invented floats include infinities and NaNs. */
    uint64_t seed;
    BURIN_VECTOR(uint32_t) hints; /* Integers that are worth trying. */

    uint32_t subgroup_size; /* A power of two, from 4. */
    uint32_t groups[3];     /* Workgroups; or in the first, patches or primitives. */
    uint32_t vertices;
    uint32_t width, height; /* In pixels. If 0, each triangle gets an invented handful. */
    bool ends_arrays;  /* Invented runtime arrays have ends, since a module asks for a length. */
    bool ends_buffers; /* So have invented buffers, however they are accessed. */
    bool finds_ends;   /* Each element of a runtime array that is reached is noted in `ends`. */
    BURIN_VECTOR(burin_buffer_end) ends; /* Otherwise, the sizes of invented buffers. */
    bool thins_groups;                   /* Only some invocations of a large workgroup run. */
    BURIN_VECTOR(burin_space) joined; /* Bindings that are all one buffer, in BURIN_JOINED_SET. */
    burin_assumed assumed;
    const burin_state *state; /* Or NULL. What it says of a sampler overrides what is invented. */
    struct burin_texel_cache *texel_cache;       /* Set before the first lookup; see images.h. */
    BURIN_VECTOR(burin_emulated_image) emulated; /* The images of those formats. */
} burin_inputs;

/* Adds the pipeline state that a lowered module assumes to `inputs`. burin_interpret() also does
 * this. */
void burin_assume(burin_inputs *inputs, const burin_module *m);

/* Adds the formats of storage images that `first` accesses, and `second` converts itself. */
void burin_assume_raw_images(burin_inputs *inputs, const burin_module *first,
                             const burin_module *second);

/* Results that a run may treat as undefined, besides those to which SPIR-V gives no value. */
enum burin_undef_policy {
    BURIN_UNDEF_CHOICES = 1 << 0,  /* Those that a driver may choose, and the bits of a NaN. */
    BURIN_UNDEF_SPECIALS = 1 << 1, /* Infinities, NaNs and signs of zero that need not be kept. */
    BURIN_UNDEF_INEXACT = 1 << 2,  /* Those that a driver need not get right to the last bit. */
    BURIN_UNDEF_OUTSIDE = 1 << 3,  /* Texels outside their image, which not every API zeroes. */
};

enum burin_coverage { BURIN_UNREACHED, BURIN_REACHABLE, BURIN_RAN };

struct burin_machine;
struct burin_fact;

/* The decoded stages of a chain, which later runs can use again. Those must have the same constants
 * and joined buffers, and the same options but for `max_steps`, the order of invocations, races and
 * jitter. They may be without `seen`. */
typedef struct burin_plans {
    burin_arena *arena; /* Holds them. It has the same report as the inputs' arena. */
    struct burin_machine *stages[BURIN_MAX_STAGES];
} burin_plans;

/* The options of one run, most of which settle what a driver is free to choose. */
typedef struct burin_run_options {
    uint64_t max_steps;
    unsigned undef_policy;
    uint64_t jitter;          /* If not 0, seeds small errors in every float that is rounded. */
    bool has_slight_jitter;   /* Jitter affects one float in four, by one ULP. */
    bool relaxes;             /* Jitter has 16-bit precision under RelaxedPrecision. */
    bool ignores_exact;       /* Exact operations are treated like any other. */
    bool serial;              /* Invocations run one after another, unless they could tell. */
    bool backwards;           /* Invocations run in reverse order. */
    bool checks_guarantees;   /* It is a fault to break `restrict`, an assumption or "no wrap". */
    bool races_are_undefined; /* What another invocation stored, with no barrier since, is
                                 undefined. */
    bool avoids_kernels;      /* All arithmetic takes the general path. */
    uint8_t *const *seen;     /* If not NULL: for each stage, a burin_coverage for each node. */
    burin_plans *plans;       /* Or NULL, to decode for this run alone. */

    /* If not NULL, is called ahead of each instruction. */
    void (*watch)(void *watcher, const struct burin_machine *x, const struct burin_fact *f);
    void *watcher;
} burin_run_options;

typedef enum burin_fault_kind {
    BURIN_OUT_OF_BOUNDS_LOAD,
    BURIN_OUT_OF_BOUNDS_STORE,
    BURIN_UNDEFINED_BRANCH,
    BURIN_REACHED_UNREACHABLE,
    BURIN_MISCOUNT,
    BURIN_BROKEN_GUARANTEE,
} burin_fault_kind;

typedef struct burin_trace {
    burin_shadow_memory written;
    uint64_t steps;          /* Instructions, once for each invocation that ran them. */
    bool reached_step_limit; /* The run reached its step limit. */

    /* Counts undefined behaviour. The run continues, and the outputs of a vertex or fragment that
     * faulted are undefined. */
    uint64_t faults;
    char first_fault[200];
    bool has_severe_fault; /* Some fault was worse than an out-of-bounds load. */
} burin_trace;

/* The address of a varying is 8 times its slot. Most slots are 4 * location + component. */
enum {
    BURIN_SLOT_SAMPLE = 1 << 14, /* For each sample of an attachment in tile memory. */
    BURIN_SLOT_SECOND_SOURCE = 1 << 20,
    BURIN_SLOT_COVERAGE_ALPHA = 2 << 20,
    BURIN_SLOT_BLEND_CONSTANTS = 3 << 20,
    BURIN_SLOT_PAYLOAD = 1 << 24,       /* Plus which scalar. */
    BURIN_SLOT_PAYLOAD_BYTES = 3 << 23, /* Plus which byte, where a payload is lowered. */
    BURIN_SLOT_CAPTURED = 2 << 24,      /* Plus 65536 * buffer, plus which word. */
    BURIN_SLOT_BUILT_IN = 4 << 24,      /* Plus this many for each built-in, plus which scalar: */
    BURIN_BUILT_IN_SLOTS = 256,

    /* What a stage does other than through a variable. */
    BURIN_SLOT_DISCARDED = 8 << 24,
    BURIN_SLOT_EMITTED, /* How many vertices. */
    BURIN_SLOT_STRIP,   /* Which strip a vertex is of. */
    BURIN_SLOT_STREAM,
    BURIN_SLOT_COUNTS, /* Plus which: a mesh's vertices and primitives, or a task's groups. */
};

/* A geometry invocation, or a task or mesh group, has this many items to itself. */
enum { BURIN_ITEMS_EACH = 1000 };

static inline bool burin_is_payload_byte(uint32_t slot)
{
    return slot >= BURIN_SLOT_PAYLOAD_BYTES && slot < BURIN_SLOT_CAPTURED;
}

/* Returns the place of a slot among the inputs or outputs of one vertex, primitive or pixel. */
static inline burin_place burin_slot_place(burin_space_kind kind, uint32_t stage, uint32_t item,
                                           uint32_t slot, burin_scalar scalar)
{
    burin_space space = {(uint16_t)kind, (uint16_t)stage, 0, item};
    const uint32_t byte = burin_is_payload_byte(slot) ? slot - BURIN_SLOT_PAYLOAD_BYTES : 0;
    return (burin_place){space, (uint64_t)(slot - byte) * BURIN_ENTRY_BYTES + byte, scalar};
}

/* Returns the place of an input that gives the bits of a channel in tile memory before anything is
 * drawn, or a blend constant. They belong to a stage that does not exist. */
static inline burin_place burin_tile_place(uint32_t item, uint32_t slot)
{
    return burin_slot_place(BURIN_SPACE_INPUT, BURIN_MAX_STAGES + 1, item, slot, BURIN_U32);
}

/* Texels have addresses in shadow memory. A texel's fourth coordinate is its level, or its
 * sample. */
enum { BURIN_TEXEL_X_BITS = 22, BURIN_TEXEL_BITS = 14, BURIN_TEXEL_BYTES = 4 * BURIN_ENTRY_BYTES };

/* Returns the address of one channel of the texel at `at`. */
static inline uint64_t burin_texel_address(const uint32_t at[4], unsigned channel)
{
    uint64_t row = ((uint64_t)at[3] << BURIN_TEXEL_BITS | at[2]) << BURIN_TEXEL_BITS | at[1];
    return (row << BURIN_TEXEL_X_BITS | at[0]) * BURIN_TEXEL_BYTES +
           (uint64_t)channel * BURIN_ENTRY_BYTES;
}

/* Sets `at` to the coordinates of the texel at an address. */
static inline void burin_texel_at(uint64_t address, uint32_t at[4])
{
    uint64_t rest = address / BURIN_TEXEL_BYTES;
    for (unsigned i = 0; i < 4; i++) {
        unsigned bits = i ? BURIN_TEXEL_BITS : BURIN_TEXEL_X_BITS;
        at[i] = (uint32_t)burin_truncate_bits(rest, bits);
        rest >>= bits;
    }
}

/* Runs `count` stages in order, and fills in `trace`. Returns false if a stage cannot be run or
 * reaches the step limit; the reason is in the report of the inputs' arena. */
bool burin_interpret(burin_inputs *inputs, const burin_entry_shader *chain, uint32_t count,
                     const burin_run_options *run_options, burin_trace *trace);

/* Returns what a place holds after the run: what was written, or else the input. */
burin_cell burin_observe_at(burin_inputs *inputs, const burin_trace *trace,
                            const burin_place *place);

/* The same. It is inline so that the place is not copied. */
static inline burin_cell burin_observe(burin_inputs *inputs, const burin_trace *trace,
                                       burin_place place)
{
    return burin_observe_at(inputs, trace, &place);
}

/* Makes the size in `ends` of a buffer at least `size`. */
void burin_reach_in_buffer(burin_inputs *inputs, burin_space space, uint64_t size);

/* Returns the resource that was given for a space, or NULL. */
const burin_resource *burin_find_resource(const burin_inputs *inputs, burin_space space);

/* Sets the space and address of `place` to those that a device address refers to. */
void burin_find_device_place(const burin_inputs *inputs, uint64_t address, burin_place *place);

/* Returns the space of the one buffer that a binding shares with others, or else `space`. */
burin_space burin_joined_space(const burin_inputs *inputs, burin_space space);

/* Returns the pseudo-random bits that the seed gives to a place. */
uint64_t burin_invent(const burin_inputs *inputs, burin_place place);

/* The same for the channels of the texel that starts at a place. */
void burin_invent_texel(const burin_inputs *inputs, const burin_place *first, uint64_t texel[4]);

/* Returns the entry point's ExecutionModel. */
static inline uint32_t burin_shader_model(burin_entry_shader shader)
{
    return burin_entry_model(shader.m, shader.entry);
}

/* Returns the name of a value in one of SPIR-V's enumerations; `kind` is a BURIN_KIND_ constant. */
const char *burin_enumerant_name(int kind, uint32_t value);

#endif

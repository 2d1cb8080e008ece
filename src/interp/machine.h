/* The state of one stage as it runs, and all that an operation needs in order to be executed.
 *
 * A value is a row of cells, one for each scalar in it, and each invocation has its own. No
 * function recurs, so every value and variable has one fixed place.
 *
 * To teach the interpreter an operation, write a burin_step for it, and return that from one of the
 * functions that plan.c lists. An operation that has a definition in gen/arithmetic.txt needs none.
 */
#ifndef BURIN_INTERP_MACHINE_H
#define BURIN_INTERP_MACHINE_H

#include "interp/interp.h"
#include "ir/ir.h"

typedef struct burin_machine burin_machine;
typedef struct burin_fact burin_fact;

/* Executes one instruction for the active lanes of the running subgroup. */
typedef void burin_step(burin_machine *x, const burin_fact *f);

/* Where something lies in a buffer, with the layout of the matrices inside it. */
typedef struct burin_layout {
    uint64_t offset;
    uint32_t matrix_stride;
    bool row_major;
} burin_layout;

typedef struct burin_member {
    uint32_t first_cell;
    burin_layout layout;
} burin_member;

/* What is worked out about a type. */
typedef struct burin_form {
    burin_ref type;
    uint32_t size;   /* In cells. */
    uint32_t length; /* How many members, once specialised; 0 for a run-time array. */
    uint32_t stride; /* ArrayStride */
    burin_member *members;
    burin_scalar scalar; /* Of a pointer, scalar, vector or matrix. */
    burin_format format;
    uint8_t rows, columns;
} burin_form;

enum burin_piece_flag {
    BURIN_FLAT = 1 << 0,
    BURIN_NO_PERSPECTIVE = 1 << 1,
    BURIN_AT_CENTROID = 1 << 2,
    BURIN_AT_SAMPLE = 1 << 3,
    BURIN_PER_PRIMITIVE = 1 << 4, /* Or per patch. */
    BURIN_HALF = 1 << 5,          /* Of a 64-bit value. */
    BURIN_CONVERTED = 1 << 6,     /* For its attachment, by the shader. */
};

/* One cell of a value, outside the machine. */
typedef struct burin_piece {
    uint32_t at; /* A byte offset, or a slot. */
    burin_scalar scalar;
    uint8_t flags;
} burin_piece;

typedef struct burin_output {
    burin_piece piece;
    burin_cell cell;
} burin_output;

typedef enum burin_home {
    BURIN_HOME_NONE,
    BURIN_HOME_OWN,    /* Cells of each invocation. A pointer is the variable and a cell. */
    BURIN_HOME_SHARED, /* Cells of the workgroup. Likewise. */
    BURIN_HOME_BYTES,  /* A pointer is a descriptor, and below it a byte offset. */
    BURIN_HOME_HANDLE, /* A pointer is a descriptor, as is the image or sampler that it loads. */
    BURIN_HOME_DEVICE, /* A pointer is an address. */
    BURIN_HOME_TEXEL,  /* A pointer is an index into `texels`. */
} burin_home;

/* A descriptor is an index into `variables`, and below it one into that variable's array. */
enum { BURIN_ITEM_BITS = 20, BURIN_MAX_CELLS = 1 << 22 };

/* What is worked out about a record before the run. */
struct burin_fact {
    burin_step *step;
    const burin_ref *args; /* With `op` and `count`: for a spec_op, of the operation inside. */
    uint32_t count;
    burin_op op;
    burin_ref ref;
    burin_ref next; /* The next that does anything. */
    burin_ref skip; /* Where to go when no lane is active. */
    uint32_t cost;  /* In steps. */

    const burin_form *form; /* Of a type, or of a value's. */
    burin_cell *constant;   /* Set if the value is always the same. */
    uint32_t size;
    uint32_t place; /* Of a value, among the registers; of a label, among the waiting. */

    /* Pointers and variables. */
    const burin_form *pointee;
    burin_layout layout;
    burin_piece *pieces; /* Of what it points to; for an arrayed varying, of one element. */
    uint32_t first_cell; /* Of a variable in its home. */
    uint8_t home;
    bool is_arrayed;   /* Over vertices, primitives or descriptors. */
    bool is_contested; /* It shares its binding, and one of those who do promises not to. */
    bool is_label, is_planned, makes_promise;
};

typedef struct burin_variable {
    burin_ref ref;
    uint32_t storage;
    burin_space space;
} burin_variable;

typedef struct burin_subgroup {
    burin_cell *registers;
    uint64_t *waiting; /* For each label, the lanes that have jumped to it. */
    burin_ref next;    /* 0 once it has finished. */
    uint32_t first;    /* Its first invocation's number in the group. */
    uint64_t present, active;
    uint64_t helpers, first_helpers;
    uint32_t serial; /* Among all that have run in its stage. */
    uint64_t lost;   /* After undefined behaviour. */
    bool at_barrier;
} burin_subgroup;

typedef struct burin_triangle {
    uint32_t vertices[3], primitive;
} burin_triangle;

typedef struct burin_launch {
    uint32_t groups[3], task;
} burin_launch;

/* What one stage leaves for the next, besides its outputs. */
typedef struct burin_handover {
    uint32_t model;
    uint32_t vertices, groups;
    BURIN_VECTOR(burin_triangle) triangles;
    BURIN_VECTOR(burin_launch) launches;
} burin_handover;

/* The triangle that fragments are being made for. */
typedef struct burin_raster {
    burin_triangle triangle;
    double corners[3][4]; /* In pixels; then depth, and 1 / w. */
    uint32_t quads[BURIN_MAX_SUBGROUP_SIZE / 4][2];
    uint32_t origin[2], width, first_item; /* How pixels are numbered. */
    bool faces_front;
} burin_raster;

enum { BURIN_STREAMS = 4 };

/* What a geometry shader that counts must come to. */
typedef struct burin_tally {
    uint32_t vertices, in_strip, primitives;
} burin_tally;

typedef struct burin_strip {
    uint32_t emitted, number, length;
    burin_tally tallies[BURIN_STREAMS];
} burin_strip;

/* What only machine level needs. */
typedef struct burin_lowered {
    burin_refs bindings, captures; /* Its declarations. */
    burin_refs windows;            /* The descriptors that have been given addresses. */
    burin_shadow_memory constants;
    uint32_t shared_size, scratch_size;
    burin_output *outputs;
    uint32_t row_size;
} burin_lowered;

struct burin_machine {
    burin_inputs *world;
    const burin_run_options *manner;
    burin_trace *trace;
    const burin_module *m;
    burin_ref entry;
    uint32_t stage, model;

    burin_fact *facts;                      /* For each record. */
    BURIN_VECTOR(burin_variable) variables; /* The global ones that it uses. */
    burin_refs functions;
    uint32_t register_count, shared_count, label_count, depth;
    bool has_shared_blocks, has_barrier, sees_subgroups, sees_quads, has_square_quads;

    uint32_t lanes; /* In a subgroup. */
    uint32_t group_size[3], groups[3];
    uint32_t group_id;         /* Within its dispatch, of which a mesh stage may have several. */
    uint32_t launcher;         /* The task group that made that dispatch. */
    uint32_t group;            /* A workgroup, patch or primitive. */
    uint32_t patch_inputs;     /* How many vertices a patch or primitive has. */
    uint32_t counts[3];        /* As BURIN_SLOT_COUNTS. */
    burin_subgroup *subgroups; /* Just one, unless they meet at barriers. */
    burin_subgroup *subgroup;  /* The one that is running. */
    burin_cell *shared;
    BURIN_VECTOR(burin_cell) spare;
    BURIN_VECTOR(burin_place) texels;
    burin_shadow_memory owners, writers; /* Shadow memory, for hazards.c. */
    uint32_t barriers_met;
    burin_strip *strips; /* For each invocation of a geometry stage. */
    burin_raster raster;
    burin_lowered lowered;
    uint32_t started;             /* How many subgroups. */
    const burin_handover *before; /* NULL for the first stage. */
    burin_handover after;
};

/* Both return false. */
#define burin_give_up(x, ...)                                                                      \
    burin_report_failure((x)->world->arena->report, BURIN_ERROR_UNSUPPORTED, __VA_ARGS__)
#define burin_cannot_execute(x, name) burin_give_up(x, "the interpreter cannot execute %s", name)

static inline bool burin_stopped(const burin_machine *x)
{
    return x->world->arena->report->status != BURIN_OK;
}

static inline unsigned burin_first_lane(uint64_t lanes)
{
    return 63U - (unsigned)burin_leading_zeros(lanes & (0 - lanes));
}

static inline uint64_t burin_lane_bit(unsigned lane)
{
    return UINT64_C(1) << lane;
}

static inline unsigned burin_count_lanes(uint64_t lanes)
{
    lanes -= lanes >> 1 & UINT64_C(0x5555555555555555);
    lanes = (lanes & UINT64_C(0x3333333333333333)) + (lanes >> 2 & UINT64_C(0x3333333333333333));
    lanes = (lanes + (lanes >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (unsigned)(lanes * UINT64_C(0x0101010101010101) >> 56);
}

/* The lanes of a mask, lowest first. */
#define burin_for_mask(lane, mask)                                                                 \
    for (uint64_t lane##_rest = (mask), lane = 0;                                                  \
         lane##_rest && ((lane) = burin_first_lane(lane##_rest), true);                            \
         lane##_rest &= lane##_rest - 1)

#define burin_for_active(lane, x) burin_for_mask(lane, (x)->subgroup->active)

/* The active lanes again, for where their order shows: when they write to one place. */
#define burin_for_writers(lane, x)                                                                 \
    for (uint64_t turn = 0, lane = 0; turn < (x)->lanes; turn++)                                   \
        if ((lane) = (x)->manner->backwards ? (x)->lanes - 1 - turn : turn,                        \
            (x)->subgroup->active >> (lane)&1)

/* One that is absent, or a literal, has no cells. */
static inline const burin_fact *burin_operand(const burin_machine *x, const burin_fact *f,
                                              uint32_t index)
{
    return &x->facts[index < f->count && burin_is_ref(f->args[index]) ? f->args[index] : 0];
}

static inline uint32_t burin_literal_operand(const burin_machine *x, const burin_fact *f,
                                             uint32_t index)
{
    return index < f->count ? burin_literal_value(x->m, f->args[index]) : 0;
}

static inline burin_cell *burin_cells(const burin_machine *x, const burin_fact *value,
                                      uint64_t lane)
{
    if (value->constant)
        return value->constant;
    return x->subgroup->registers + (size_t)value->place * x->lanes + lane * value->size;
}

/* These two are safe on any value, since the types of carried operations are not validated. */
static inline burin_cell burin_get(const burin_machine *x, const burin_fact *value, uint64_t lane,
                                   uint32_t cell)
{
    return cell < value->size ? burin_cells(x, value, lane)[cell] : BURIN_UNDEFINED;
}

static inline void burin_put(const burin_machine *x, const burin_fact *value, uint64_t lane,
                             uint32_t cell, burin_cell content)
{
    if (cell < value->size)
        burin_cells(x, value, lane)[cell] = content;
}

static inline burin_scalar burin_scalar_of(const burin_fact *value)
{
    return value->form ? value->form->scalar : 0;
}

/* A cell of an integer, with its sign extended whatever the type says. */
static inline burin_cell burin_get_signed(const burin_machine *x, const burin_fact *value,
                                          uint64_t lane, uint32_t cell)
{
    burin_cell got = burin_get(x, value, lane, cell);
    got.bits =
        burin_sign_extend(got.bits, UINT64_C(8) * burin_scalar_bytes(burin_scalar_of(value)));
    return got;
}

static inline void burin_fill(burin_cell *cells, size_t count, burin_cell content)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = content;
}

/* plan.c. All are false, or NULL, after a failure. */
bool burin_plan(burin_machine *x, burin_inputs *world, burin_shader shader);
bool burin_plan_global(burin_machine *x, burin_ref ref);
burin_ref burin_entry_mode(const burin_machine *x, uint32_t mode);
burin_space burin_binding_of(const burin_module *m, burin_ref variable); /* As a buffer. */

/* forms.c */
const burin_form *burin_form_of(burin_machine *x, burin_ref type);
const burin_form *burin_member_form(const burin_machine *x, const burin_form *form, uint32_t index);
uint32_t burin_first_cell_of(const burin_machine *x, const burin_form *form, uint32_t index);
burin_layout burin_member_layout(const burin_machine *x, const burin_form *form,
                                 burin_layout layout, uint32_t index);
burin_piece *burin_lay_out(burin_machine *x, const burin_form *form, burin_layout layout);
uint32_t burin_decoration_value(const burin_module *m, burin_ref ref, uint32_t decoration,
                                uint32_t otherwise);

/* The step for an instruction, or NULL if it is not of that family. */
burin_step *burin_control_step(burin_machine *x, const burin_fact *f);
burin_step *burin_value_step(burin_machine *x, const burin_fact *f);
burin_step *burin_memory_step(burin_machine *x, const burin_fact *f);
burin_step *burin_arithmetic_step(burin_machine *x, const burin_fact *f);
burin_step *burin_back_end_step(burin_machine *x, const burin_fact *f);
burin_step *burin_binding_step(burin_machine *x, const burin_fact *f);
burin_step *burin_address_step(burin_machine *x, const burin_fact *f);
burin_step *burin_slot_step(burin_machine *x, const burin_fact *f);
burin_step *burin_geometry_step(burin_machine *x, const burin_fact *f);
burin_step *burin_image_step(burin_machine *x, const burin_fact *f);
burin_step *burin_subgroup_step(burin_machine *x, const burin_fact *f);
burin_step *burin_stage_step(burin_machine *x, const burin_fact *f);

/* control.c */
void burin_resume(burin_machine *x); /* Until the subgroup ends or meets a barrier. */
void burin_fault(burin_machine *x, const burin_fact *f, uint64_t lane, burin_fault_kind kind,
                 const char *detail);

/* arithmetic.c: an operation on two scalars, which are of the kind that `form` holds. */
burin_cell burin_combine(burin_machine *x, const burin_fact *f, burin_op op, const burin_form *form,
                         burin_cell a, burin_cell b);
double burin_jittered(const burin_machine *x, uint64_t salt, double real);

/* memory.c */
burin_cell *burin_variable_cells(const burin_machine *x, const burin_fact *variable, uint64_t lane);
void burin_initialize(burin_machine *x, const burin_fact *variable, uint64_t lane);
burin_ref burin_descriptor_variable(const burin_machine *x, uint64_t descriptor); /* Or 0. */
burin_space burin_descriptor_space(const burin_machine *x, uint64_t descriptor);
uint64_t burin_buffer_size(const burin_machine *x, burin_space space); /* As a shader is told. */
uint64_t burin_extent_of(const burin_machine *x, burin_space space);   /* As far as it may go. */
bool burin_plan_access(burin_machine *x, const burin_fact *pointer);
void burin_write_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                         uint64_t lane, const burin_cell *cells);

/* hazards.c. `root` is the variable, or else the device address, that an access goes through. */
void burin_plan_aliasing(burin_machine *x);
void burin_check_aliasing(burin_machine *x, const burin_fact *f, uint64_t lane, burin_ref root,
                          burin_place place, bool writes);
void burin_note_writer(burin_machine *x, uint64_t lane, burin_place place);
bool burin_is_racing(const burin_machine *x, uint64_t lane, burin_place place);
bool burin_makes_promise(const burin_machine *x, const burin_fact *f);
void burin_check_promise(burin_machine *x, const burin_fact *f);

/* subgroups.c: how a cell changes from one pixel to the next, along x or y. */
burin_cell burin_derivative(burin_machine *x, const burin_fact *f, const burin_fact *value,
                            uint64_t lane, uint32_t cell, unsigned axis, bool fine);

/* varyings.c */
bool burin_plan_varying(burin_machine *x, burin_fact *variable, uint32_t storage);
uint32_t burin_element_size(const burin_machine *x, const burin_fact *variable);
void burin_import(burin_machine *x, const burin_fact *variable, uint64_t lane);
void burin_export(burin_machine *x, const burin_fact *variable, uint64_t lane, uint32_t item);
void burin_export_word(burin_machine *x, uint32_t item, uint32_t slot, burin_cell cell);
void burin_export_cell(burin_machine *x, uint32_t item, burin_output output, burin_ref variable);
void burin_capture(burin_machine *x, uint32_t item, uint32_t buffer, uint32_t offset,
                   burin_output output, burin_ref variable);
burin_cell burin_incoming(burin_machine *x, uint32_t item, burin_piece piece);
burin_cell burin_input_cell(burin_machine *x, uint64_t lane, bool is_arrayed, uint32_t element,
                            burin_piece piece);
burin_cell burin_plain_uniform(burin_machine *x, burin_piece piece);

/* stages.c */
void burin_export_outputs(burin_machine *x, uint64_t lane, uint32_t item);
void burin_forget_outputs(burin_machine *x, uint64_t lane);
uint32_t burin_number_in_stage(const burin_machine *x, uint64_t lane);
void burin_add_triangle(burin_machine *x, uint32_t a, uint32_t b, uint32_t c, uint32_t primitive);
bool burin_read_offset(const burin_machine *x, const burin_fact *value, uint64_t lane,
                       double offset[2]);

/* built_ins.c. False if it is not one that follows from where the invocation is. */
bool burin_built_in(burin_machine *x, uint64_t lane, burin_piece piece, burin_cell *cell);
void burin_notice_built_in(burin_machine *x, uint32_t built_in); /* When planning. */
uint32_t burin_covered_samples(const burin_machine *x, uint64_t lane);

/* raster.c */
const double *burin_shift_of(const burin_machine *x, unsigned flags); /* From a pixel's centre. */

/* The weights of the second and third corners; and an input, given those. */
void burin_find_barycentric(const burin_machine *x, uint32_t invocation, unsigned flags,
                            const double offset[2], burin_scalar scalar, burin_cell pair[2]);
burin_cell burin_blend(burin_machine *x, burin_piece piece, burin_scalar scalar,
                       const burin_cell pair[2]);
void burin_draw(burin_machine *x, void (*run_group)(burin_machine *x, uint64_t helpers));
void burin_pixel_of(const burin_machine *x, uint32_t invocation, uint32_t pixel[2]);
uint32_t burin_pixel_item(const burin_machine *x, uint32_t invocation);
void burin_weigh(const burin_machine *x, uint32_t invocation, unsigned flags,
                 const double offset[2], double weights[3]);
burin_cell burin_interpolate(burin_machine *x, uint32_t invocation, burin_piece piece,
                             const double offset[2]);

#endif

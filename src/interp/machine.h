/* The interpreter's state for one stage, and the helpers that instruction handlers use.
 *
 * A value is an array of cells, one for each scalar in it, and each invocation has its own. Shaders
 * cannot recurse, so every value and variable gets one fixed place before the run. A lane is an
 * invocation's index in its subgroup. Throughout, `x` is the machine and `f` the facts of the
 * instruction being executed.
 *
 * To teach the interpreter an operation, write a burin_handler for it, and return that from one of
 * the functions that plan.c lists. An operation that has a definition in gen/arithmetic.txt needs
 * none. */
#ifndef BURIN_INTERP_MACHINE_H
#define BURIN_INTERP_MACHINE_H

#include "interp/interp.h"
#include "interp/lanes.h"
#include "ir/ir.h"
#include "ir/mesh.h"

typedef struct burin_machine burin_machine;
typedef struct burin_fact burin_fact;

/* Executes one instruction for the active lanes of the running subgroup. */
typedef void burin_handler(burin_machine *x, const burin_fact *f);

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

/* The run-time representation of a type: its size in cells, and its layout in bytes. */
typedef struct burin_repr {
    burin_ref type;
    uint32_t size;   /* In cells. */
    uint32_t length; /* How many members, once specialised; 0 for a run-time array. */
    uint32_t stride; /* ArrayStride */
    burin_member *members;
    burin_scalar scalar; /* Of a pointer, scalar, vector or matrix. */
    burin_format format;
    uint8_t rows, columns;
} burin_repr;

enum burin_piece_flag {
    BURIN_FLAT = 1 << 0,
    BURIN_NO_PERSPECTIVE = 1 << 1,
    BURIN_AT_CENTROID = 1 << 2,
    BURIN_AT_SAMPLE = 1 << 3,
    BURIN_PER_PRIMITIVE = 1 << 4, /* Or per patch, in tessellation. */
    BURIN_HALF = 1 << 5,          /* It is one half of a 64-bit value. */
    BURIN_CONVERTED = 1 << 6,     /* The shader has converted it for its attachment. */
};

/* Where one scalar of a value lies in a buffer, or among a stage's inputs and outputs. */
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
    BURIN_HOME_PRIVATE, /* Cells of each invocation. A pointer is the variable and a cell. */
    BURIN_HOME_SHARED,  /* Cells of the workgroup. Likewise. */
    BURIN_HOME_BYTES,   /* A pointer is a descriptor, and below it a byte offset. */
    BURIN_HOME_HANDLE,  /* A pointer is a descriptor, as is the image or sampler that it loads. */
    BURIN_HOME_DEVICE,  /* A pointer is an address. */
    BURIN_HOME_TEXEL,   /* A pointer is an index into `texels`. */
} burin_home;

/* A descriptor is an index into `variables`, and below it one into that variable's array. */
enum { BURIN_ITEM_BITS = 20, BURIN_MAX_CELLS = 1 << 22 };

/* A copy of consecutive cells between registers, in each of some lanes. */
typedef struct burin_move {
    const burin_register *to, *from;
    uint32_t to_cell, from_cell, count;
} burin_move;

/* The decoded form of a node, which plan.c computes before the run. */
struct burin_fact {
    burin_handler *handler;
    const burin_fact *next_effect; /* In its basic block, past those that do nothing. */
    burin_register value;
    const burin_ref *args; /* With `op` and `count`: for a spec_op, of the operation inside. */
    uint32_t count;
    uint32_t size;

    /* What its handler has worked out beforehand. */
    const struct burin_kernel_call *call;
    const struct burin_pointer_step *steps;
    uint32_t first_move, move_count; /* Among the machine's. */

    /* Control flow. A basic block may be entered at any of its instructions. */
    const burin_fact *next;
    const burin_fact *last; /* Of its basic block. */
    const burin_fact *skip; /* Where to go when no lane is active. */
    uint64_t block_cost;    /* The sum of `cost` from here to `last`. */
    uint32_t cost;          /* What it adds to the step count. */
    uint32_t label;         /* Its place among the waiting. */

    burin_op op;
    burin_ref ref;
    const burin_repr *repr; /* Of a type, or of a value's. */
    burin_ref owner;        /* The value whose register holds this one's cells, if not its own. */
    burin_ref parent;       /* Of a param: its label. */
    uint32_t placement;     /* Of its own register, among the machine's. */
    uint32_t position;      /* Of a load, or of the last store to a variable; see forwarding.c. */
    bool is_forwarded;
    bool is_constant, is_label, is_planned, has_guarantee;
    bool is_covered; /* The rest of its basic block is known to have run. */

    /* Pointers and variables. */
    uint8_t home;
    bool is_arrayed;       /* Over vertices, primitives or descriptors. */
    bool aliases_restrict; /* It shares a binding with a `restrict` variable, or is one. */
    bool is_fixed;         /* It always leads to `contents`. */
    bool may_be_captured;  /* By transform feedback. */
    const burin_repr *pointee;
    burin_register contents;
    burin_layout layout;
    burin_piece *pieces; /* Of what it points to; for an arrayed varying, of one element. */
    uint64_t span;       /* Where the last of those ends, in a buffer. */
};

/* A register that gets its cells once the number of slots is known. */
typedef struct burin_placement {
    burin_register *placed;
    const burin_register *whole; /* The register that it is part of, or NULL. */
    uint32_t first_cell;         /* In that. */
} burin_placement;

typedef struct burin_used_variable {
    burin_ref ref;
    uint32_t storage;
    burin_space space;
    uint64_t extent; /* Of that space, as burin_extent_of() gives it. */
} burin_used_variable;

typedef struct burin_subgroup {
    uint64_t slot;          /* Of lane 0, in the registers. */
    uint64_t *waiting;      /* For each label, the lanes that have jumped to it. */
    const burin_fact *next; /* NULL once it has finished. */
    uint32_t first;         /* Its first invocation's number in the group. */
    uint64_t present, active;
    uint64_t helpers, first_helpers;
    uint32_t serial;  /* Among all that have run in its stage. */
    uint64_t faulted; /* Lanes that have had undefined behaviour. */
    bool at_barrier;
} burin_subgroup;

typedef struct burin_triangle {
    uint32_t vertices[3], primitive;
} burin_triangle;

typedef struct burin_launch {
    uint32_t groups[3], task;
} burin_launch;

/* The primitives and mesh dispatches that one stage passes to the next. */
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

    /* Most inputs are interpolated alike, so the running subgroup's last weights are kept. */
    double weights[BURIN_MAX_SUBGROUP_SIZE][3];
    uint32_t weighed_serial; /* That subgroup's, plus one. */
    unsigned weighed_flags;
} burin_raster;

enum { BURIN_STREAMS = 4 };

/* The true counts, which those of the counting intrinsics are checked against. */
typedef struct burin_stream_counts {
    uint32_t vertices, in_strip, primitives;
} burin_stream_counts;

typedef struct burin_strip {
    uint32_t emitted, number, length;
    burin_stream_counts stream_totals[BURIN_STREAMS];
} burin_strip;

/* State that only modules at machine level use. */
typedef struct burin_lowered {
    burin_refs bindings, captures; /* Its declarations. */
    burin_refs windows;            /* The descriptors that have been given addresses. */
    uint32_t shared_size, scratch_size, payload_size, preamble_size;
    burin_shadow_memory constants, preamble;
    burin_output *outputs;
    uint32_t row_size, row_count;
    burin_output (*colors)[2][4]; /* One fragment's, by location, source and channel. */
    uint32_t held_colors;         /* A bit for each of those locations that is written. */
} burin_lowered;

struct burin_machine {
    burin_inputs *inputs;
    const burin_run_options *run_options;
    burin_trace *trace;
    const burin_module *m;
    const burin_binding_plan *plan;
    burin_ref entry;
    uint32_t stage;
    uint32_t model;        /* For an NV task or mesh stage, that of the EXT stage. */
    burin_mesh_shape mesh; /* All zeros in another stage. */

    burin_fact *facts;                           /* For each node; see also burin_plan(). */
    BURIN_VECTOR(burin_used_variable) variables; /* The global ones that it uses. */
    burin_refs functions;
    BURIN_VECTOR(burin_placement) placements;
    BURIN_VECTOR(burin_move) moves;
    uint32_t register_count, shared_count, label_count, depth, position;
    bool has_shared_blocks, has_barrier, sees_subgroups, sees_quads, has_square_quads;
    bool has_kernels; /* The host can run them; see kernels.h. */

    uint32_t lanes; /* In a subgroup. */
    uint32_t group_size[3], groups[3];
    uint32_t group_id;         /* Within its dispatch, of which a mesh stage may have several. */
    uint32_t launcher;         /* The task group that made that dispatch. */
    uint32_t group;            /* A workgroup, patch or primitive. */
    uint32_t patch_inputs;     /* How many vertices a patch or primitive has. */
    uint32_t counts[3];        /* As BURIN_SLOT_COUNTS. */
    burin_subgroup *subgroups; /* There is only one, unless the shader has barriers. */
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

/* These report that the shader cannot be interpreted. Both return false. */
#define burin_fail_to_interpret(x, ...)                                                            \
    burin_report_failure((x)->inputs->arena->report, BURIN_ERROR_UNSUPPORTED, __VA_ARGS__)
#define burin_cannot_execute(x, name)                                                              \
    burin_fail_to_interpret(x, "the interpreter cannot execute %s", name)

/* Returns true once the run has failed or reached its step limit. */
static inline bool burin_stopped(const burin_machine *x)
{
    return x->inputs->arena->report->status != BURIN_OK;
}

#define burin_for_active(lane, x) burin_for_mask(lane, (x)->subgroup->active)

/* Visits the active lanes in the order that the run options choose, for stores that may collide. */
#define burin_for_writers(lane, x)                                                                 \
    for (uint64_t lane##_rest = (x)->subgroup->active, lane = 0;                                   \
         lane##_rest && ((lane) = (x)->run_options->backwards ? burin_last_lane(lane##_rest)       \
                                                              : burin_first_lane(lane##_rest),     \
                        true);                                                                     \
         lane##_rest ^= burin_lane_bit((unsigned)(lane)))

/* Returns the facts of an operand. An absent or literal operand gets facts with no cells. */
static inline const burin_fact *burin_operand(const burin_machine *x, const burin_fact *f,
                                              uint32_t index)
{
    return &x->facts[index < f->count && burin_is_ref(f->args[index]) ? f->args[index] : 0];
}

/* Returns the value of a literal operand, or 0 if it is absent. */
static inline uint32_t burin_literal_operand(const burin_machine *x, const burin_fact *f,
                                             uint32_t index)
{
    return index < f->count ? burin_literal_value(x->m, f->args[index]) : 0;
}

/* Returns the cells that hold a value in one lane of the running subgroup. */
static inline burin_cell *burin_cells(const burin_machine *x, const burin_fact *value,
                                      uint64_t lane)
{
    return burin_slot_cells(&value->value, x->subgroup->slot + lane);
}

/* Returns the cells of a private or shared variable, as a lane sees them. */
static inline burin_cell *burin_variable_cells(const burin_machine *x, const burin_fact *variable,
                                               uint64_t lane)
{
    return burin_slot_cells(&variable->contents, x->subgroup->slot + lane);
}

/* Returns one cell of a constant, or an undefined cell if there is no such thing. */
static inline burin_cell burin_constant_cell(const burin_fact *value, uint32_t cell)
{
    return value->is_constant && cell < value->size ? value->value.cells[cell] : BURIN_UNDEFINED;
}

/* Reads one cell of a value, or an undefined cell if the index is past its end. That can happen
 * because the types of pass-through operations are not validated. */
static inline burin_cell burin_get(const burin_machine *x, const burin_fact *value, uint64_t lane,
                                   uint32_t cell)
{
    return cell < value->size ? burin_cells(x, value, lane)[cell] : BURIN_UNDEFINED;
}

/* Writes one cell of a value, unless the index is past its end. */
static inline void burin_put(const burin_machine *x, const burin_fact *value, uint64_t lane,
                             uint32_t cell, burin_cell content)
{
    if (cell < value->size)
        burin_cells(x, value, lane)[cell] = content;
}

/* Returns the type of a value's scalars, or 0 for an aggregate. */
static inline burin_scalar burin_scalar_of(const burin_fact *value)
{
    return value->repr ? value->repr->scalar : 0;
}

/* As burin_get(), but extends the integer's sign, whatever its type says. */
static inline burin_cell burin_get_signed(const burin_machine *x, const burin_fact *value,
                                          uint64_t lane, uint32_t cell)
{
    burin_cell got = burin_get(x, value, lane, cell);
    got.bits =
        burin_sign_extend(got.bits, UINT64_C(8) * burin_scalar_bytes(burin_scalar_of(value)));
    return got;
}

/* Sets `count` cells to `content`. */
static inline void burin_fill(burin_cell *cells, size_t count, burin_cell content)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = content;
}

static inline void burin_copy_cells(burin_cell *to, const burin_cell *from, size_t count)
{
    if (count == 1)
        *to = *from;
    else
        for (size_t i = 0; i < count; i++)
            to[i] = from[i];
}

/* plan.c */

/* Decodes every instruction that the entry point can reach, and gives each value its place. Returns
 * false after a failure, as every function that plans does. The facts of node 0 stand for what is
 * absent: their value is one undefined cell, and their contents are the workgroup's cells. */
bool burin_plan(burin_machine *x, burin_inputs *inputs, burin_entry_shader shader);

/* Decodes a global and its operands, once. A function is only queued. */
bool burin_plan_global(burin_machine *x, burin_ref ref);

/* What a binding of the shader leads to, by its plan and by what the inputs have joined. */
burin_space burin_bound_space(const burin_machine *x, burin_space space);

/* Returns the buffer space at a variable's set and binding. */
burin_space burin_binding_of(const burin_module *m, burin_ref variable);

/* representations.c */

/* Returns the representation of a type, which is computed once; or NULL after a failure. */
const burin_repr *burin_repr_of(burin_machine *x, burin_ref type);

/* Returns the representation of a composite's member. */
const burin_repr *burin_member_repr(const burin_machine *x, const burin_repr *repr, uint32_t index);

/* Returns the index of a member's first cell among the composite's. */
uint32_t burin_first_cell_of(const burin_machine *x, const burin_repr *repr, uint32_t index);

/* Returns the byte offset and matrix layout of a member, given those of the composite. */
burin_layout burin_member_layout(const burin_machine *x, const burin_repr *repr,
                                 burin_layout layout, uint32_t index);

/* Returns the byte offset and type of each cell of a value in a buffer, or NULL after a failure. */
burin_piece *burin_lay_out(burin_machine *x, const burin_repr *repr, burin_layout layout);

/* Each returns the handler for an instruction, or NULL if that is not of its family. */
burin_handler *burin_control_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_value_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_pointer_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_memory_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_atomic_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_arithmetic_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_back_end_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_binding_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_address_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_slot_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_tile_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_geometry_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_image_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_subgroup_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_preamble_handler(burin_machine *x, const burin_fact *f);
burin_handler *burin_stage_handler(burin_machine *x, const burin_fact *f);

/* control.c */

/* The handler of an instruction that has no effect. */
void burin_do_nothing(burin_machine *x, const burin_fact *f);

/* Returns true if the instruction may change the active lanes, the next instruction, or the step
 * count. */
bool burin_ends_block(const burin_fact *f);

/* Runs the current subgroup until it ends or reaches a barrier. */
void burin_resume(burin_machine *x);

/* Adds undefined behaviour in a lane to the trace. `detail` completes the message. Any kind but an
 * out-of-bounds load also marks the lane as faulted. */
void burin_fault(burin_machine *x, const burin_fact *f, uint64_t lane, burin_fault_kind kind,
                 const char *detail);

/* registers.c */

/* Counts `cells` more in each slot, or in the workgroup. Returns false if that is too many. */
bool burin_count_cells(burin_machine *x, uint32_t *count, uint32_t cells);

/* Asks for a register of `size` cells in each slot. Returns false after a failure. */
bool burin_reserve_register(burin_machine *x, burin_register *added, uint32_t size);

/* Makes `part` a name for the cells of `whole`, from `first_cell` on. */
bool burin_add_alias(burin_machine *x, burin_register *part, const burin_register *whole,
                     uint32_t first_cell);

/* Gives every register its cells. Returns false after a failure. */
bool burin_allocate_registers(burin_machine *x, size_t slots);

/* Adds a move to those of `f`, which must be the instruction that is being planned. */
void burin_add_move(burin_machine *x, const burin_fact *f, burin_move move);

/* Makes the moves of `f`, in order, in each of the lanes. */
void burin_make_moves(const burin_machine *x, const burin_fact *f, uint64_t lanes);

/* The handler of an instruction that only makes its moves. */
void burin_move_active(burin_machine *x, const burin_fact *f);

/* Copies `count` cells in each of the lanes. `to` and `from` are lane 0's, and a stride is the
 * distance to the next lane's. They are the same cells, or do not overlap. */
void burin_copy_lanes(burin_cell *to, size_t to_stride, const burin_cell *from, size_t from_stride,
                      uint32_t count, uint64_t lanes);

/* arithmetic.c */

/* Applies `op` to two scalars of the type that `repr` holds, under the float controls of `f`. */
burin_cell burin_combine(burin_machine *x, const burin_fact *f, burin_op op, const burin_repr *repr,
                         burin_cell a, burin_cell b);

/* jitter.c */

/* Returns `real` with a small pseudo-random error. */
double burin_add_jitter(const burin_machine *x, uint64_t salt, double real);

/* The same if the run has full jitter; otherwise `real` is unchanged. */
static inline double burin_jittered(const burin_machine *x, uint64_t salt, double real)
{
    const bool has_jitter = x->run_options->jitter && !x->run_options->has_slight_jitter;
    return has_jitter ? burin_add_jitter(x, salt, real) : real;
}

/* subgroups.c */

/* Returns the difference in one cell of `value` across the lane's quad, along x (axis 0) or y (axis
 * 1). */
burin_cell burin_derivative(burin_machine *x, const burin_fact *f, const burin_fact *value,
                            uint64_t lane, uint32_t cell, unsigned axis, bool fine);

#endif

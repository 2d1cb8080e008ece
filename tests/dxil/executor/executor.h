/* Runs DXIL on the CPU. LLVM reads the bitcode and compiles it, and the dx.op functions are ours.
 * Nothing here comes from libburin, so that a mistake there is not repeated here. */
#ifndef TESTS_DXIL_EXECUTOR_H
#define TESTS_DXIL_EXECUTOR_H

#include <jansson.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

enum { AXES = 3, CHANNELS = 4, MAX_WAVE_SIZE = 128, MAX_INVOCATIONS = 1024 };

/* ---- Operations ---- */

/* The type that ends the name of a dx.op function. */
typedef struct overload {
    bool is_float;
    unsigned bits;
} overload;

typedef struct declaration {
    char class_name[64];
    overload type;
} declaration;

/* Each operand and result is a word that holds its bits. A struct takes a word for each member. */
typedef struct call {
    unsigned opcode;
    overload type;
    const char *class_name;
    const uint64_t *args; /* Those after the opcode. */
    uint64_t *results;
} call;

/* Each returns false if the opcode is not of its kind. */
bool run_arithmetic(const call *c);
bool run_resource_operation(const call *c);
bool run_sampling(const call *c);
bool run_stage_operation(const call *c);
bool run_wave_operation(const call *c);

/* `lanes` has the call of each active lane of a wave, and NULL for the others. */
void compute_across_wave(const call *const *lanes, unsigned wave_size, unsigned lane);
bool is_wave_opcode(unsigned opcode);

/* ---- numbers.c ---- */

double to_real(unsigned bits, uint64_t value);
uint64_t from_real(unsigned bits, double value);
int64_t to_signed(unsigned bits, uint64_t value);

/* ---- The shader ---- */

typedef enum resource_class { SRV, UAV, CBV, SAMPLER, CLASSES } resource_class;

typedef enum resource_kind {
    TEXTURE_1D = 1,
    TEXTURE_2D,
    TEXTURE_2D_MS,
    TEXTURE_3D,
    TEXTURE_CUBE,
    TEXTURE_1D_ARRAY,
    TEXTURE_2D_ARRAY,
    TEXTURE_2D_MS_ARRAY,
    TEXTURE_CUBE_ARRAY,
    TYPED_BUFFER,
    RAW_BUFFER,
} resource_kind;

typedef struct range {
    resource_class of_class;
    resource_kind kind;
    uint32_t id, space, first, count;
} range;

typedef struct shared_variable {
    void *address;
    size_t size;
} shared_variable;

typedef struct shader {
    LLVMValueRef entry_point;
    uint32_t group_size[AXES];
    uint32_t wave_size; /* 0 if any will do. */
    range *ranges;
    unsigned range_count;
    LLVMValueRef signatures;

    void (*code)(void);
    shared_variable *shared;
    unsigned shared_count;
    bool uses_waves;
} shader;

/* ---- metadata.c ---- */

void read_metadata(LLVMModuleRef module, shader *s);

/* Writes a name such as TEXCOORD2.y. */
void name_signature_component(const shader *s, bool is_output, const uint64_t element_row_column[3],
                              char *name, size_t size);

/* ---- order.c ---- */

/* Lanes at an earlier position run first, and so catch up with the others. */
typedef struct block_order {
    LLVMBasicBlockRef block;
    uint32_t position;
    uint32_t loop_end; /* For the header of a loop, a position just after all its blocks. */
} block_order;

/* Returns an item for each block, which the caller frees. */
block_order *order_blocks(LLVMValueRef function);

/* ---- compile.c ---- */

/* With `optimises`, LLVM first uses the freedoms that the code grants, as a driver would. */
void compile(LLVMModuleRef module, shader *s, bool optimises);

/* ---- schedule.c ---- */

typedef struct invocation {
    uint32_t group[AXES], local[AXES], index;
    json_t *inputs, *outputs;
} invocation;

typedef struct dispatch {
    const shader *s;
    uint32_t wave_size;
    json_t *resources;
    uint8_t *data;
    invocation *current;
} dispatch;

/* The compiled code calls the functions below with no context of its own. */
extern dispatch running;

void run_group(invocation *invocations, unsigned count);
void set_position(uint32_t position);
void begin_iteration(uint32_t loop_end);
void wait_for_group(void);
/* Returns once the lanes that take part have all arrived, and the call, if any, has its results. */
void wait_for_wave(const call *c);

/* ---- resources.c ---- */

/* What a handle points to. A texel is four words whatever the format, and the levels of a texture
 * follow each other. */
typedef struct resource {
    resource_kind kind;
    const json_t *description;
    uint8_t *bytes;
    size_t byte_count;
    uint32_t size[AXES], levels;
} resource;

const resource *resource_of(uint64_t handle);
void forget_handles(void);
unsigned axes_of(const resource *r);
bool is_arrayed(const resource *r);
uint32_t level_size(const resource *r, unsigned axis, uint32_t level);
/* The layer is the third coordinate. Returns NULL outside the texture. */
uint32_t *find_texel(const resource *r, const uint32_t at[AXES], uint32_t level);

/* ---- main.c ---- */

/* The shader did what Direct3D leaves undefined, or is malformed. */
_Noreturn void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void unsupported(const char *what);

#endif

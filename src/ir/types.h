/* Types. Equal types are one ref, their layout decorations included; structs and recursive pointers
 * are nominal. */
#ifndef BURIN_IR_TYPES_H
#define BURIN_IR_TYPES_H

#include "ir/module.h"

enum {
    BURIN_MAX_COMPONENTS = 4,
    /* What one SPIR-V instruction can put together. */
    BURIN_MAX_CONSTITUENTS = 65532,
    /* Walks over a type or a constant may recurse this deep. SPIR-V's own limit is 255 structs. */
    BURIN_MAX_TYPE_DEPTH = 512,
};

/* In a shuffle. */
#define BURIN_UNDEFINED_COMPONENT UINT32_MAX

/* Finishes a new type node whose operands, decorations and flags are set, and returns the ref to
 * use. A recursive pointer is finished first, and has its pointee appended once that exists. */
burin_ref burin_finish_type(burin_module *m, burin_ref type);

/* Returns the type `void`. */
burin_ref burin_void_type(burin_module *m);

/* Returns a boolean, integer or float type. */
burin_ref burin_scalar_type(burin_module *m, burin_class kind, unsigned bits);

/* Returns a vector type, or `scalar` itself for one component. */
burin_ref burin_vector_type(burin_module *m, burin_ref scalar, uint32_t components);

/* Returns an array type without a stride. `length` is a constant. */
burin_ref burin_array_type(burin_module *m, burin_ref element, burin_ref length);

/* Returns the type of a pointer to `pointee` in this storage class. */
burin_ref burin_pointer_type(burin_module *m, uint32_t storage, burin_ref pointee);

/* Returns the combined image sampler type of an image type. */
burin_ref burin_sampled_image_type(burin_module *m, burin_ref image);

/* Return a scalar type if `count` is 1, and otherwise a vector of `count` components. */
burin_ref burin_bool_type(burin_module *m, uint32_t count);
burin_ref burin_uint_type(burin_module *m, unsigned bits, uint32_t count);
burin_ref burin_sint_type(burin_module *m, unsigned bits, uint32_t count);
burin_ref burin_float_type(burin_module *m, unsigned bits, uint32_t count);

/* The same, with the component type of `type`, which is a scalar or a vector. */
burin_ref burin_resized_type(burin_module *m, burin_ref type, uint32_t count);

/* Returns the summary of a type. */
static inline burin_type_info burin_info(const burin_module *m, burin_ref type)
{
    return burin_at(m, type)->info;
}

/* Returns the summary of a value's type. */
static inline burin_type_info burin_value_info(const burin_module *m, burin_ref value)
{
    return burin_info(m, burin_type_of(m, value));
}

static inline bool burin_is_integer(burin_type_info info)
{
    return info.kind == BURIN_CLASS_UINT || info.kind == BURIN_CLASS_SINT;
}

static inline bool burin_is_scalar(burin_type_info info)
{
    return info.rows == 1;
}

static inline bool burin_is_vector(burin_type_info info)
{
    return info.rows > 1 && !info.columns;
}

/* True if values of this type may only be loaded, stored and converted, because the module lacks
 * the capability for more. They have no constants or phis. */
static inline bool burin_is_storage_only(const burin_module *m, burin_ref type)
{
    return burin_info(m, type).traits & m->storage_only;
}

/* True if a value of this type may be constructed, taken apart and passed to a label. */
static inline bool burin_is_plain_data(const burin_module *m, burin_ref type)
{
    return !(burin_info(m, type).traits & (m->storage_only | BURIN_HOLDS_HANDLE));
}

/* True for the storage classes that belong to one invocation, and that only its code can see. */
static inline bool burin_is_local_storage(uint32_t storage)
{
    return storage == BURIN_STORAGE_CLASS_FUNCTION || storage == BURIN_STORAGE_CLASS_PRIVATE;
}

static inline bool burin_is_pointer_type(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_POINTER ||
           burin_op_of(m, type) == BURIN_OP_TYPE_UNTYPED_POINTER_KHR;
}

static inline bool burin_is_pointer(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) && burin_is_pointer_type(m, burin_type_of(m, ref));
}

/* True for a struct, a sized array or a matrix. */
static inline bool burin_is_aggregate(const burin_module *m, burin_ref type)
{
    const burin_op op = burin_op_of(m, type);
    return op == BURIN_OP_TYPE_STRUCT || op == BURIN_OP_TYPE_ARRAY || op == BURIN_OP_TYPE_MATRIX;
}

/* Returns a type with all its outer array levels removed. */
static inline burin_ref burin_without_arrays(const burin_module *m, burin_ref type)
{
    while (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY ||
           burin_op_of(m, type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
        type = burin_arg(m, type, 0);
    return type;
}

/* Returns the storage class of a pointer value. */
static inline uint32_t burin_storage_of(const burin_module *m, burin_ref pointer)
{
    return burin_literal_value(m, burin_at(m, burin_type_of(m, pointer))->args[0]);
}

/* Returns the type that a pointer value points to, or 0 if it is untyped. */
static inline burin_ref burin_pointee_of(const burin_module *m, burin_ref pointer)
{
    return burin_at(m, burin_type_of(m, pointer))->args[1];
}

/* Returns how many members, elements, columns or components a type has; 0 if it has none, or if the
 * number is not known yet. */
uint32_t burin_member_count(const burin_module *m, burin_ref type);

/* The same, but also for a vector whose length is an id, and for an array too long to index. */
uint64_t burin_known_length(const burin_module *m, burin_ref type);

/* Returns the type of member `index`, or 0 if there is none. The index matters only for a
 * struct. */
burin_ref burin_member_type(const burin_module *m, burin_ref type, uint32_t index);

#endif

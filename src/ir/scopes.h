/* SPIR-V's scopes, memory semantics and group operations. The first two are given as constants. */
#ifndef BURIN_IR_SCOPES_H
#define BURIN_IR_SCOPES_H

enum burin_scope {
    BURIN_SCOPE_CROSS_DEVICE,
    BURIN_SCOPE_DEVICE,
    BURIN_SCOPE_WORKGROUP,
    BURIN_SCOPE_SUBGROUP,
    BURIN_SCOPE_INVOCATION,
    BURIN_SCOPE_QUEUE_FAMILY,
    BURIN_SCOPE_SHADER_CALL,
};

enum burin_semantics {
    BURIN_SEMANTICS_ACQUIRE_RELEASE = 0x8,
    BURIN_SEMANTICS_BUFFERS = 0x40,
    BURIN_SEMANTICS_WORKGROUP = 0x100,
    BURIN_SEMANTICS_IMAGES = 0x800,
    BURIN_SEMANTICS_OUTPUTS = 0x1000,
    BURIN_SEMANTICS_MAKE_AVAILABLE = 0x2000,
    BURIN_SEMANTICS_MAKE_VISIBLE = 0x4000,
};

/* The group operation that gives every invocation the total. */
enum { BURIN_GROUP_REDUCE = 0 };

#endif

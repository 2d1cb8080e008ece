/* Types, and the attributes that give a struct in a buffer its offsets. */
#include "formats/wgsl/writer.h"

/* What browsers accept. */
enum { MAX_TYPE_DEPTH = 255, MAX_MEMBERS = 16383 };

static const char *scalar_name(burin_wgsl_writer *w, burin_type_info info)
{
    if (info.kind == BURIN_CLASS_BOOL)
        return "bool";
    if (info.kind == BURIN_CLASS_FLOAT && info.bits == 16) {
        burin_wgsl_require(w, BURIN_WGSL_F16);
        return "f16";
    }
    if (info.bits != 32 || info.kind == BURIN_CLASS_ENCODED_FLOAT)
        burin_wgsl_refuse(w, "WGSL has only halves and numbers of 32 bits; use those");
    if (info.kind == BURIN_CLASS_FLOAT)
        return "f32";
    return info.kind == BURIN_CLASS_SINT ? "i32" : "u32";
}

void burin_wgsl_put_number_type(burin_wgsl_writer *w, burin_type_info info)
{
    const char *scalar = scalar_name(w, info);
    const char letter[] = {(char)(info.bits == 16 ? 'h' : scalar[0]), '\0'};
    if (info.columns)
        burin_wgsl_put(w, "mat%ux%u%s", info.columns, info.rows, letter);
    else if (info.rows == 1)
        burin_wgsl_put(w, scalar);
    else
        burin_wgsl_put(w, "vec%u%s", info.rows, info.kind == BURIN_CLASS_BOOL ? "<bool>" : letter);
}

/* Only the outermost array of a workgroup variable may have a length that is an override. */
static void put_length(burin_wgsl_writer *w, burin_ref type)
{
    const burin_module *m = w->m;
    const burin_ref length = burin_arg(m, type, 1);
    const burin_ref var = w->current;
    if (burin_member_count(m, type))
        burin_wgsl_put(w, ", %u", burin_member_count(m, type));
    else if (burin_op_of(m, length) == BURIN_OP_CONST)
        burin_wgsl_refuse(w, "an array's length is 0 or too large; --set its constant otherwise");
    else if (burin_op_of(m, var) == BURIN_OP_VAR && burin_pointee_of(m, var) == type &&
             burin_storage_of(m, var) == BURIN_STORAGE_CLASS_WORKGROUP)
        burin_wgsl_put(w, ", %p", length);
    else
        burin_wgsl_refuse(w, "a specialisation constant can size only the outermost array of a "
                             "workgroup variable; --set or --freeze it");
}

void burin_wgsl_put_type(burin_wgsl_writer *w, burin_ref type, bool is_atomic)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, type);
    const burin_type_info info = burin_info(m, type);
    if (info.depth > MAX_TYPE_DEPTH) {
        burin_wgsl_refuse(w, "its type nests over 255 deep; flatten it");
    } else if (op == BURIN_OP_TYPE_STRUCT) {
        burin_wgsl_put(w, "%n", type);
    } else if (op == BURIN_OP_TYPE_ARRAY || op == BURIN_OP_TYPE_RUNTIME_ARRAY) {
        burin_wgsl_put(w, "array<");
        burin_wgsl_put_type(w, burin_arg(m, type, 0), is_atomic);
        if (op == BURIN_OP_TYPE_ARRAY)
            put_length(w, type);
        burin_wgsl_put(w, ">");
    } else if (info.kind != BURIN_CLASS_OTHER) {
        burin_wgsl_put(w, is_atomic ? "atomic<" : "");
        burin_wgsl_put_number_type(w, info);
        burin_wgsl_put(w, is_atomic ? ">" : "");
    } else if (burin_is_pointer_type(m, type)) {
        burin_wgsl_refuse(w, "WGSL has no device addresses, and cannot store, choose or return a "
                             "pointer; use a bound buffer and an index");
    } else {
        burin_wgsl_refuse(w, "WGSL has no such type, or no variable or choice of it; use numbers, "
                             "and choose between results rather than between resources");
    }
}

burin_wgsl_member *burin_wgsl_members(burin_wgsl_writer *w, burin_ref type)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, type);
    const uint32_t count = burin_arg_count(m, type);
    if (facts->members)
        return facts->members;
    facts->members = burin_arena_zeroed(m->scratch, count + 1, sizeof *facts->members);
    if (!facts->members)
        return NULL;
    /* A member's `name` holds its text in the module until it has an identifier. */
    burin_for_decorations(note, m, type) {
        if (!burin_is_member_decoration(m, note) || burin_literal_arg(m, note, 1) >= count)
            continue;
        burin_wgsl_member *member = &facts->members[burin_literal_arg(m, note, 1)];
        if (burin_op_of(m, note) == BURIN_OP_MEMBER_NAME)
            member->name = burin_arg(m, note, 2);
        else if (burin_decoration_kind(m, note) == BURIN_DECORATION_OFFSET)
            member->offset = burin_literal_arg(m, note, 3);
    }
    for (uint32_t i = 0; i < count; i++) {
        const burin_ref text = facts->members[i].name;
        facts->members[i].has_own_name = text != 0;
        facts->members[i].name =
            burin_wgsl_new_name(w, type, text ? burin_text_of(m, text) : "", "member");
    }
    return facts->members;
}

void burin_wgsl_put_member(burin_wgsl_writer *w, burin_ref type, uint32_t index)
{
    const burin_wgsl_member *members = burin_wgsl_members(w, type);
    if (members && index < burin_arg_count(w->m, type))
        burin_wgsl_put(w, ".%i", members[index].name);
}

static uint32_t capped(uint64_t bytes)
{
    return bytes > INT32_MAX ? INT32_MAX : (uint32_t)bytes;
}

static uint32_t round_up(uint64_t bytes, uint32_t align)
{
    return capped((bytes + align - 1) / align * align);
}

static void measure_struct(burin_wgsl_writer *w, burin_ref type, burin_wgsl_facts *facts)
{
    const burin_wgsl_member *members = burin_wgsl_members(w, type);
    uint64_t end = 0;
    for (uint32_t i = 0; members && i < burin_arg_count(w->m, type); i++) {
        const burin_wgsl_facts *member =
            burin_wgsl_measure(w, burin_arg(w->m, type, i), facts->is_in_buffer);
        const uint32_t least = round_up(end, member->align);
        const uint32_t offset = facts->is_in_buffer ? members[i].offset : least;
        if (offset < least || offset % member->align || (offset && !i))
            burin_wgsl_refuse(w, "its layout is not one of WGSL's; run legalize-memory");
        end = (uint64_t)offset + member->size;
        facts->align = member->align > facts->align ? member->align : facts->align;
    }
    facts->size = round_up(end ? end : 4, facts->align);
}

/* A struct grows to fill its array's stride. legalize-memory has given that array its own. */
static void measure_array(burin_wgsl_writer *w, burin_ref type, burin_wgsl_facts *facts)
{
    const burin_module *m = w->m;
    const burin_ref inner = burin_member_type(m, type, 0);
    const burin_wgsl_facts *element = burin_wgsl_measure(w, inner, facts->is_in_buffer);
    const uint32_t natural = round_up(element->size, element->align);
    const uint32_t stride =
        facts->is_in_buffer ? burin_get_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE, natural)
                            : natural;
    if (stride > natural && stride % element->align == 0 &&
        burin_op_of(m, inner) == BURIN_OP_TYPE_STRUCT)
        w->facts[inner].size = stride;
    else if (stride != natural)
        burin_wgsl_refuse(w, "its stride is not one of WGSL's; run legalize-memory");
    const uint64_t count = burin_member_count(m, type) ? burin_member_count(m, type) : 1;
    facts->size = capped(count * stride);
    facts->align = element->align;
}

const burin_wgsl_facts *burin_wgsl_measure(burin_wgsl_writer *w, burin_ref type, bool is_in_buffer)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, type);
    if (facts->align && (facts->is_in_buffer || !is_in_buffer))
        return facts;
    facts->is_in_buffer = is_in_buffer;
    facts->align = 1;
    const burin_type_info info = burin_info(m, type);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT) {
        measure_struct(w, type, facts);
    } else if (info.kind != BURIN_CLASS_OTHER && !info.columns) {
        const uint32_t bytes = info.bits == 16 ? 2 : 4;
        facts->size = bytes * info.rows;
        facts->align = bytes * (info.rows == 3 ? 4 : info.rows);
    } else if (burin_member_type(m, type, 0)) {
        measure_array(w, type, facts);
    }
    return facts;
}

void burin_wgsl_declare_struct(burin_wgsl_writer *w, burin_ref type)
{
    const burin_module *m = w->m;
    const uint32_t count = burin_arg_count(m, type);
    const burin_wgsl_member *members = burin_wgsl_members(w, type);
    if (count > MAX_MEMBERS)
        burin_wgsl_refuse(w, "it has over 16,383 members; split it");
    burin_wgsl_put(w, "struct %n {\n%s", type, count ? "" : "  empty: u32,\n");
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        const burin_ref member = burin_arg(m, type, i);
        burin_wgsl_put(w, "  ");
        if (w->facts[type].is_in_buffer) {
            const bool is_last = i + 1 == count;
            const uint32_t next = is_last ? w->facts[type].size : members[i + 1].offset;
            const uint32_t align = w->facts[is_last ? type : burin_arg(m, type, i + 1)].align;
            if (round_up((uint64_t)members[i].offset + w->facts[member].size, align) != next)
                burin_wgsl_put(w, "@size(%u) ", next - members[i].offset);
        }
        burin_wgsl_put(w, "%i: ", members[i].name);
        burin_wgsl_put_type(w, member, members[i].is_atomic);
        burin_wgsl_put(w, ",\n");
    }
    burin_wgsl_put(w, "}\n\n");
}

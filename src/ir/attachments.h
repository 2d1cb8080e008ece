/* The declaration tile_attachment, which records the state that lower-blend has built into a
 * shader. */
#ifndef BURIN_IR_ATTACHMENTS_H
#define BURIN_IR_ATTACHMENTS_H

#include "burin/link.h"
#include "ir/module.h"

/* Two burin_blend_factors and a burin_blend_op. */
typedef struct burin_blend_equation {
    uint8_t source, destination, op;
} burin_blend_equation;

/* How a colour reaches an attachment. It is either blended or combined by logic, and not both. */
typedef struct burin_attachment {
    uint8_t format;   /* A VkFormat. */
    uint8_t mask;     /* A bit for each channel that is written. */
    uint8_t logic_op; /* BURIN_LOGIC_COPY if there is none. */
    bool blends;
    burin_blend_equation equations[2]; /* For colour, and for alpha. */
} burin_attachment;

void burin_declare_attachment(burin_module *m, uint32_t location,
                              const burin_attachment *attachment);

burin_attachment burin_read_attachment(const burin_module *m, burin_ref declaration);

#endif

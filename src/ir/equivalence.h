/* How alike two modules must be in what they compute. */
#ifndef BURIN_IR_EQUIVALENCE_H
#define BURIN_IR_EQUIVALENCE_H

/* Each allows what the one before does. */
typedef enum burin_equivalence {
    BURIN_SAME_BITS,    /* But for those of a NaN. */
    BURIN_SAME_FLOATS,  /* Within the shader's sensitivity to the freedoms that it grants. */
    BURIN_SAME_ROUNDED, /* Even what is marked exact may be rounded otherwise. */
    BURIN_SAME_RELAXED, /* What has relaxed precision may be computed in halves. */
    BURIN_NOT_THE_SAME, /* Only from a pass: it changes behaviour on purpose. */
} burin_equivalence;

#endif

#version 460
// Expressions of specialisation constants, as values, composites and array lengths.
// TARGET: vulkan1.1
// KEEP: OpSpecConstantOp .* IMul
// KEEP: OpSpecConstantOp .* Select
// KEEP: OpSpecConstantOp .* CompositeExtract
// KEEP: OpSpecConstantOp .* VectorShuffle
// KEEP: OpSpecConstantTrue
// KEEP: SpecId 9
// KEEP: BuiltIn WorkgroupSize

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int ROWS = 4;
layout(constant_id = 2) const bool PADDED = true;
layout(constant_id = 3) const float SCALE = 0.5;
layout(constant_id = 9) const int UNUSED = 4;
const int CELLS = ROWS * (PADDED ? 5 : 4);
const ivec3 EXTENT = ivec3(ROWS, CELLS, 1);
const ivec2 TURNED = EXTENT.yx;

layout(set = 0, binding = 0, std430) buffer Table { ivec2 shape; float table[CELLS]; };
shared float staging[gl_WorkGroupSize.x];

void main() {
    float column[ROWS];
    column[0] = SCALE;
    for (int row = 1; row < column.length(); ++row)
        column[row] = column[row - 1] + table[row];
    staging[gl_LocalInvocationID.x] = column[ROWS - 1];
    barrier();
    table[CELLS - 1] = staging[0];
    shape = TURNED;
}

#version 460
#extension GL_EXT_multiview : require
// STAGE: vert

// ---- Input n is TEXCOORDn, and a matrix takes a row for each column
// INPUTS: {"TEXCOORD3.x": 1.0, "TEXCOORD3.y": 2.0, "TEXCOORD6.y": 3.0, "TEXCOORD7.z": 4}
// OUTPUTS: {"SV_Position0.x": 1.0, "SV_Position0.y": 2.0, "SV_Position0.z": 3.0, "SV_Position0.w": 4.0}
layout(location = 3) in vec2 at;
layout(location = 5) in mat2 frame;
layout(location = 7, component = 2) in int count;
void main() { gl_Position = vec4(at, frame[1].y, count); }

// ---- Negating y is an option
// FLAGS: --flip-y
// INPUTS: {"TEXCOORD0.x": 2.0}
// OUTPUTS: {"SV_Position0.x": 2.0, "SV_Position0.y": -2.0, "SV_Position0.z": 2.0}
layout(location = 0) in float x;
void main() { gl_Position = vec4(x); }

// ---- Vertex and instance ids leave out their bases
// BIND: "draw": {"base_vertex": 100, "base_instance": 20, "draw_index": 3}
// INPUTS: {"SV_VertexID0.x": 5, "SV_InstanceID0.x": 1}
// OUTPUTS: {"SV_Position0.x": 105.0, "SV_Position0.y": 21.0, "SV_Position0.z": 120.0, "SV_Position0.w": 3.0}
void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex + gl_BaseInstance, gl_DrawID); }

// ---- Outputs are read back, and all of the position is written
// INPUTS: {"TEXCOORD0.x": 2}
// OUTPUTS: {"SV_Position0.x": 8.0, "TEXCOORD1.x": 1.0, "TEXCOORD3.x": 4.0}
// CHECK-COUNT-7: call void @dx.op.storeOutput
layout(location = 0) in int which;
layout(location = 1) out float values[3];
void main() { values = float[](1, 2, 3); values[which]++; gl_Position.x = 2 * values[2]; }

// ---- What feeds an invariant output is precise
// CHECK-NOT: {{fmul|fadd}} fast
// CHECK: @dx.op.unary.f32(i32 24, {{.*}} !dx.precise
// CHECK-NOT: {{fmul|fadd}} fast
layout(location = 0) in vec4 at;
invariant gl_Position;
void main() { gl_Position = at * at.y + sqrt(at.x); }

// ---- Clip and cull distances share two rows
// INPUTS: {"TEXCOORD0.x": 1.0}
// OUTPUTS: {"SV_ClipDistance0.x": 1.0, "SV_ClipDistance0.w": 4.0, "SV_ClipDistance1.x": 5.0, "SV_CullDistance0.w": 8.0}
layout(location = 0) in float x;
out float gl_ClipDistance[5], gl_CullDistance[3];
void main() {
    gl_Position = vec4(0);
    for (int i = 0; i < 5; i++) gl_ClipDistance[i] = x + i;
    for (int i = 0; i < 3; i++) gl_CullDistance[i] = x + i + 5;
}

// ---- The view index is a call, of shader model 6.1
// INPUTS: {"viewID": 2}
// OUTPUTS: {"SV_Position0.x": 2.0}
// CHECK: !{!"vs", i32 6, i32 1}
void main() { gl_Position = vec4(gl_ViewIndex); }

// ---- A vertex shader that writes a buffer needs a flag
// CHECK: UAVs at every shader stage
layout(binding = 0) buffer Log { uint count; };
void main() { gl_Position = vec4(atomicAdd(count, 1)); }

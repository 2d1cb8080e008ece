#version 460
// ---- blocks, matrices and arrays are flattened, and integers are flat
// STAGE: vert
layout(location = 0) in mat2 turn;
layout(location = 0) out Block { vec2 pair[2]; int id; noperspective centroid float shade; } v;
void main() { v.pair[0] = turn[0]; v.pair[1] = turn[1]; v.id = gl_VertexIndex; v.shade = 1.0; gl_Position = vec4(1); }
// CHECK-DAG: @location(1) v_pair_1: vec2f,
// CHECK-DAG: @location(2) @interpolate(flat) v_id: i32,
// CHECK-DAG: @location(3) @interpolate(linear, centroid) v_shade: f32,
// CHECK: @builtin(vertex_index) gl_VertexIndex: u32,
// ---- a vertex stage may call a function
// STAGE: vert
// FLAGS: --passes=
float twice(float x) { return 2.0 * x; }
void main() { gl_Position = vec4(twice(gl_VertexIndex)); }
// CHECK: fn twice(
// ---- but not one that uses subgroups
// STAGE: vert
// FLAGS: --passes=
#extension GL_KHR_shader_subgroup_arithmetic : require
float total(float x) { return subgroupAdd(x); }
void main() { gl_Position = vec4(total(gl_VertexIndex)); }
// ERROR: vertex stage has no subgroups
// ---- components of one location are one vector
// STAGE: frag
layout(location = 0, component = 0) in vec2 a;
layout(location = 0, component = 3) in float b;
layout(location = 0) out vec4 color;
void main() { color = vec4(a, b, 1); }
// CHECK: fn main(
// CHECK-NEXT: @location(0) a: vec4f,
// CHECK-NEXT: )
// ---- a vertex stage always gives a position
// STAGE: vert
void main() {}
// CHECK: @builtin(position) position: vec4f,
// ---- y is flipped on request, and the position stays invariant
// STAGE: vert
// FLAGS: --flip-y
layout(location = 0) in vec4 p;
invariant gl_Position;
void main() { gl_Position = p; gl_PointSize = 1.0; }
// CHECK: @invariant @builtin(position)
// CHECK: -p.y
// ---- a larger point
// STAGE: vert
void main() { gl_Position = vec4(1); gl_PointSize = 2.0; }
// ERROR: case.vert:3: cannot translate store: WebGPU's points are one pixel wide
// ---- the base vertex comes from a buffer
// STAGE: vert
void main() { gl_Position = vec4(gl_VertexIndex - gl_BaseVertex + gl_DrawID); }
// CHECK: var<uniform> draw_parameters: DrawParameters;
// CHECK: draw_parameters.base_vertex
// ---- clip distances
// STAGE: vert
void main() { gl_Position = vec4(1); gl_ClipDistance[1] = 2.0; gl_ClipDistance[0] = 1.0; }
// CHECK: enable clip_distances;
// CHECK: @builtin(clip_distances) gl_ClipDistance: array<f32, 2>,
// ---- cull distances
// STAGE: vert
void main() { gl_Position = vec4(1); gl_CullDistance[0] = 2.0; }
// ERROR: cannot translate var 'CullDistance'
// ---- a vertex stage that writes memory
// STAGE: vert
layout(binding = 0) buffer B { int last; };
void main() { gl_Position = vec4(1); last = gl_VertexIndex; }
// ERROR: a vertex stage cannot use memory that the module writes
// ---- a discard also returns, so that a loop ends
// STAGE: frag
layout(location = 0) in float x;
layout(location = 0) out vec4 color;
void main() { for (float y = 0.0;; y++) { if (y > 5.0) discard; if (y > x) { color = vec4(y); return; } } }
// CHECK: discard;
// CHECK-NEXT: return out;
// ---- the sample mask is a scalar, and there are two sources to blend
// STAGE: frag
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
void main() { color = vec4(gl_PrimitiveID); weight = vec4(0.5); gl_SampleMask[0] = gl_SampleMaskIn[0] & 5; }
// CHECK: enable dual_source_blending;
// CHECK: enable primitive_index;
// CHECK-DAG: @location(0) @blend_src(1) weight: vec4f,
// CHECK-DAG: @builtin(sample_mask) gl_SampleMask: u32,
// ---- early tests ahead of a write
// STAGE: frag
layout(early_fragment_tests) in;
layout(binding = 0) buffer B { uint visible; };
void main() { visible = 1; }
// ERROR: add "early-tests" to the target's waives
// ---- interpolation at an offset
// STAGE: frag
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
void main() { color = interpolateAtOffset(v, vec2(0.1)); }
// ERROR: cannot translate interpolate_at_offset
// ---- another stage
// STAGE: geom
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { EmitVertex(); }
// ERROR: only vertex, fragment and compute stages
// ---- an override sizes the workgroup
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(binding = 0) buffer B { uint sizes[]; };
void main() { sizes[gl_LocalInvocationIndex] = gl_WorkGroupSize.x; }
// CHECK: @id(7) override [[SIDE:.*]]: u32 = 1u;
// CHECK: @workgroup_size([[SIDE]], 2)
// ---- constants that share an id follow one override, which must be set if their defaults differ
layout(local_size_x_id = 7) in;
layout(constant_id = 7) const int WIDTH = 32;
layout(binding = 0) buffer B { int width; };
void main() { width = WIDTH; }
// CHECK: @id(7) override WIDTH: i32;
// CHECK-NEXT: override [[SIDE:.*]]: u32 = u32(WIDTH);
// CHECK: @workgroup_size([[SIDE]])
// ---- reserved words and built-in functions are renamed
layout(binding = 0) buffer self { float target, mix; } ref;
void main() { float select = ref.target * 2.0; ref.mix = select * select; }
// CHECK: struct self_ {
// CHECK-NEXT: target_: f32,
// CHECK-NEXT: mix: f32,
// CHECK: let select_ = ref_.target_ * 2.0f;
// ---- small code is minified
// FLAGS: -Os --strip-debug
layout(binding = 0) buffer B { float x, y; };
void main() { x = x - -1.5 * y; }
// CHECK: struct {{[a-z]}}{a:f32,b:f32}@group(0)@binding(0)var<storage,read_write>
// CHECK-SAME: fn main(){

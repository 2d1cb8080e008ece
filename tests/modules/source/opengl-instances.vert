#version 450
// Built-ins that only OpenGL has.
// TARGET: opengl4.5
// KEEP: BuiltIn VertexId
// KEEP: BuiltIn InstanceId
// KEEP: OpArrayLength

layout(binding = 0, std430) readonly buffer Places { vec4 places[]; };

void main() { gl_Position = places[gl_InstanceID % places.length()] + float(gl_VertexID); }

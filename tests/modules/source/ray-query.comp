#version 460
#extension GL_EXT_ray_query : require
// A ray query is a variable that is never loaded or stored, and whose state changes.
// TARGET: vulkan1.2
// KEEP: OpRayQueryProceedKHR
// KEEP: OpRayQueryConfirmIntersectionKHR
// KEEP: (?s)OpRayQueryGetIntersectionTKHR.*OpRayQueryGetIntersectionTKHR

layout(local_size_x = 8) in;
layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 0, binding = 1, std430) buffer Rays { vec4 rays[]; };

float nearest(rayQueryEXT query) { return rayQueryGetIntersectionTEXT(query, true); }

void main() {
    vec4 ray = rays[gl_GlobalInvocationID.x];
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 255u, vec3(0.0), 0.0, ray.xyz, ray.w);
    float gained = 0.0;
    while (rayQueryProceedEXT(query)) {
        float before = nearest(query);
        rayQueryConfirmIntersectionEXT(query);
        gained += before - rayQueryGetIntersectionTEXT(query, true);
    }
    rays[gl_GlobalInvocationID.x].w = gained;
}

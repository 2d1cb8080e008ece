// Every pipeline includes this. Its stages stand under `#ifdef VERT` and the like, and its first
// lines, which test_pipelines.py explains, say how it is drawn and what linking must make of it.
#ifdef VERT
// A triangle that leaves some of the target bare, with a different w at each corner.
vec4 corner()
{
    const vec2 corners[3] = {{-0.93, -0.97}, {1.9, -0.8}, {-0.85, 1.7}};
    return vec4(corners[gl_VertexIndex % 3], 0.5, 1) * (1 + 0.5 * (gl_VertexIndex % 3));
}

// Differs for each vertex, each component and each n.
vec4 seed(int n)
{
    return fract(vec4(0.13, 0.29, 0.47, 0.71) * (n + 1) +
                 vec4(0.37, 0.23, 0.61, 0.17) * gl_VertexIndex);
}
#endif

#ifdef FRAG
layout(location = 0) out vec4 colour;
#endif

#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint plain; coherent uint seen; volatile uint polled; };
layout(binding = 1, r32ui) coherent uniform uimage2D image;
shared uint words[8];

void main()
{
    words[gl_LocalInvocationIndex] = plain;
    barrier();
    seen = words[0] + polled;
#ifdef IMAGE
    imageStore(image, ivec2(1), imageLoad(image, ivec2(0)));
#endif
    atomicAdd(polled, 1u);
}

#version 460
#extension GL_GOOGLE_include_directive : require
// A copy holds what its source held at the time, and an array gathered from members, or from a
// buffer that then changes, can be indexed only as that array.
#include "compute.glsl"
layout(local_size_x = 64) in;

struct Queue { uint slots[3]; uint front; };
struct Span { uint low, middle, high; };

uint pop(Queue queue) {
    uint taken = queue.slots[queue.front];
    queue.slots[queue.front] = 0u;
    return taken;
}

void main() {
    uvec4 item = given[SELF];
    Span span = Span(item.x, item.x ^ item.y, item.y);
    Queue queue = Queue(uint[](span.low, span.middle, span.high), item.z % 3u);

    Queue history[2];
    history[0] = queue;
    queue.slots[item.w % 3u] += 1000u;
    history[1] = queue;
    queue.slots = uint[](queue.slots[1], queue.slots[2], queue.slots[0]);

    answers[SELF] = item;
    uint saved[2] = uint[](answers[SELF].x, answers[SELF].y);
    answers[SELF].x = pop(queue);
    answers[SELF].y = pop(history[item.w >> 31]);
    answers[SELF].z = saved[item.z >> 31];
    answers[SELF].w = queue.slots[queue.front] - history[0].slots[1];
}

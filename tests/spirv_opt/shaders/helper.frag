#version 450
layout(location = 0) out float result;

void main() { result = float(gl_HelperInvocation); }

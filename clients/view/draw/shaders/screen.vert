// One triangle that covers the picture, as far away as can be.
out vec2 at; // from -1 to 1

void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(at, 1, 1);
}

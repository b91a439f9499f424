// A rectangle in pixels from the top left, as a strip of four corners.
layout(location = 0) in vec4 sides; // left, top, right, bottom
layout(location = 1) in vec4 plate_color;

out vec4 color;

void main() {
    vec2 corner = mix(sides.xy, sides.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4((corner / pixels * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    color = plate_color;
}

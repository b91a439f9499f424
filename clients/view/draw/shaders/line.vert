// A Line as a strip of four corners, since OpenGL's own lines are one pixel wide.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_color;

uniform float opacity;

out vec4 color;

void main() {
    // Drawn a little toward the eye, so that a line on a surface shows.
    vec4 a = project(0.997 * from), b = project(0.997 * to);
    if (a.w < near && b.w > near) a = mix(a, b, (near - a.w) / (b.w - a.w));
    if (b.w < near && a.w > near) b = mix(b, a, (near - b.w) / (a.w - b.w));
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * pixels + 1e-4);
    float end = float(gl_VertexID >> 1) * 2.0 - 1.0, side = float(gl_VertexID & 1) * 2.0 - 1.0;
    float width = max(2.0, pixels.y / 500.0);
    gl_Position = end < 0.0 ? a : b;
    gl_Position.xy += (end * along + side * vec2(-along.y, along.x)) * width / pixels * gl_Position.w;
    color = vec4(line_color.rgb, line_color.a * opacity);
}

// A Vertex, and then an Instance.
layout(location = 0) in vec3 anchor;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tint;
layout(location = 3) in vec3 position;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec4 size; // and the rounding
layout(location = 6) in vec4 color;
layout(location = 7) in uint mark;

uniform int cascade; // that is being drawn, or -1 for the camera

out Surface {
    vec3 place, own_place;
    centroid vec3 normal;
    flat vec4 color;
    flat uint mark;
} surface;

vec3 rotate(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
    surface.own_place = anchor * size.xyz + normal * size.w;
    surface.place = position + rotate(surface.own_place);
    surface.normal = rotate(normal);
    surface.color = vec4(pow(mix(color.rgb, tint.rgb, tint.a), vec3(2.2)), color.a);
    surface.mark = mark;
    gl_Position = cascade < 0 ? project(surface.place) : vec4(in_cascade(surface.place, cascade) * vec3(1, 1, -1), 1);
}

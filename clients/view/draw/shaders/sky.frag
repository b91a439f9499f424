in vec2 at;
out vec4 pixel;

// The cover of a flat layer of clouds, which thins out toward the horizon.
float clouds(vec3 ray) {
    vec2 at = 1.5 * ray.xz / (max(ray.y, 0.0) + 0.13) + 31.0;
    float height = 0.55 * hills(at) + 0.26 * hills(2.1 * at) + 0.13 * hills(4.7 * at) + 0.06 * hills(11.0 * at);
    return 0.9 * smoothstep(0.5, 0.8, height) * smoothstep(0.0, 0.09, ray.y);
}

void main() {
    vec3 ray = normalize(camera * vec3(at * slope, -1));
    vec3 light = sky(ray) + 4.0 * SUNLIGHT * smoothstep(0.9996, 0.9999, dot(ray, sun[2]));
    pixel = vec4(develop(FINE ? mix(light, vec3(1.25, 1.2, 1.15), clouds(ray)) : light), 0);
}

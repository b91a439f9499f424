#include "tests/view/pixels.h"

#include "tests/import/shell.h"

#include <stdlib.h>

// The sky and the ground have none of these.
static bool has_hue(const uint8_t rgb[3], Hue hue) {
    int r = rgb[0], g = rgb[1], b = rgb[2];
    switch (hue) {
    case RED: return r > 2 * g + 20 && r > 2 * b + 20;
    case GREEN: return g > 2 * r + 20 && g > 2 * b + 20;
    case BLUE: return b > 3 * r && b > g + 40 && g > r;
    case MAGENTA: return r > g + 50 && b > g + 30;
    default: return r < 80 && g < 90 && b < 110 && b > r;
    }
}

Patch pixels_find(const Pixels *pixels, Hue hue) {
    Patch patch = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            if (!has_hue(pixels->rgb[y][x], hue)) continue;
            patch.count++;
            patch.x += (x + 0.5 - WIDTH / 2.0) / PIXELS_PER_METRE;
            patch.y += (HEIGHT / 2.0 - y - 0.5) / PIXELS_PER_METRE;
        }
    return patch.count ? (Patch){patch.count, patch.x / patch.count, patch.y / patch.count} : patch;
}

// No test may reach the user's screen.
__attribute__((constructor)) static void forget_displays(void) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_RUNTIME_DIR");
    unsetenv("XDG_SESSION_TYPE");
}

Daemon stage_start(void) {
    shell_folder();
    Daemon daemon = daemon_start("--paused --threads 1");
    EXPECT(shell_run("ln -sf %s $ATOLL_SOCKET", daemon.socket).status == 0);
    // Compiling the shaders is most of a short run.
    setenv("MESA_SHADER_CACHE_DIR", BUILD_DIR "/tests/shader-cache", 1);
    return daemon;
}

void stage_add(const Daemon *daemon, const char *name, const char *color, const char *shape, const char *rest) {
    CALL(daemon->peer, "body.create", "{'name': '%s', 'user_data': {'color': '%s'}, 'shape': %s%s}", name, color, shape,
         rest);
}

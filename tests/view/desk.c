#include "tests/view/desk.h"

#include "tests/import/shell.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 10000, MOST_TRIES = 3000 };

// Words of an XWD file's header, and the size of an entry of the colour map that follows it.
enum { XWD_HEADER_SIZE = 0, XWD_BYTES_PER_LINE = 12, XWD_COLORS = 19, XWD_WORDS = 25, XWD_COLOR_SIZE = 12 };

static pid_t start(const char *command) {
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(127);
}

void desk_wait(int *tries, const char *awaited) {
    if (++*tries > MOST_TRIES) ck_abort_msg("never true: %s", awaited);
    usleep(NAP_MICROSECONDS);
}

Desk desk_open_as(const char *title, const char *flags) {
    char text[200];
    snprintf(text, sizeof text,
             "exec Xvfb -displayfd 3 -fbdir . -screen 0 %dx%dx24 -nolisten tcp -noreset -nocursor 3>display 2>xvfb.log",
             WIDTH, HEIGHT);
    Desk desk = {.server = start(text)};
    Ran number;
    AWAIT(strchr((number = shell_run("cat display")).out, '\n'));
    snprintf(text, sizeof text, ":%ld", strtol(number.out, NULL, 10));
    setenv("DISPLAY", text, 1);
    snprintf(text, sizeof text, "exec atoll-view --size %dx%d %s", WIDTH, HEIGHT, flags);
    desk.viewer = start(text);
    AWAIT(desk_title_is(title));
    desk_point(0, 0);
    return desk;
}

Desk desk_open(void) {
    return desk_open_as("Atoll: main", "--eye 0,0,10");
}

static void end_process(pid_t process, int signal) {
    EXPECT(kill(process, signal) == 0 && waitpid(process, NULL, 0) == process);
}

void desk_kill(Desk *desk) {
    end_process(desk->viewer, SIGKILL);
    end_process(desk->server, SIGTERM);
}

void desk_await_exit(Desk *desk) {
    int status;
    EXPECT(waitpid(desk->viewer, &status, 0) == desk->viewer && status == 0);
    end_process(desk->server, SIGTERM);
}

void desk_do(const char *commands) {
    EXPECT(shell_run("xdotool %s", commands).status == 0);
}

void desk_point(double x, double y) {
    char command[64];
    snprintf(command, sizeof command, "mousemove %.0f %.0f", WIDTH / 2.0 + x * PIXELS_PER_METRE,
             HEIGHT / 2.0 - y * PIXELS_PER_METRE);
    desk_do(command);
}

const Pixels *desk_pixels(void) {
    static Pixels pixels;
    uint32_t header[XWD_WORDS], row[WIDTH];
    FILE *file = fopen("Xvfb_screen0", "rb");
    EXPECT(file && fread(header, sizeof header, 1, file) == 1 && ntohl(header[XWD_BYTES_PER_LINE]) == sizeof row);
    EXPECT(fseek(file, ntohl(header[XWD_HEADER_SIZE]) + XWD_COLOR_SIZE * ntohl(header[XWD_COLORS]), SEEK_SET) == 0);
    for (int y = 0; y < HEIGHT; y++) {
        EXPECT(fread(row, sizeof row, 1, file) == 1);
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < 3; channel++)
                pixels.rgb[y][x][channel] = (uint8_t)(row[x] >> (16 - 8 * channel));
    }
    fclose(file);
    return &pixels;
}

bool desk_title_is(const char *title) {
    const char *said = shell_run("xdotool search --name Atoll getwindowname").out;
    return strncmp(said, title, strlen(title)) == 0 && strcmp(said + strlen(title), "\n") == 0;
}

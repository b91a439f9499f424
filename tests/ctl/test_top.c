// `atollctl top`, printed and on a terminal; and its two small relatives.
#include "tests/ctl/fixture.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// What an xterm is sent to clear the screen, and to go back to the shell's screen.
#define CLEAR_SCREEN "\033[2J"
#define LEAVE_SCREEN "\033[?1049l"
#define CONTROL_L "\f"

enum { PATIENCE_SECONDS = 30 };

typedef struct {
    pid_t pid;
    int terminal, its_end;
    struct termios modes; // before it began
} Top;

static Top top_start(void) {
    Top top;
    EXPECT(openpty(&top.terminal, &top.its_end, NULL, NULL, &(struct winsize){.ws_row = 30, .ws_col = 100}) == 0);
    EXPECT(tcgetattr(top.its_end, &top.modes) == 0);
    top.pid = fork();
    if (top.pid > 0) return top;
    close(top.terminal);
    dup2(top.its_end, STDIN_FILENO);
    dup2(top.its_end, STDOUT_FILENO);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    setenv("TERM", "xterm", 1);
    unsetenv("LINES");
    unsetenv("COLUMNS");
    execlp("atollctl", "atollctl", "top", "--interval", "0.05", NULL);
    _exit(127);
}

// Reads up to the end of `text`, and no further. It gives what it has read.
static const char *top_await(const Top *top, const char *text) {
    static char shown[1 << 18];
    size_t length = 0, size = strlen(text);
    time_t end = time(NULL) + PATIENCE_SECONDS;
    while (length < size || memcmp(shown + length - size, text, size) != 0) {
        if (time(NULL) > end || length == sizeof shown - 1 ||
            poll(&(struct pollfd){top->terminal, POLLIN, 0}, 1, 1000 * PATIENCE_SECONDS) == 0 ||
            read(top->terminal, shown + length++, 1) != 1)
            ck_abort_msg("top has not sent %s", text);
    }
    shown[length] = '\0';
    return shown;
}

static void top_type(const Top *top, const char *keys) {
    EXPECT(write(top->terminal, keys, strlen(keys)) > 0);
}

// Waits for a screen that has one text and lacks another, which may be NULL. Only the cells that differ are sent as a
// rule, so it has the screen drawn afresh, and judges what comes between one clearing and the next.
static void top_await_screen(const Top *top, const char *has, const char *lacks) {
    top_type(top, CONTROL_L);
    top_await(top, CLEAR_SCREEN);
    for (time_t end = time(NULL) + PATIENCE_SECONDS; time(NULL) <= end;) {
        top_type(top, CONTROL_L);
        const char *screen = top_await(top, CLEAR_SCREEN);
        if (strstr(screen, has) && !(lacks && strstr(screen, lacks))) return;
    }
    ck_abort_msg("top has not shown %s", has);
}

static void top_resize(const Top *top, unsigned short rows, unsigned short columns) {
    EXPECT(ioctl(top->terminal, TIOCSWINSZ, &(struct winsize){.ws_row = rows, .ws_col = columns}) == 0);
    kill(top->pid, SIGWINCH);
}

// Gives its status, once it has left the terminal as it found it.
static int top_await_end(const Top *top) {
    top_await(top, LEAVE_SCREEN);
    int status;
    struct termios modes;
    EXPECT(waitpid(top->pid, &status, 0) == top->pid && tcgetattr(top->its_end, &modes) == 0);
    EXPECT(modes.c_lflag == top->modes.c_lflag && modes.c_iflag == top->modes.c_iflag);
    close(top->terminal);
    close(top->its_end);
    return status;
}

TEST(without_a_terminal_top_prints_once) {
    Daemon daemon = fixture_start();
    EXPECT_SAYS("atollctl cost", "has taken no step yet");
    CALL(daemon.peer, "world.step", "{'ticks': 3}");
    EXPECT_SAYS("atollctl cost", "Tick 3 took");
    CALL(daemon.peer, "hello", "{'name': 'game'}");
    CALL(daemon.peer, "authority.claim", "{}");
    EXPECT_SAYS("atollctl clients | grep game", "claim main");
    EXPECT_SAYS("atollctl top --interval 0.05 | grep ^game", "claim main");
    CALL(daemon.peer, "clones.create", "{'name': 'gym', 'count': 17}");
    CALL(daemon.peer, "clones.step", "{'name': 'gym'}");
    EXPECT_SAYS("atollctl top --interval 0.05 | grep ^gym", "17");
    const json_t *report = shell_json("atollctl top --json --interval 0.05");
    EXPECT(json_number_at(report, "clones.0.busy_time") > 0 && json_number_at(report, "clones.0.load") == 0);
    EXPECT_JSON(report, "cost.stages.5.name", "'solve'");
    EXPECT_JSON(report, "worlds.0.tick", "3");
    EXPECT_JSON(report, "connections.1.role", "'observer'");
    EXPECT_FAILS("atollctl top --world mian", 1, "did you mean \"main\"?");
    daemon_stop(&daemon);
}

TEST(top_follows_keys_sizes_and_a_daemon_that_goes) {
    Daemon daemon = fixture_start();
    CALL(daemon.peer, "world.step", "{}");
    CALL(daemon.peer, "world.create",
         "{'name': '%%n%%s世界世界世界世界世界世界世界世界世界世界世界世界世界', 'paused': true}");
    Top top = top_start();
    top_await(&top, "quit");
    top_await_screen(&top, "collide", "LATE P99");
    top_type(&top, "j");
    for (unsigned short size = 1; size < 12; size += 5) {
        top_resize(&top, size, 3 * size);
        top_await(&top, CLEAR_SCREEN);
    }
    top_resize(&top, 20, 160);
    top_await_screen(&top, "LATE P99", NULL);
    top_resize(&top, 1, 100);
    top_await_screen(&top, "%n%s世界", "atolld"); // one row has only the chosen world
    top_resize(&top, 20, 100);
    top_type(&top, "\t\t");
    top_await_screen(&top, "observer", "STAGE");
    daemon_stop(&daemon);
    top_await_screen(&top, "Waiting", NULL);
    top_type(&top, "q");
    EXPECT(top_await_end(&top) == 0);
}

TEST(top_restores_the_terminal_whatever_signal_ends_it) {
    Daemon daemon = fixture_start();
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGRTMIN};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        Top top = top_start();
        top_await(&top, "quit");
        kill(top.pid, signals[i]);
        int status = top_await_end(&top);
        EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
    }
    daemon_stop(&daemon);
}

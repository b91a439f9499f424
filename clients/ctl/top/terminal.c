#include "clients/ctl/top/terminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 50, CONTROL_L = 12 };
enum { PAIR_HEADING = 1, PAIR_GOOD, PAIR_BAD };

// A signal's handler has no context, and may not call ncurses, so what it needs is written here beforehand.
static struct {
    struct termios modes;
    char bytes[256];
    size_t size;
} undoing;

static int note_undoing(int byte) {
    if (undoing.size < sizeof undoing.bytes) undoing.bytes[undoing.size++] = (char)byte;
    return byte;
}

// The signal has its default action again, and takes it once this returns.
static void on_fatal_signal(int number) {
    ssize_t ignored = write(STDOUT_FILENO, undoing.bytes, undoing.size);
    (void)ignored;
    tcsetattr(STDIN_FILENO, TCSANOW, &undoing.modes);
    raise(number);
}

static bool is_fatal(int number) {
    static const int others[] = {SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i] == number) return false;
    return true;
}

// ncurses sees to stopping and resizing, and leaves alone what has a handler already.
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND}, before;
    sigfillset(&action.sa_mask);
    for (int number = 1; number < NSIG; number++)
        if (is_fatal(number) && sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(number, &action, NULL);
}

static void close_terminal(void) {
    endwin();
}

bool terminal_open(void) {
    int fault;
    if (tcgetattr(STDIN_FILENO, &undoing.modes) != 0 || !isatty(STDOUT_FILENO)) return false;
    if (setupterm(NULL, STDOUT_FILENO, &fault) != OK) return false;
    bool able = cursor_address != NULL;
    const char *const undoers[] = {exit_attribute_mode, orig_pair, cursor_normal, keypad_local, exit_ca_mode};
    for (size_t i = 0; i < sizeof undoers / sizeof *undoers; i++)
        if (undoers[i]) tputs(undoers[i], 1, note_undoing);
    del_curterm(cur_term);
    if (!able) return false;

    catch_signals();
    initscr();
    atexit(close_terminal);
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    timeout(WAIT_MILLISECONDS);
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && no_colour[0]) || !has_colors() || start_color() != OK || use_default_colors() != OK) return true;
    init_pair(PAIR_HEADING, COLOR_CYAN, -1);
    init_pair(PAIR_GOOD, COLOR_GREEN, -1);
    init_pair(PAIR_BAD, COLOR_RED, -1);
    return true;
}

Box terminal_box(void) {
    return (Box){.height = LINES, .width = COLS};
}

void terminal_show(const Canvas *canvas) {
    static const attr_t attributes[] = {[STYLE_PLAIN] = A_NORMAL,
                                        [STYLE_STRONG] = A_BOLD,
                                        [STYLE_FAINT] = A_DIM,
                                        [STYLE_HEADING] = A_REVERSE | COLOR_PAIR(PAIR_HEADING),
                                        [STYLE_CHOSEN] = A_BOLD | A_UNDERLINE,
                                        [STYLE_GOOD] = COLOR_PAIR(PAIR_GOOD),
                                        [STYLE_BAD] = A_BOLD | COLOR_PAIR(PAIR_BAD)};
    erase();
    for (const Stroke *stroke = canvas->strokes; stroke; stroke = stroke->next) {
        attrset((int)attributes[stroke->style]);
        mvaddstr(stroke->row, stroke->column, stroke->text);
    }
    refresh();
}

static bool has_gone(void) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, 0) > 0;
}

Press terminal_await(void) {
    static const struct {
        int key;
        Press press;
    } presses[] = {{'q', PRESS_QUIT},
                   {'Q', PRESS_QUIT},
                   {KEY_UP, PRESS_UP},
                   {'k', PRESS_UP},
                   {KEY_DOWN, PRESS_DOWN},
                   {'j', PRESS_DOWN},
                   {KEY_PPAGE, PRESS_PAGE_UP},
                   {KEY_HOME, PRESS_HOME},
                   {KEY_NPAGE, PRESS_PAGE_DOWN},
                   {KEY_END, PRESS_END},
                   {'\t', PRESS_TAB},
                   {'s', PRESS_SORT}};
    int key = getch();
    if (key == ERR) return has_gone() ? PRESS_QUIT : PRESS_NOTHING;
    if (key == CONTROL_L) clearok(curscr, true);
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++)
        if (presses[i].key == key) return presses[i].press;
    return PRESS_REDRAW;
}

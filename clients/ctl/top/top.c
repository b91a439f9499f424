// `atollctl top`: live on a terminal, or printed once.
#include "clients/ctl/show.h"
#include "clients/ctl/top/report.h"
#include "clients/ctl/top/sampler.h"
#include "clients/ctl/top/terminal.h"
#include "clients/ctl/top/view.h"
#include "clients/ctl/wait.h"

#include <stdio.h>
#include <stdlib.h>

enum { PRINTED_WIDTH = 120, LEAST_HEIGHT_WITH_KEYS = 8, FURTHEST_MOVE = 1 << 20 };

// The program's own locale is always UTF-8, so it is the user's that tells.
static bool locale_has_blocks(void) {
    static const char *const names[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value && value[0]) return strcasestr(value, "utf-8") || strcasestr(value, "utf8");
    }
    return false;
}

static void print_once(Session *session, View *view, double interval) {
    Reading before = {0}, now = {0};
    if (!reading_take(session, &before)) session_give_up(session);
    wait_until(wait_end_after(interval));
    if (!reading_take(session, &now)) session_give_up(session);
    Datum report = report_make(session->zone, &before, &now);
    if (session->json) {
        show_json(session, report);
        return;
    }
    Canvas canvas = {.zone = session->zone, .blocks = locale_has_blocks()};
    view_draw(view, &canvas, (Box){.height = view_height(report, PRINTED_WIDTH), .width = PRINTED_WIDTH}, report);
    canvas_print(&canvas);
}

static void draw_keys(Canvas *canvas, Box line, const View *view) {
    static const char *const next_pages[PAGES] = {"all worlds", "all clients", "overview"};
    const char *const keys[][2] = {{"q", "quit"},
                                   {"up/down", view->page == PAGE_CLIENTS ? "scroll" : "choose a world"},
                                   {"tab", next_pages[view->page]},
                                   {"s", view->oldest_first ? "busiest first" : "oldest first"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *meaning = zone_format(canvas->zone, " %s  ", keys[i][1]);
        if ((int)(strlen(keys[i][0]) + strlen(meaning)) > line.width) return;
        canvas_write(canvas, &line, STYLE_STRONG, keys[i][0]);
        canvas_write(canvas, &line, STYLE_FAINT, meaning);
    }
}

// The last row has any trouble, or else the keys.
static void draw(Session *session, View *view, Datum report, const char *trouble) {
    Canvas canvas = {.zone = session->zone, .blocks = locale_has_blocks()};
    Box foot = terminal_box();
    Box body = box_take(&foot, foot.height - (trouble || foot.height >= LEAST_HEIGHT_WITH_KEYS));
    if (!datum_is_nil(report)) view_draw(view, &canvas, body, report);
    if (trouble)
        canvas_write(&canvas, &foot, STYLE_BAD, trouble);
    else
        draw_keys(&canvas, foot, view);
    terminal_show(&canvas);
}

static int rows_moved(Press press) {
    int page = terminal_box().height / 2 + 1;
    const int rows[] = {[PRESS_UP] = -1,
                        [PRESS_DOWN] = 1,
                        [PRESS_PAGE_UP] = -page,
                        [PRESS_PAGE_DOWN] = page,
                        [PRESS_HOME] = -FURTHEST_MOVE,
                        [PRESS_END] = FURTHEST_MOVE};
    return press < sizeof rows / sizeof *rows ? rows[press] : 0;
}

// It ends the program itself, since the sampler may be in the middle of a call.
static _Noreturn void watch(Session *session, View *view, double interval) {
    Sampler sampler;
    sampler_start(&sampler, session, interval);
    Session frame = *session;
    frame.zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    uint64_t seen = 0;
    for (Press press = PRESS_REDRAW; press != PRESS_QUIT; press = terminal_await()) {
        uint64_t news = sampler_news(&sampler);
        if (press == PRESS_NOTHING && news == seen) continue;
        seen = news;
        msgpack_zone_clear(frame.zone);
        Datum report = sampler_report(&sampler, &frame);
        if (press == PRESS_TAB) view->page = (view->page + 1) % PAGES;
        if (press == PRESS_SORT) view->oldest_first = !view->oldest_first;
        if (rows_moved(press) != 0) {
            view_move(view, frame.zone, report, rows_moved(press));
            sampler_choose_world(&sampler, view->world);
        }
        draw(&frame, view, report, sampler_trouble(&sampler, &frame));
    }
    exit(EXIT_SUCCESS);
}

Datum top_run(Session *session, Datum arguments) {
    double interval = datum_is_nil(datum_get(arguments, "interval")) ? 1 : datum_number_at(arguments, "interval");
    session_call(session, "hello", observer_hello(session->zone, "atollctl top"));
    session_call(session, "world.cost", DATUM_MAP); // so that a wrong name is refused at once
    View view = {0};
    snprintf(view.world, sizeof view.world, "%s", session->world);
    if (!session->json && !datum_is_true(datum_get(arguments, "once")) && terminal_open())
        watch(session, &view, interval);
    print_once(session, &view, interval);
    return DATUM_NIL;
}

#include "daemon/service/errand.h"

static void run(void *context) {
    Errand *errand = context;
    Errands *home = errand->home;
    errand->work(errand->context);
    // Release: the loop sees all of the work. From then on the errand is the loop's again.
    Errand *head = atomic_load_explicit(&home->returned, memory_order_relaxed);
    do errand->next = head;
    while (!atomic_compare_exchange_weak_explicit(&home->returned, &head, errand, memory_order_release,
                                                  memory_order_relaxed));
    server_wake(home->server);
}

void errand_send(Errands *errands, Errand *errand, Background *thread, void (*work)(void *), void (*finish)(void *),
                 void *context) {
    *errand = (Errand){work, finish, context, .job = {.run = run, .context = errand}, .home = errands};
    errands->out++;
    background_submit(thread, &errand->job);
}

void errands_finish(Errands *errands) {
    if (errands->out == 0) return;
    Errand *errand = atomic_exchange_explicit(&errands->returned, NULL, memory_order_acquire);
    while (errand) {
        Errand *next = errand->next;
        errands->out--;
        errand->finish(errand->context);
        errand = next;
    }
}

// A user's program, which knows only the installed library. It steps the paused world, and prints the tick.
#include <atoll.h>
#include <stdio.h>

int main(void) {
    AtollError error;
    AtollClient *client = atoll_connect(NULL, &error);
    AtollReader *reader = client ? atoll_attach(client, NULL, &error) : NULL;
    const AtollFrame *frame;
    bool done = reader && atoll_open_lane(client, &error) == ATOLL_OK &&
                atoll_call_json(client, "world.step", "{}", NULL, &error) == ATOLL_OK &&
                atoll_frame(reader, &frame, &error) == ATOLL_OK;
    if (done)
        printf("%s %llu\n", atoll_version(), (unsigned long long)frame->tick);
    else
        fprintf(stderr, "%s\n", error.message);
    atoll_detach(reader);
    atoll_disconnect(client);
    return !done;
}

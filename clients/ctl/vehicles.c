// The verbs for vehicles.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>

Datum vehicles_run(Session *session, Datum arguments) {
    return session_call_pages(session, "vehicle.list", arguments, "vehicles");
}

void vehicles_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "id", 'r', NULL},
                                     {"NAME", "name", 'l', NULL},
                                     {"CHASSIS", "chassis", 'r', NULL},
                                     {"WHEELS", "wheel_bodies", 'l', NULL},
                                     {0}};
    (void)arguments;
    if (!show_rows(session->zone, datum_get(result, "vehicles"), columns))
        printf("There are no vehicles. `%s` makes one.\n", session_command(session, "spawn vehicle NAME"));
}

void wheels_show(Session *session, Datum vehicle) {
    static const Column columns[] = {{"WHEEL", "name", 'l', NULL},       {"ON", "attached", 'l', NULL},
                                     {"SURFACE", "surface", 'l', NULL},  {"TRAVEL", "travel", 'm', NULL},
                                     {"LOAD", "load", 'm', NULL},        {"SLIP", "slip_ratio", 'm', NULL},
                                     {"ANGLE", "slip_angle", 'm', NULL}, {"SPIN", "spin", 'm', NULL},
                                     {"STEER", "steer", 'm', NULL},      {0}};
    putchar('\n');
    show_rows(session->zone, datum_get(vehicle, "wheels"), columns);
}

void vehicle_definition_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_json(session, result);
}

// Snapshots in the daemon's memory.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"

#include <stdio.h>

void snapshots_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum snapshots = datum_get(result, "snapshots");
    if (datum_count(snapshots) == 0) {
        puts("There are no snapshots. `atollctl snapshot take NAME` makes one.");
        return;
    }
    Table table = table_begin(zone, "lrrrr");
    table_row(&table, "SNAPSHOT\tTICK\tTIME\tBODIES\tMEMORY");
    for (uint32_t i = 0; i < datum_count(snapshots); i++) {
        Datum snapshot = datum_at(snapshots, i);
        table_row(&table, "%s\t%s\t%.2f s\t%s\t%.2f MiB", show_member(zone, snapshot, "name"),
                  show_member(zone, snapshot, "tick"), datum_as_number(datum_get(snapshot, "time")),
                  show_member(zone, snapshot, "bodies"), datum_as_number(datum_get(snapshot, "bytes")) / (1 << 20));
    }
    table_print(&table, 0);
}

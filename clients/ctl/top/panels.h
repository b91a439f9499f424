// The parts of top's picture. Each draws what fits of a report in its box.
#pragma once

#include "clients/ctl/top/canvas.h"

// One line each.
void panel_daemon(Canvas *canvas, Box box, Datum report);
void panel_world(Canvas *canvas, Box box, Datum report);

void panel_graph(Canvas *canvas, Box box, Datum report);
void panel_stages(Canvas *canvas, Box box, Datum report);
void panel_workers(Canvas *canvas, Box box, Datum report);
void panel_islands(Canvas *canvas, Box box, Datum report);

// Of a list, from the item `first` on.
void panel_worlds(Canvas *canvas, Box box, Datum worlds, int first, int chosen);
void panel_clones(Canvas *canvas, Box box, Datum sets);
void panel_clients(Canvas *canvas, Box box, Datum connections, int first);

// Listing and showing joints and drives.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "ipc/message.h"
#include "schemas/params.h"

#include <stdio.h>

// The units along an axis, or about one.
typedef struct {
    const char *place, *effort;
} Units;

static Units units_of(const char *axis) {
    return strncmp(axis, "turn", strlen("turn")) == 0 ? (Units){"rad", "N·m"} : (Units){"m", "N"};
}

static double number_in(Datum map, const char *key) {
    return show_fixed(datum_as_number(datum_get(map, key)));
}

static double length_in(Datum map, const char *key) {
    return datum_length(datum_get(map, key));
}

static const char *body_name(Session *session, Datum id) {
    if (datum_is_nil(id)) return "(world)";
    Datum body;
    session_try(session, "body.get", datum_pair(session->zone, "body", id), &body);
    return show_body(session->zone, datum_get(body, "name"), id);
}

// Nothing, if the map lacks the key.
static const char *phrase(msgpack_zone *zone, const char *lead, Datum map, const char *key, const char *unit) {
    Datum value = datum_get(map, key);
    return datum_is_nil(value) ? ""
                               : zone_format(zone, "%s%s%s%s", lead, show_value(zone, value), unit[0] ? " " : "", unit);
}

static const char *describe_motor(msgpack_zone *zone, Datum motor, Units units) {
    Datum mode = datum_get(motor, "mode");
    if (datum_is_nil(motor) || message_equals(&mode, "off")) return show_value(zone, mode);
    const char *rate = zone_format(zone, "%s/s", units.place),
               *force = phrase(zone, ", up to ", motor, "max_force", units.effort);
    if (message_equals(&mode, "velocity"))
        return zone_format(zone, "%s%s", phrase(zone, "at ", motor, "velocity", rate), force);
    const char *how = message_equals(&mode, "position")
                          ? phrase(zone, " at ", motor, "max_speed", rate)
                          : zone_format(zone, "%s%s", phrase(zone, ", stiffness ", motor, "stiffness", ""),
                                        phrase(zone, ", damping ", motor, "damping", ""));
    return zone_format(zone, "%s%s%s", phrase(zone, "to ", motor, "target", units.place), how, force);
}

static const char *describe_limit(msgpack_zone *zone, Datum axis, Datum state) {
    Datum limit = datum_get(axis, "limit"), low = datum_at(limit, 0), high = datum_at(limit, 1);
    const char *range = datum_count(limit) == 0 ? show_value(zone, limit)
                        : msgpack_object_equal(low, high)
                            ? zone_format(zone, "locked at %s", show_value(zone, low))
                            : zone_format(zone, "%s to %s", show_value(zone, low), show_value(zone, high));
    return zone_format(zone, "%s%s", range, phrase(zone, ", at ", state, "at_limit", ""));
}

// NULL for a type that has none.
static const char *main_axis(Datum joint) {
    Datum type = datum_get(joint, "type");
    if (message_equals(&type, "fixed") || message_equals(&type, "generic")) return NULL;
    return message_equals(&type, "slider") || message_equals(&type, "distance") ? "slide_x" : "turn_x";
}

// What `get` gives for each of those that `list` does, and that is still there.
static Datum read_all(Session *session, const char *noun, Datum params) {
    msgpack_zone *zone = session->zone;
    const char *key = zone_format(zone, "%ss", noun), *get = zone_format(zone, "%s.get", noun);
    Datum listed = datum_get(session_call_pages(session, zone_format(zone, "%s.list", noun), params, key), key);
    Datum all = DATUM_LIST, reading;
    for (uint32_t i = 0; i < datum_count(listed); i++) {
        if (session_try(session, get, datum_pair(zone, noun, datum_get(datum_at(listed, i), "id")), &reading))
            datum_append(zone, &all, reading);
        else if (strcmp(session->error.code, "not_found") != 0)
            session_give_up(session);
    }
    return datum_pair(zone, key, all);
}

Datum joints_run(Session *session, Datum arguments) {
    return read_all(session, "joint", arguments);
}

Datum drives_run(Session *session, Datum arguments) {
    return read_all(session, "drive", arguments);
}

static void add_joint_row(Session *session, Table *table, Datum joint) {
    msgpack_zone *zone = session->zone;
    const char *name = main_axis(joint), *doing = "-\t-\t-";
    bool spans = !datum_is_nil(datum_get(joint, "mode"));
    if (name) {
        Datum axis = datum_get(datum_get(joint, "axes"), name),
              state = datum_get(datum_get(joint, "axis_states"), name);
        doing = zone_format(zone, "%.3f %-3s\t%s\t%s", number_in(state, "position"), units_of(name).place,
                            spans && datum_is_nil(datum_get(axis, "limit")) ? phrase(zone, "", joint, "length", "")
                                                                            : describe_limit(zone, axis, state),
                            describe_motor(zone, datum_get(axis, "motor"), units_of(name)));
    }
    table_row(table, "%s\t%s\t%s\t%s\t%s\t%s", show_member(zone, joint, "id"), show_member(zone, joint, "name"),
              show_member(zone, joint, spans ? "mode" : "type"), body_name(session, datum_get(joint, "a")),
              body_name(session, datum_get(joint, "b")), doing);
}

void joints_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    Datum joints = datum_get(result, "joints");
    if (datum_count(joints) == 0) {
        printf("No joints. `%s` makes one.\n", session_command(session, "joint create TYPE A B"));
        return;
    }
    Table table = table_begin(session->zone, "rllllrll");
    table_row(&table, "ID\tNAME\tTYPE\tA\tB\tPOSITION\tLIMIT\tMOTOR");
    for (uint32_t i = 0; i < datum_count(joints); i++) add_joint_row(session, &table, datum_at(joints, i));
    table_print(&table, 0);
}

void drives_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum drives = datum_get(result, "drives");
    if (datum_count(drives) == 0) {
        printf("No drives. `%s` makes one.\n", session_command(session, "drive create A B --linear mode=hard"));
        return;
    }
    Table table = table_begin(zone, "rllllrrlrr");
    table_row(&table, "ID\tNAME\tA\tB\tLINEAR\tERROR (m)\tFORCE (N)\tANGULAR\tERROR (rad)\tTORQUE (N·m)");
    for (uint32_t i = 0; i < datum_count(drives); i++) {
        Datum drive = datum_at(drives, i);
        table_row(&table, "%s\t%s\t%s\t%s\t%s\t%.3f\t%.1f\t%s\t%.3f\t%.1f", show_member(zone, drive, "id"),
                  show_member(zone, drive, "name"), body_name(session, datum_get(drive, "a")),
                  body_name(session, datum_get(drive, "b")), show_member(zone, datum_get(drive, "linear"), "mode"),
                  length_in(drive, "linear_error"), length_in(drive, "force"),
                  show_member(zone, datum_get(drive, "angular"), "mode"), length_in(drive, "angular_error"),
                  length_in(drive, "torque"));
    }
    table_print(&table, 0);
}

// Prints a reading, with its bodies by name, and without the members that `hidden` has between spaces.
static void show_reading(Session *session, const char *method, Datum reading, const char *hidden) {
    msgpack_zone *zone = session->zone;
    for (char *rest = zone_format(zone, "%s", hidden), *key; (key = strsep(&rest, " "));)
        datum_put(zone, &reading, key, DATUM_NIL);
    for (const char *const *key = (const char *[]){"a", "b", NULL}; *key; key++) {
        Datum body, id = datum_get(reading, *key);
        if (!datum_is_nil(id) && session_try(session, "body.get", datum_pair(zone, "body", id), &body) &&
            !datum_is_nil(datum_get(body, "name")))
            datum_put(zone, &reading, *key, datum_get(body, "name"));
    }
    show_result(session, method, reading);
}

static void add_axis_row(Table *table, const char *name, Datum axis, Datum state) {
    msgpack_zone *zone = table->zone;
    Datum spring = datum_get(axis, "spring");
    Units units = units_of(name);
    table_row(table, "%s (%s, %s)\t%.3f\t%.3f\t%s\t%.1f\t%s\t%s\t%s\t%.1f", name, units.place, units.effort,
              number_in(state, "position"), number_in(state, "rate"), describe_limit(zone, axis, state),
              show_tenths(number_in(state, "limit_force")), show_member(zone, axis, "friction"),
              show_record(zone, spring), describe_motor(zone, datum_get(axis, "motor"), units),
              show_tenths(number_in(state, "motor_force")));
}

void joint_get_show(Session *session, Datum arguments, Datum result) {
    if (show_picked(session, arguments, result)) return;
    const char *swing = datum_is_nil(datum_get(result, "swing_limit")) ? " at_swing_limit swing_limit_torque" : "";
    const char *turns = datum_is_nil(datum_get(datum_get(result, "axes"), "turn_y")) ? " swing swing_rate" : "";
    show_reading(session, "joint.get", result,
                 zone_format(session->zone,
                             "limit friction spring motor axes angle angle_rate travel travel_rate twist twist_rate "
                             "motor_force limit_force axis_states%s%s",
                             swing, turns));
    Table table = table_begin(session->zone, "lrrlrrllr");
    table_row(&table, "AXIS\tPOSITION\tRATE\tLIMIT\tAPPLIED\tFRICTION\tSPRING\tMOTOR\tAPPLIED");
    uint32_t heading = datum_count(table.cells);
    for (const char *const *name = schema_axis_name.choices; *name; name++) {
        Datum axis = datum_get(datum_get(result, "axes"), *name);
        if (!datum_is_nil(axis)) add_axis_row(&table, *name, axis, datum_get(datum_get(result, "axis_states"), *name));
    }
    if (datum_count(table.cells) == heading) return;
    putchar('\n');
    table_print(&table, 0);
}

void drive_get_show(Session *session, Datum arguments, Datum result) {
    if (!show_picked(session, arguments, result)) show_reading(session, "drive.get", result, "");
}

static Datum get(Session *session, const char *method, Datum arguments) {
    Datum field = datum_take(session->zone, &arguments, "field");
    return show_pick(session, session_call(session, method, arguments), field);
}

Datum joint_get_run(Session *session, Datum arguments) {
    return get(session, "joint.get", arguments);
}

Datum drive_get_run(Session *session, Datum arguments) {
    return get(session, "drive.get", arguments);
}

void motor_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    Datum joint, target = datum_pair(zone, "joint", datum_get(arguments, "joint"));
    const char *axis = datum_as_text(zone, datum_get(arguments, "axis"));
    if (!axis[0] && session_try(session, "joint.get", target, &joint) && main_axis(joint)) axis = main_axis(joint);
    printf("The motor of %s: %s.\n", show_member(zone, arguments, "joint"),
           datum_is_nil(result) ? "none" : describe_motor(zone, result, units_of(axis)));
}

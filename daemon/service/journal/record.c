#include "daemon/service/journal/record.h"

#include "ipc/message.h"

typedef struct {
    const char *name;
    // A letter for each value: an integer, a name, a flag, bytes, or params (a map, nil or an empty list).
    const char *types;
} Form;

static const Form forms[RECORD_KINDS] = {
    [RECORD_BEGIN] = {"begin", "nni"},  [RECORD_PART] = {"part", "ii"},     [RECORD_ERA] = {"era", "i"},
    [RECORD_END] = {"end", ""},         [RECORD_WORLD] = {"world", "nfpb"}, [RECORD_SNAPSHOT] = {"snapshot", "nib"},
    [RECORD_CALL] = {"call", "np"},     [RECORD_EDIT] = {"edit", ""},       [RECORD_QUEUE] = {"queue", "iib"},
    [RECORD_DUE] = {"due", "i"},        [RECORD_TICK] = {"tick", "i"},      [RECORD_HASH] = {"hash", "i"},
    [RECORD_DESTROY] = {"destroy", ""}, [RECORD_BUILD] = {"build", "ib"},
};

const char *record_name(RecordKind kind) {
    return forms[kind].name;
}

msgpack_packer record_start(Spool *spool, RecordKind kind) {
    msgpack_packer out = spool_packer(spool);
    msgpack_pack_array(&out, 1 + strlen(forms[kind].types));
    pack_string(&out, forms[kind].name);
    return out;
}

void record_integer(Spool *spool, RecordKind kind, uint64_t value) {
    msgpack_packer out = record_start(spool, kind);
    msgpack_pack_uint64(&out, value);
}

void record_part(Spool *spool, uint64_t key, uint64_t number) {
    msgpack_packer out = record_start(spool, RECORD_PART);
    msgpack_pack_uint64(&out, key);
    msgpack_pack_uint64(&out, number);
}

void record_file_begin(Spool *spool, const char *what, uint64_t last_part) {
    msgpack_packer out = record_start(spool, RECORD_BEGIN);
    pack_string(&out, what);
    pack_string(&out, ATOLL_VERSION);
    msgpack_pack_uint64(&out, last_part);
}

void record_adopt_bytes(Spool *spool, msgpack_sbuffer *bytes) {
    msgpack_packer out = spool_packer(spool);
    msgpack_pack_bin(&out, bytes->size);
    spool_adopt(spool, bytes);
}

void record_snapshot(Spool *spool, Text name, uint32_t max_pairs, msgpack_sbuffer *file) {
    msgpack_packer out = record_start(spool, RECORD_SNAPSHOT);
    pack_text(&out, name);
    msgpack_pack_uint32(&out, max_pairs);
    record_adopt_bytes(spool, file);
}

static bool has_type(const msgpack_object *value, char type) {
    switch (type) {
    case 'i': return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER;
    case 'f': return value->type == MSGPACK_OBJECT_BOOLEAN;
    case 'b': return value->type == MSGPACK_OBJECT_BIN;
    case 'p':
        return value->type == MSGPACK_OBJECT_MAP || value->type == MSGPACK_OBJECT_NIL ||
               (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 0);
    default:
        return value->type == MSGPACK_OBJECT_STR && value->via.str.size > 0 && value->via.str.size <= MAX_NAME_SIZE &&
               name_is_printable(object_text(value));
    }
}

static bool take_apart(Record *record, const msgpack_object *list, Refusal *refusal) {
    bool is_list = list->type == MSGPACK_OBJECT_ARRAY && list->via.array.size > 0;
    RecordKind kind = 0;
    while (is_list && kind < RECORD_KINDS && !message_equals(list->via.array.ptr, forms[kind].name)) kind++;
    if (!is_list || kind == RECORD_KINDS) return refuse(refusal, REFUSED_INVALID, NULL, "a record is of no known kind");
    record->kind = kind;
    record->values = list->via.array.ptr + 1;
    const char *types = forms[kind].types;
    bool sound = list->via.array.size == 1 + strlen(types);
    for (uint32_t i = 0; sound && types[i]; i++) sound = has_type(&record->values[i], types[i]);
    return sound || refuse(refusal, REFUSED_INVALID, NULL, "a `%s` record is malformed", forms[kind].name);
}

RecordStatus record_read(Record *record, const char *bytes, size_t size, msgpack_zone *zone, Budget *budget,
                         Refusal *refusal) {
    // A call was within a message's limits, and a file is one value however long it is.
    FramingLimits limits = FRAMING_DEFAULT_LIMITS;
    limits.bytes = UINT32_MAX;
    Framing framing = {0};
    FramingStatus status = framing_scan(&framing, &limits, bytes, size);
    if (status != FRAMING_COMPLETE) {
        refuse(refusal, REFUSED_INVALID, NULL, "a record is not sound MessagePack");
        return status == FRAMING_INCOMPLETE ? READ_CUT : READ_REFUSED;
    }
    if (budget && !budget_check(budget, framing.elements * sizeof(msgpack_object), refusal)) return READ_REFUSED;
    record->size = framing.size;
    msgpack_object list;
    bool sound = msgpack_unpack(bytes, framing.size, NULL, zone, &list) == MSGPACK_UNPACK_SUCCESS
                     ? take_apart(record, &list, refusal)
                     : refuse(refusal, REFUSED_LIMIT, NULL, "there is not enough memory for a record");
    return sound ? READ_WHOLE : READ_REFUSED;
}

#include "daemon/service/journal/frames.h"

#include "daemon/base/checksum.h"

// The signature is the MessagePack of ["atoll-journal", format].
static const char MAGIC[] = "\x92\xad"
                            "atoll-journal";

// As it lies in a file. Atoll runs only on little-endian machines.
typedef struct {
    uint64_t size;
    uint32_t checksum;     // of the records
    uint32_t own_checksum; // of the two above, so that a damaged size is not taken for a torn frame
} Head;

_Static_assert(sizeof MAGIC == SIGNATURE_SIZE && sizeof(Head) == FRAME_HEAD_SIZE, "the format says so");

Signature frames_signature(void) {
    Signature signature;
    memcpy(signature.bytes, MAGIC, SIGNATURE_SIZE);
    signature.bytes[SIGNATURE_SIZE - 1] = JOURNAL_FORMAT;
    return signature;
}

static FrameHead seal(uint64_t size, uint32_t checksum) {
    Head head = {size, checksum, 0};
    head.own_checksum = checksum_of(&head, offsetof(Head, own_checksum));
    FrameHead sealed;
    memcpy(sealed.bytes, &head, sizeof head);
    return sealed;
}

FrameHead frame_head(const char *bytes, size_t size) {
    return seal(size, checksum_of(bytes, size));
}

uint64_t frame_head_size(FrameHead sealed) {
    Head head;
    memcpy(&head, sealed.bytes, sizeof head);
    return head.size;
}

int frame_write(Disk *disk, int descriptor, uint64_t *size, const Spool *records) {
    Signature signature = frames_signature();
    FrameHead head;
    Array(struct iovec) parts = {0};
    if (*size == 0) array_push(&parts, (struct iovec){&signature, sizeof signature});
    array_push(&parts, (struct iovec){&head, sizeof head});
    uint32_t first = parts.count, checksum = 0;
    for (uint32_t i = 0; i < records->pieces.count; i++)
        array_push(&parts, (struct iovec){records->pieces.items[i]->bytes, records->pieces.items[i]->size});
    array_push(&parts, (struct iovec){records->tail.data, records->tail.size});
    for (uint32_t i = first; i < parts.count; i++)
        checksum = checksum_extend(checksum, parts.items[i].iov_base, parts.items[i].iov_len);
    head = seal(spool_size(records), checksum);

    int failure = disk_write(disk, descriptor, *size, parts.items, parts.count);
    if (!failure) *size += (*size == 0 ? sizeof signature : 0) + sizeof head + spool_size(records);
    array_free(&parts);
    return failure;
}

// A power cut can leave a file longer than what had reached it.
static FrameStatus torn_or(const FrameReader *reader, FrameStatus otherwise) {
    for (size_t at = reader->end; at < reader->size; at++)
        if (reader->bytes[at]) return otherwise;
    return FRAME_TORN;
}

static FrameStatus pass_signature(FrameReader *reader) {
    size_t compared = reader->size < strlen(MAGIC) ? reader->size : strlen(MAGIC);
    if (compared > 0 && memcmp(reader->bytes, MAGIC, compared) != 0) return torn_or(reader, FRAME_FOREIGN);
    if (reader->size < SIGNATURE_SIZE) return FRAME_TORN;
    uint8_t format = (uint8_t)reader->bytes[SIGNATURE_SIZE - 1];
    if (format == 0 || format > JOURNAL_FORMAT) return format ? FRAME_LATER : FRAME_FOREIGN;
    reader->end = SIGNATURE_SIZE;
    return FRAME_WHOLE;
}

FrameStatus frame_next(FrameReader *reader) {
    FrameStatus signed_well = reader->end == 0 ? pass_signature(reader) : FRAME_WHOLE;
    if (signed_well != FRAME_WHOLE) return signed_well;
    size_t left = reader->size - reader->end, start = reader->end + FRAME_HEAD_SIZE;
    if (left < FRAME_HEAD_SIZE) return left == 0 ? FRAME_NONE : FRAME_TORN;
    Head head;
    memcpy(&head, reader->bytes + reader->end, sizeof head);
    if (head.own_checksum != checksum_of(&head, offsetof(Head, own_checksum))) return torn_or(reader, FRAME_DAMAGED);
    if (head.size > left - FRAME_HEAD_SIZE) return FRAME_TORN;
    if (head.checksum != checksum_of(reader->bytes + start, head.size)) return FRAME_DAMAGED;
    reader->start = start;
    reader->end = start + head.size;
    return FRAME_WHOLE;
}

bool frame_refuse(const FrameReader *reader, FrameStatus status, Refusal *refusal) {
    switch (status) {
    case FRAME_FOREIGN: return refuse(refusal, REFUSED_INVALID, NULL, "it does not begin as such a file does");
    case FRAME_LATER:
        return refuse(refusal, REFUSED_INVALID, NULL,
                      "it has format %u, and this release reads up to format %d: it needs a later one",
                      (uint8_t)reader->bytes[SIGNATURE_SIZE - 1], JOURNAL_FORMAT);
    case FRAME_DAMAGED:
        return refuse(refusal, REFUSED_INVALID, NULL, "it is damaged: the frame at byte %zu has a wrong checksum",
                      reader->end);
    default: return refuse(refusal, REFUSED_INVALID, NULL, "it is cut short after byte %zu", reader->end);
    }
}

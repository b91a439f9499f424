// The syntax of .ragdoll files. A block is `Kind [name] { ... }`, and a property is a key and then numbers or a quoted
// string. A pair of braces with no kind only groups.
#include "clients/import/outline.h"
#include "clients/import/words.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_DEPTH = 4096 };

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_UNENDED } TokenType;

typedef struct {
    TokenType type;
    Text text;
    size_t line;
} Token;

typedef struct {
    const char *at, *end;
    size_t line;
} Cursor;

typedef struct {
    Entry *block; // that what is inside belongs to
    size_t line;
} Brace;

typedef struct {
    Cursor cursor;
    Outline *outline;
    Array(Brace) open; // the first stands for the file
    Problem *problem;
} Parser;

static bool starts_comment(const char *at) {
    return at[0] == '/' && at[1] == '/';
}

static void skip_blanks(Cursor *cursor) {
    for (bool in_comment = false; cursor->at < cursor->end; cursor->at++) {
        in_comment = *cursor->at != '\n' && (in_comment || starts_comment(cursor->at));
        if (!in_comment && (unsigned char)*cursor->at > ' ') return;
        cursor->line += *cursor->at == '\n';
    }
}

static Token next_token(Cursor *cursor) {
    skip_blanks(cursor);
    const char *start = cursor->at;
    if (start == cursor->end) return (Token){TOKEN_END, {start, 0}, cursor->line};
    cursor->at++;
    if (*start == '{' || *start == '}')
        return (Token){*start == '{' ? TOKEN_OPEN : TOKEN_CLOSE, {start, 1}, cursor->line};
    if (*start == '"') {
        uint32_t size = (uint32_t)strcspn(cursor->at, "\"\n");
        bool ended = cursor->at[size] == '"';
        cursor->at += size + ended;
        return (Token){ended ? TOKEN_STRING : TOKEN_UNENDED, {start + 1, size}, cursor->line};
    }
    while ((unsigned char)*cursor->at > ' ' && !strchr("{}\"", *cursor->at) && !starts_comment(cursor->at))
        cursor->at++;
    bool numeric = isdigit((unsigned char)*start) || strchr("+-.", *start);
    return (Token){numeric ? TOKEN_NUMBER : TOKEN_WORD, {start, (uint32_t)(cursor->at - start)}, cursor->line};
}

static bool refuse_token(const Parser *parser, Token token, const char *fault) {
    return problem_set(parser->problem, "line %zu: \"%s\" %s", token.line, name_escape(token.text).string, fault);
}

static bool open_brace(Parser *parser, Entry *block) {
    if (parser->open.count > MAX_DEPTH)
        return problem_set(parser->problem, "line %zu: braces nest more than %d deep", parser->cursor.line, MAX_DEPTH);
    array_push(&parser->open, (Brace){block, parser->cursor.line});
    return true;
}

// `Object "a.xob" {` is a property and then a group, but `RagdollBone "hip" {` is a block.
static bool is_kind_of_block(const Entry *entry) {
    return strncasecmp(entry->kind, "Ragdoll", strlen("Ragdoll")) == 0 ||
           strncasecmp(entry->kind, "Physics", strlen("Physics")) == 0;
}

// With one blank between each two, whatever stood there.
static const char *read_numbers(Parser *parser, Token first) {
    Array(char) numbers = {0};
    Cursor ahead = parser->cursor;
    for (Token token = first; token.type == TOKEN_NUMBER; token = next_token(&ahead)) {
        for (uint32_t i = 0; i < token.text.size; i++) array_push(&numbers, token.text.data[i]);
        array_push(&numbers, ' ');
        parser->cursor = ahead;
    }
    const char *kept = outline_keep(parser->outline, (Text){numbers.items, numbers.count - 1});
    array_free(&numbers);
    return kept;
}

static bool read_entry(Parser *parser, Entry *parent, Token kind) {
    Entry *entry = outline_add(parser->outline, parent, kind.text, kind.line, parser->problem);
    if (!entry) return false;
    Token first = next_token(&parser->cursor);
    if (first.type == TOKEN_OPEN) return open_brace(parser, entry);
    if (first.type == TOKEN_UNENDED) return refuse_token(parser, first, "has no closing quote");
    if (first.type == TOKEN_END || first.type == TOKEN_CLOSE) return refuse_token(parser, kind, "has no value");
    Cursor ahead = parser->cursor;
    if (first.type == TOKEN_WORD || is_kind_of_block(entry)) {
        if (next_token(&ahead).type != TOKEN_OPEN)
            return refuse_token(parser, kind,
                                is_kind_of_block(entry) ? "needs a name of one word, or none, and then a {"
                                                        : "needs numbers or a quoted string");
        parser->cursor = ahead;
        entry->name = outline_keep(parser->outline, first.text);
        return open_brace(parser, entry);
    }
    entry->value = first.type == TOKEN_STRING ? outline_keep(parser->outline, first.text) : read_numbers(parser, first);
    return true;
}

static bool read_entries(Parser *parser) {
    for (bool sound = true; sound;) {
        Token token = next_token(&parser->cursor);
        Brace inner = parser->open.items[parser->open.count - 1];
        switch (token.type) {
        case TOKEN_END:
            return parser->open.count == 1 ||
                   problem_set(parser->problem, "line %zu: the { of line %zu is not closed", token.line, inner.line);
        case TOKEN_OPEN: sound = open_brace(parser, inner.block); break;
        case TOKEN_CLOSE: sound = --parser->open.count > 0 || refuse_token(parser, token, "closes nothing"); break;
        case TOKEN_WORD: sound = read_entry(parser, inner.block, token); break;
        default: sound = refuse_token(parser, token, "stands where a key or a block should");
        }
    }
    return false;
}

bool outline_from_braces(Outline *outline, Bytes *file, Problem *problem) {
    if (!outline_begin(outline, file, problem)) return false;
    Words words = words_start(file);
    Parser parser = {{words.at, words.end, 1}, outline, .problem = problem};
    bool read = open_brace(&parser, outline->top) && read_entries(&parser);
    array_free(&parser.open);
    return read;
}

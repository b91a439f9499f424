# Turns atoll.h into the sections of a manual page. A comment of one line that stands alone and is no sentence is a
# heading. Any other is prose, and follows the declarations that it is about.

function print_comment(    line) {
    for (line = 1; line <= lines; line++) {
        enter(comment[line] == "" ? "" : "prose")
        if (comment[line] != "") print escape(comment[line])
    }
    lines = 0
}

function end_block() {
    if (lines == 1 && !has_code && comment[1] !~ /\.$/) {
        heading(".SS", comment[1])
        lines = 0
    }
    print_comment()
    if (mode != "heading") enter("")
    has_code = 0
}

BEGIN {
    heading(".SH", "SYNOPSIS")
    print bold("#include <atoll.h>") "\n.PP\n" escape("cc program.c $(pkg-config --cflags --libs atoll)")
    heading(".SH", "DESCRIPTION")
}

/^#ifdef __cplusplus/ { for_cxx = 1 }
for_cxx { for_cxx = $0 !~ /^#endif/; next }
/^#(if|endif|include|define ATOLL_H$)/ { next }
/^$/ { end_block(); next }

/^\/\// {
    if (has_code) end_block()
    comment[++lines] = substr($0, 4)
    next
}

# The header's lines are too long for a terminal. So declarations are filled, and a field's comment goes beside it.
{
    has_code = 1
    if (!continued) {
        enter("declaration")
        print ($0 ~ /^ / ? ".in +8n" : ".in +4n") "\n.ti -4n"
    }
    code = $0
    remark = ""
    if (match(code, / *\/\/ /)) {
        remark = substr(code, RSTART + RLENGTH)
        code = substr(code, 1, RSTART - 1)
    }
    sub(/^ +/, "", code)
    if (code != "") print bold(code)
    if (remark != "") print "\\(em " escape(remark)
    continued = (continued || code ~ /\(/) && code ~ /,$/
    if (!continued) print ".in"
}

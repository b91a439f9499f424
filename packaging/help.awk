# Turns a program's help into the sections of a manual page. With verbs=1, it turns the helps of atollctl's verbs into a
# subsection each. An indented line is an entry of a list, whose text follows two spaces or more, or is on deeper lines.

/^[Uu]sage: / {
    usage = substr($0, 8)
    if (verbs) {
        heading(".SS", usage)
    } else {
        heading(".SH", "SYNOPSIS")
        print bold($2) escape(substr(usage, length($2) + 1))
        heading(".SH", "DESCRIPTION")
    }
    next
}

/^$/ {
    if (mode != "heading") enter("")
    next
}

/^[^ ].*:$/ && mode == "" && !verbs {
    heading(".SS", substr($0, 1, length($0) - 1))
    next
}

/^[^ ]/ {
    enter("prose")
    print escape($0)
    next
}

{
    match($0, /^ +/)
    depth = RLENGTH
    line = substr($0, depth + 1)
}

line ~ /^atollctl / && depth == 2 {
    enter("code")
    print escape(line)
    next
}

mode == "list" && depth > 6 {
    print escape(line)
    next
}

{
    enter("list")
    print ".TP"
    # A term that fills its column has only one space before its sentence.
    if (match(line, /  +/))
        print bold(substr(line, 1, RSTART - 1)) "\n" escape(substr(line, RSTART + RLENGTH))
    else if (match(line, / [A-Z][a-z]/))
        print bold(substr(line, 1, RSTART - 1)) "\n" escape(substr(line, RSTART + 1))
    else
        print bold(line)
}

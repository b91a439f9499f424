# A line of text as roff needs it, with its hyphens and quotes fit to be pasted into a shell.
function escape(text,    escaped, at, letter) {
    escaped = text ~ /^\./ ? "\\&" : ""
    for (at = 1; at <= length(text); at++) {
        letter = substr(text, at, 1)
        if (letter == "\\") letter = "\\e"
        else if (letter == "-") letter = "\\-"
        else if (letter == "'") letter = "\\(aq"
        else if (letter == "`") letter = "\\(ga"
        else if (letter == "\"") letter = "\\(dq"
        else if (letter == "|") letter = "|\\:"
        escaped = escaped letter
    }
    return escaped
}

function bold(text) {
    return "\\fB" escape(text) "\\fR"
}

# Goes on with what is being printed, or else ends that and begins this: "prose", "code" or "list".
function enter(kind) {
    if (kind == mode) return
    if (mode == "code") print ".EE\n.RE"
    if (kind != "list" && kind != "" && mode != "heading") print ".PP"
    if (kind == "code") print ".RS 4\n.EX"
    mode = kind
}

function heading(macro, text) {
    enter("")
    print macro " \"" escape(text) "\""
    mode = "heading"
}

END { enter("") }

# Turns --help, already escaped for roff, into paragraphs. The connection options, which most commands
# share, are left out unless `only` names them.

/^[A-Z][A-Za-z ]*:$/ {
    section = $0
    if (only != "") next
    if (section == "Connection:") print ".PP\nIt takes the CONNECTION OPTIONS."
    else print ".PP\n" section
    next
}
/^$/ { section = ""; next }
(only != "") != (section == "Connection:") { next }

section == "Examples:" { print ".RS\n.nf\n\\&" substr($0, 3) "\n.fi\n.RE"; next }
/^Usage: / { print ".PP\n.B " substr($0, 8); next }
section == "" { print ".PP\n\\&" $0; next }
/^   / { sub(/^ */, ""); print "\\&" $0; next }

{
    # The description starts in column 31 of the line as it was before escaping, or on the next line.
    cut = 1
    for (column = 1; column < 31; column++) {
        escape = substr($0, cut, 2)
        cut += escape == "\\(" ? 4 : escape ~ /^\\/ ? 2 : 1
    }
    term = substr($0, 3, cut - 3)
    description = substr($0, cut)
    if (term !~ / $/ || ($0 ~ /Excludes:|Needs:|REQUIRED$/ && term !~ /  $/)) {
        term = substr($0, 3)
        description = ""
    }
    sub(/ *$/, "", term)
    print ".TP\n\\fB" term "\\fR"
    if (description != "") print "\\&" description
}

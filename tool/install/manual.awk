# awk -v version=V -f manual.awk HELP TEMPLATE
# Prints the man page, with the commands and options of `hybridc --help`, so that the two cannot disagree.
function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "", text)
    return "\\&" text
}

NR == FNR {
    if (/^  hybridc /) {
        synopsis = synopsis escaped(substr($0, 3)) "\n"
    } else if (/^  -/) {
        option = substr($0, 3)
        match(option, /  +/)
        options = options ".TP\n\\fB" escaped(substr(option, 1, RSTART - 1)) "\\fR\n"
        options = options escaped(substr(option, RSTART + RLENGTH)) ".\n"
    } else if (/^Passes: /) {
        options = options ".PP\n" escaped($0) "\n"
    }
    next
}

$0 == "@SYNOPSIS@" { printf "%s", synopsis; next }
$0 == "@OPTIONS@" { printf "%s", options; next }
{ sub(/@VERSION@/, version); print }

# Turns one --help into a section of a man page, under the heading in `title`.

function escape(text) {
  sub(/^ +/, "", text)
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return "\\&" text
}

# Two spaces part a command or an option from what it does.
function item(line, gap) {
  sub(/^ +/, "", line)
  gap = index(line "  ", "  ")
  print ".TP\n\\fB" escape(substr(line, 1, gap - 1)) "\\fR"
  if (gap < length(line)) print escape(substr(line, gap))
}

BEGIN { print ".SH \"" title "\"" }
/^ *$/ { next }
/^Usage:/ { print ".SS Usage"; next }
/^ [^ ].* options:$/ { sub(/:$/, ""); print ".SS \"" escape($0) "\""; next }
/^Exit status: / { sub(/^[^:]*:/, ""); print ".SS \"Exit status\"\n" escape($0); next }
/^  statewave / { item($0); next }
/^  (-.,|   ) --/ {
  if (!has_options++) print ".SS Options"
  item($0)
  next
}
{ print escape($0) }

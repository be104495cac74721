# shellcheck shell=bash
# Completion for statewave. The commands, options and choices are read from its --help.

_statewave() {
  local program=${1/#\~\//$HOME/} word=$2 previous=$3 help value words=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    words=$("$program" --help 2>/dev/null | sed -n 's/^  statewave \([a-z]*\).*/\1/p')
    words+=" --help --version"
  else
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-.,|   ) --/--/p')
    value=$(awk -F '  ' -v option="$previous " \
      'index($1, option) == 1 { print substr($1, length(option) + 1) }' <<<"$help")
    if [[ $value == *'|'* ]]; then
      words=${value//|/ }
    elif [[ $word == -* ]]; then
      words=$(cut -d ' ' -f 1 <<<"$help")
    fi
  fi
  # With no words, the shell offers files.
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _statewave statewave

#compdef statewave
# The commands, options and choices are read from the program's --help.

local program=${~words[1]}
local -a found
if ((CURRENT == 2)); then
  found=($($program --help 2>/dev/null | sed -n 's/^  statewave \([a-z]*\).*/\1/p'))
  compadd -- $found --help --version
  return
fi

local -a offered=(${(f)"$($program $words[2] --help 2>/dev/null | sed -nE 's/^  (-.,|   ) --/--/p')"})
offered=(${offered%%  *})
found=(${(M)offered:#$words[CURRENT-1] *\|*})
if (($#found)); then
  compadd -- ${(s:|:)found[1]#* }
elif [[ $PREFIX == -* ]]; then
  compadd -- ${offered%% *}
else
  _files
fi

import { print } from '../output.js';

// Each script hands the line up to the cursor to `etcdhub __complete`. That prints this mark, or one suggestion a
// line, with a tab before any description. So a script that was saved never goes out of date.
export const FILES_MARK = ':files';

const BASH = `_etcdhub() {
  local line=\${COMP_LINE:0:COMP_POINT} value kept
  # Bash replaces only what follows the last = or : of a word.
  kept=\${line##*[[:space:]]}
  kept=\${kept%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do
    if [[ $value == ${FILES_MARK} ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("\${value#"$kept"}")
    fi
  done < <("\${1/#\\~/$HOME}" __complete -- "$line" 2>/dev/null)
}
complete -F _etcdhub etcdhub`;

const ZSH = `#compdef etcdhub
_etcdhub() {
  local -a found
  found=(\${(f)"$(\${~words[1]} __complete -- "\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if [[ $found[1] == ${FILES_MARK} ]]; then
    compset -P '--*='
    _files
  else
    found=("\${(@)found//:/\\\\:}")
    found=("\${(@)found/$'\\t'/:}")
    _describe etcdhub found
  fi
}
# As a file in $fpath, this is the body of the function's first call.
if [[ $funcstack[1] == _etcdhub ]]; then _etcdhub; else compdef _etcdhub etcdhub; fi`;

const FISH = `function __etcdhub_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l found (command etcdhub __complete -- "$line" 2>/dev/null)
    if test "$found[1]" = ${FILES_MARK}
        set -l token (commandline --current-token)
        set -l flag (string match --regex -- '^--[^=]+=' "$token")
        string join \\n -- "$flag"(__fish_complete_path (string replace --regex -- '^--[^=]+=' '' "$token"))
    else
        string join \\n -- $found
    end
end
complete --command etcdhub --no-files --arguments '(__etcdhub_complete)'`;

const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };

export function printScript(shell: keyof typeof SCRIPTS): void {
  print(SCRIPTS[shell]);
}

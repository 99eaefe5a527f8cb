# Completion for camfilter, on top of the bash-completion package.
# shellcheck shell=bash disable=SC2154

# _camfilter_offer WORDS STEM: completes STEM, the end of the current word, to one of WORDS.
_camfilter_offer() {
    # Readline replaces only what follows the last = or :.
    local replaced=${cur##*[=:]}
    mapfile -t COMPREPLY < <(compgen -P "${replaced%"$2"}" -W "$1" -- "$2")
}

_camfilter_chain() {
    local link=${cur##*,}
    local name=${link%%=*} argument=${link#*=}
    argument=${argument##*:}
    compopt -o nospace
    if [[ $link != *=* ]]; then
        _camfilter_offer "$filters" "$link"
    elif [[ $name == kernel && $link != *:* ]]; then
        cur=${argument#file=} _filedir cl
    elif [[ $name && $argument == *=* ]]; then
        _camfilter_offer "${parameters[$name:${argument%%=*}]-}" "${argument#*=}"
    elif [[ $name ]]; then
        _camfilter_offer "${parameters[$name]-}" "$argument"
    fi
}

_camfilter_presets() {
    local name
    # With read, and not compgen -W, which would expand what the names hold.
    while IFS= read -r name; do
        printf -v name %q "$name"
        [[ $name != "$cur"* ]] || COMPREPLY+=("$name")
    done < <("$1" --list-presets 2>/dev/null | sed -E 's/^.{4}//; s/ {2}.*//')
}

# _camfilter_argument PROGRAM COMMAND: completes the first argument of a command for --send.
_camfilter_argument() {
    local form=${forms[$2]-}
    if [[ $form == *'|'* ]]; then
        _camfilter_offer "${form//[][|[:upper:]]/ }" "$cur"
    elif [[ $form == CHAIN || $form == FILTER ]]; then
        _camfilter_chain
    elif [[ $2 == preset || $2 == rename || $2 == delete ]]; then
        _camfilter_presets "$1"
    fi
}

_camfilter() {
    # %TABLES%
    local cur prev split words cword
    _init_completion -s -n : || return
    local option=${long_names[${prev:-none}]-${prev:-none}}

    if ((cword > 2)) && [[ ${words[cword - 2]} == --send && $cur != -* ]]; then
        _camfilter_argument "$1" "$prev"
    elif [[ $option == --filter ]]; then
        _camfilter_chain
    elif [[ $option == --preset ]]; then
        _camfilter_presets "$1"
    elif [[ ${values[$option]+set} ]]; then
        _camfilter_offer "${values[$option]}" "$cur"
        [[ -z ${takes_path[$option]-} ]] || _filedir
    elif [[ $split != true ]]; then
        _camfilter_offer "$options" "$cur"
    fi
}

complete -F _camfilter camfilter

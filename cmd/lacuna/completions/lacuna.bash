# Completion of lacuna in bash. Where lacuna suggests nothing, files are offered.
_lacuna() {
	COMPREPLY=($("$1" suggest -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _lacuna lacuna

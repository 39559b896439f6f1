#!/bin/sh
# Installs the application for this user: the program, a menu entry and the `workbench` command.
# With --uninstall, removes them. Projects, the signing key and settings are never touched.
set -eu

name=qualification-workbench
from=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
home=$HOME/.local/lib/$name
command=$HOME/.local/bin/workbench
entry=$data/applications/$name.desktop
icon=$data/icons/hicolor/scalable/apps/$name.svg

refuse() {
    printf '%s\n' "$1" >&2
    exit 2
}

command_is_ours() {
    [ "$(readlink "$command" || :)" = "$home/workbench" ]
}

# A desktop entry escapes twice: once inside the command's quotes, and once as a value.
quoted_for_entry() {
    printf '"%s"' "$(printf '%s' "$1" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')"
}

install() {
    [ -x "$from/workbench" ] || refuse "Run the install.sh that lies in the built application."
    mkdir -p "${home%/*}" "${command%/*}" "${entry%/*}" "${icon%/*}"
    # Copied beside it first, so that a full disk leaves the earlier version whole.
    trap 'rm -rf "$home.partial"' EXIT
    rm -rf "$home.partial"
    cp -RP "$from" "$home.partial"
    rm -rf "$home"
    mv "$home.partial" "$home"

    cp "$home/$name.svg" "$icon"
    {
        grep -v '^Exec=' "$home/$name.desktop"
        printf 'Exec=%s %%f\n' "$(quoted_for_entry "$home/workbench")"
    } >"$entry"
    echo "Installed. Qualification Workbench is in the applications menu."

    if command_is_ours || { [ ! -e "$command" ] && [ ! -L "$command" ]; }; then
        ln -sf "$home/workbench" "$command"
        printf 'In a terminal, it is %s\n' "$command"
    else
        printf '%s is another program, and was left. This one is %s\n' "$command" "$home/workbench"
    fi
    printf 'To remove it, run %s --uninstall\n' "$home/install.sh"
}

uninstall() {
    if command_is_ours; then
        rm "$command"
    fi
    rm -rf "$home" "$entry" "$icon"
    echo "Removed. Your projects, signing key and settings are still there."
}

case "$*" in
    "") install ;;
    --uninstall) uninstall ;;
    *) refuse "Usage: install.sh [--uninstall]" ;;
esac
# Desktops read their icons again when this folder's time changes.
touch -c "$data/icons/hicolor"

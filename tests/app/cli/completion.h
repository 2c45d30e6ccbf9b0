#pragma once

#include "app/cli/terminal.h"
#include "support/main/paths.h"

namespace solocron::test {

/// What the shipped script offers when Tab is pressed at the end of the line; "(files)" where it leaves the
/// word to bash.
inline QStringList completions(const QString& url, const QString& line) {
    const QString script = "source \"$0\"; compopt() { [[ $2 != default ]] || echo '(files)'; }\n"
                           "COMP_LINE=$2 COMP_POINT=${#2}; _solocron \"$1\" \"${2##*[ =:\\'\\\"]}\"\n"
                           "printf '%s\\n' \"${COMPREPLY[@]}\"";
    const QStringList arguments{
        "LC_ALL=C.UTF-8",        "bash", "-c", script, sourcePath("resources/packaging/completion.bash"),
        programPath("solocron"), line};
    const Result result = Invocation(url, arguments, "env").finish();
    return (result.out + result.err).split('\n', Qt::SkipEmptyParts);
}

} // namespace solocron::test

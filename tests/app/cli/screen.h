#pragma once

#include "app/cli/terminal.h"
#include "support/main/paths.h"

namespace solocron::test {

/// Runs a shell's command line on a pseudo-terminal of that width, where `solocron` is the real program. The
/// result's `out` has both streams, as a person would see them.
inline Result onScreen(const QString& url, const QString& line, int columns = 80) {
    const QString script =
        QString("unset COLUMNS SOLOCRON_TZ; export LC_ALL=C.UTF-8 PATH='%1':$PATH; stty cols %2; %3")
            .arg(QFileInfo(programPath("solocron")).path(), QString::number(columns), line);
    Result result = Invocation(url, {"SHELL=/bin/sh", "script", "-qec", script, "/dev/null"}, "env").finish();
    result.out.remove('\r');
    return result;
}

} // namespace solocron::test

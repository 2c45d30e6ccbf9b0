#include "support/main/paths.h"

namespace solocron::test {

QString sourcePath(const QString& relative) {
    return SOURCE_DIR "/" + relative;
}

QString programPath(const QString& name) {
    return BINARY_DIR "/bin/" + name;
}

} // namespace solocron::test

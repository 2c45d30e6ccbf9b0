#include "client/console.h"
#include "client/context.h"

namespace solocron::client {

Task<QStringList> Console::jobNames() {
    return context_->queries.jobNames();
}

} // namespace solocron::client
